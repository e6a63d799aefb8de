//go:build linux

package firefox

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

func TestProfilesAsPeopleSaveThem(t *testing.T) {
	home := newHome(t)
	write(t, home+"/.mozilla/firefox/profiles.ini", "\ufeff[Profile0]\r\n; a comment\r\nName=work #1\r\nIsRelative=1\r\nPath=a;b.work\r\n\r\n"+
		"[Install4F96D1932A9F858E]\r\nDefault=a;b.work\r\nstray line\r\n[profile1]\r\nname=\"Zoë\"\r\nIsRelative=0\r\npath=/else/where\r\n")
	write(t, home+"/.config/mozilla/firefox/profiles.ini", "[Profile0]\nName=xdg\nPath=x\n")
	write(t, home+"/snap/firefox/common/.mozilla/firefox/profiles.ini", "[Profile0]\nName=xdg\nPath=s\n")
	write(t, home+"/.var/app/org.mozilla.firefox/.mozilla/firefox/profiles.ini", "[Profile0]\nName=flat\nPath=f\n")
	want := []NamedProfile{
		{"work #1", home + "/.mozilla/firefox/a;b.work"},
		{`"Zoë"`, "/else/where"},
		{"xdg", home + "/.config/mozilla/firefox/x"},
		{"xdg", home + "/snap/firefox/common/.mozilla/firefox/s"},
		{"flat", home + "/.var/app/org.mozilla.firefox/.mozilla/firefox/f"},
	}
	if got := must(Profiles()); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if !slices.Contains(PrivateDirs(), "/else/where") {
		t.Error("a profile outside the usual places is not private")
	}
	snap := write(t, home+"/bin/firefox", "#!/bin/sh\nexec /snap/bin/firefox \"$@\"\n")
	if plain, confined := must(profileNamed("xdg", "/nowhere/firefox")), must(profileNamed("xdg", snap)); plain != want[2].Dir || confined != want[3].Dir {
		t.Errorf("one name gave %s, and for the snap %s", plain, confined)
	}
	_, err := profileNamed("play", "firefox")
	wantError(t, err, `"play"`, `"work #1"`, `"flat"`)
}

func TestResolve(t *testing.T) {
	home := newHome(t)
	write(t, home+"/profile/prefs.js", "")
	if got := must(Profile{Name: "unknown", Dir: "~/profile"}.resolve("firefox")); got != home+"/profile" {
		t.Errorf("got %s", got)
	}
	for profile, want := range map[Profile]string{
		{Name: "work"}:           "no profiles.ini lists any",
		{Dir: home}:              "neither a Firefox profile nor empty",
		{Dir: home + "/missing"}: "no such file",
		{Mode: "move"}:           "unknown profile mode",
	} {
		_, err := profile.resolve("firefox")
		wantError(t, err, want)
	}
}

func TestWhenAProfileIsCopied(t *testing.T) {
	home := newHome(t)
	t.Setenv("XDG_CACHE_HOME", "")
	binary := write(t, home+"/firefox", "#!/bin/sh\necho Mozilla Firefox 153.9.0esr 20261202000000 20261202000000\n")
	write(t, home+"/upgraded/application.ini", "[App]\nBuildID=20261202000000\n")
	const same, older, newer = "153.9.0_20261202000000/20261202000000", "153.8.0_20261101000000/20261101000000", "157.0_20260924000000/20260924000000"
	for _, c := range []struct {
		version, installation, prefs string
		options                      Options
		want                         string
	}{
		{version: ""},
		{version: same, options: Options{Capabilities: map[string]any{"acceptInsecureCerts": false}}},
		{version: older, installation: "upgraded"},
		{version: older, options: Options{Profile: Profile{Mode: ModeInPlace}}},
		{version: older, want: "the profile was last used by another installation of Firefox"},
		{version: newer, options: Options{Profile: Profile{Mode: ModeInPlace}}, want: "the profile was last used by a newer Firefox"},
		{options: Options{Profile: Profile{Mode: ModeCopy}}, want: "a copy was asked for"},
		{prefs: `user_pref("security.cert_pinning.enforcement_level", 2);`, want: "the profile's strict certificate pinning would be reset"},
		{options: Options{Prefs: map[string]any{"a": 1}}, want: "a setting needs its own prefs"},
		{options: Options{Capabilities: map[string]any{"proxy": map[string]any{}}}, want: "a proxy would change the profile's prefs"},
		{options: Options{Capabilities: map[string]any{"acceptInsecureCerts": true}}, want: "accepting insecure certificates would change the profile's prefs"},
	} {
		dir := t.TempDir()
		write(t, dir+"/compatibility.ini", "[Compatibility]\nLastVersion="+c.version+"\nLastPlatformDir="+filepath.Join(home, c.installation))
		write(t, dir+"/prefs.js", c.prefs)
		claim := func() string {
			s := &Session{Info: Info{Binary: binary}}
			t.Cleanup(func() { check(t, s.Close()) })
			return must(s.claimProfile(t.Context(), must(openStore(binary)), dir, c.options))
		}
		if got := claim(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
		if claim() == "" {
			t.Errorf("%+v: two sessions got the profile in place", c)
		}
	}
}

func TestCopyProfile(t *testing.T) {
	from, to := t.TempDir(), t.TempDir()
	want := map[string]string{"cookies.sqlite": "db", "cookies.sqlite-wal": "log", "storage/default/https+++a/ls/data.sqlite": "ls", "user.js": "linked"}
	for name, text := range want {
		write(t, filepath.Join(from, name), text)
	}
	for _, name := range []string{"cookies.sqlite-shm", "signedInUser.json", "weave/x", "cache2/entries/x", "sessionstore-backups/x", "storage/default/https+++a/cache/x"} {
		write(t, filepath.Join(from, name), "unwanted")
	}
	check(t, os.Remove(from+"/user.js"))
	check(t, os.Symlink(write(t, t.TempDir()+"/dotfile", "linked"), from+"/user.js"))
	check(t, os.Symlink("nowhere", from+"/dangling"))
	check(t, copyProfile(t.Context(), from, to, notCopied))
	if got := contents(t, to); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// writeGroup leaves a group's rows in the log of its database, as a running Firefox does.
func writeGroup(t *testing.T, root, storeID, rows string) {
	check(t, os.MkdirAll(root+"/Profile Groups", 0o700))
	db := must(sqlite3.Open(root + "/Profile Groups/" + storeID + ".sqlite"))
	t.Cleanup(func() { check(t, db.Close()) })
	check(t, db.Exec(`PRAGMA journal_mode = WAL; CREATE TABLE "Profiles" (id INTEGER NOT NULL, path TEXT NOT NULL UNIQUE, name TEXT NOT NULL, PRIMARY KEY(id))`))
	if rows != "" {
		check(t, db.Exec("INSERT INTO Profiles (path, name) VALUES "+rows))
	}
}

func TestNamesOfAProfileGroup(t *testing.T) {
	home := newHome(t)
	root := home + "/.mozilla/firefox"
	write(t, root+"/profiles.ini", "[Profile0]\nName=default-release\nPath=b.Profile 1\nStoreID=aa\n[Profile1]\nName=alone\nPath=e\nStoreID=bb\n"+
		"[Profile2]\nName=unstored\nPath=f\nStoreID=cc\n[Profile3]\nName=damaged\nPath=g\nStoreID=dd\n[Profile4]\nName=single\nPath=h\nStoreID=ee\n")
	writeGroup(t, root, "aa", `('a.default-release', 'Original profile'), ('b.Profile 1', 'Work'), ('../../c', 'Zoë'), ('d1', 'Twin'), ('d2', 'Twin')`)
	writeGroup(t, root, "bb", "")
	write(t, root+"/Profile Groups/dd.sqlite", strings.Repeat("not a database ", 100))
	writeGroup(t, root, "ee", `('h', 'Last one')`)
	before := contents(t, root)
	for name, want := range map[string]string{
		"Original profile": root + "/a.default-release", "Work": root + "/b.Profile 1", "Zoë": home + "/c",
		"alone": root + "/e", "unstored": root + "/f", "single": root + "/h", "Last one": root + "/h",
	} {
		if got, err := profileNamed(name, "firefox"); got != want {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
	for name, want := range map[string][]string{
		"default-release": {"several", `"Original profile"`, `"Work"`}, "Twin": {"several", root + "/d1", root + "/d2"}, "damaged": {"dd.sqlite"},
	} {
		_, err := profileNamed(name, "firefox")
		wantError(t, err, want...)
	}
	if !slices.Contains(PrivateDirs(), home+"/c") || !maps.Equal(before, contents(t, root)) {
		t.Error("a profile of the group is not private, or the user's files have changed")
	}
}
