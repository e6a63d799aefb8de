//go:build integration && linux

package firefox

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcp-server-webdriver/webdriver/bidi"
)

var work = Options{Profile: Profile{Name: "work"}}

// userProfile makes the profile "work" as a person would have left it: logged
// in to web, with a saved password, and two tabs, one pinned, set to be restored.
// Its proxy is web, which keeps an ordinary Firefox's own traffic on this machine.
func userProfile(t *testing.T, web *site) string {
	t.Helper()
	root := filepath.Join(newHome(t), ".mozilla/firefox")
	write(t, filepath.Join(root, "profiles.ini"), "[General]\nStartWithLastProfile=1\nVersion=2\n\n[Profile0]\nName=work\nIsRelative=1\nPath=a b.work\n")
	dir := filepath.Join(root, "a b.work")
	write(t, filepath.Join(dir, "user.js"), fmt.Sprintf(`user_pref("xpinstall.signatures.required", false);
		user_pref("browser.startup.homepage_override.mstone", "ignore");
		user_pref("network.proxy.type", 1);
		user_pref("network.proxy.http", "127.0.0.1"); user_pref("network.proxy.http_port", %[1]d);
		user_pref("network.proxy.ssl", "127.0.0.1"); user_pref("network.proxy.ssl_port", %[1]d);`, web.port()))
	s := usersOwnFirefox(t, dir, "--remote-allow-system-access")
	check(t, visit(t.Context(), s.Session, web.URL+"/set/old"))
	var chrome struct{ Contexts []struct{ Context string } }
	check(t, s.Conn.Command(t.Context(), "browsingContext.getTree", bidi.Params{"moz:scope": "chrome"}, &chrome))
	evaluateIn(t, s.Session, chrome.Contexts[0].Context, `{
		Services.prefs.setIntPref("browser.startup.page", 3);
		Services.prefs.setBoolPref("browser.warnOnQuit", false);
		const login = Cc["@mozilla.org/login-manager/loginInfo;1"].createInstance(Ci.nsILoginInfo);
		login.init("`+web.URL+`", "`+web.URL+`", null, "ada", "hunter2", "user", "secret");
		Services.logins.addLoginAsync(login).then(() => true) }`)
	if takesUnsignedAddOns(s.Session) {
		archive := bidi.Params{"type": "base64", "value": markingAddOn(t)}
		check(t, s.Conn.Command(t.Context(), "webExtension.install", bidi.Params{"extensionData": archive, "moz:permanent": true}, nil))
	}
	check(t, s.quit(t.Context(), s.browser))
	check(t, s.Close())
	check(t, os.RemoveAll(filepath.Join(dir, "sessionstore-backups")))
	write(t, filepath.Join(dir, "sessionstore.jsonlz4"), mozLZ4(fmt.Sprintf(`{"version":["sessionrestore",1],"windows":[{"selected":2,"_closedTabs":[],"tabs":[
		{"pinned":true,"index":1,"entries":[{"url":"%[1]s/saved/pinned","triggeringPrincipal_base64":"{\"3\":{}}"}]},
		{"index":1,"entries":[{"url":"%[1]s/saved/plain","triggeringPrincipal_base64":"{\"3\":{}}"}]}]}]}`, web.URL)))
	write(t, filepath.Join(dir, "signedInUser.json"), "{}")
	return dir
}

type ownFirefox struct {
	*Session
	browser *process
}

// usersOwnFirefox runs on dir with nothing of ours but the debugging port.
func usersOwnFirefox(t *testing.T, dir string, args ...string) ownFirefox {
	t.Helper()
	s := &Session{Info: Info{Binary: must(Find(""))}}
	t.Cleanup(func() { check(t, s.Close()) })
	run := must(s.ownRun(must(openStore(s.Info.Binary))))
	browser, err := s.start(t.Context(), plan{Options: Options{Prefs: withoutRecommended}, run: run, profile: dir, args: append(args, "about:blank")})
	check(t, err)
	return ownFirefox{s, browser}
}

// takesUnsignedAddOns tells an ESR from a release, in which the test's add-on cannot be installed.
func takesUnsignedAddOns(s *Session) bool {
	return bytes.Contains(must(exec.Command(s.Info.Binary, "--version").Output()), []byte("esr"))
}

func markingAddOn(t *testing.T) []byte {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "mark.js"), `document.title = "marked"`)
	write(t, filepath.Join(dir, "manifest.json"), `{"manifest_version":2,"name":"mark","version":"1",
		"browser_specific_settings":{"gecko":{"id":"mark@example.test"}},"content_scripts":[{"matches":["http://127.0.0.1/*"],"js":["mark.js"]}]}`)
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	check(t, files.AddFS(os.DirFS(dir)))
	check(t, files.Close())
	return archive.Bytes()
}

// mozLZ4 stores a text of 15 bytes or more as one run of literals.
func mozLZ4(text string) string {
	out := append(binary.LittleEndian.AppendUint32([]byte("mozLz40\x00"), uint32(len(text))), 0xF0)
	rest := len(text) - 15
	out = append(append(out, bytes.Repeat([]byte{255}, rest/255)...), byte(rest%255))
	return string(out) + text
}

func wantUsersState(t *testing.T, s *Session, web *site) {
	t.Helper()
	if urls := tabURLs(t, s); !slices.Equal(urls, []string{"about:blank"}) {
		t.Errorf("tabs = %q", urls)
	}
	evaluate(t, s, "location.href")
	check(t, visit(t.Context(), s, web.URL))
	if cookies := evaluate(t, s, "document.cookie"); !strings.Contains(cookies, "old=1") {
		t.Errorf("cookies = %q", cookies)
	}
	eventually(t, "the password was filled in", func() bool { return evaluate(t, s, "document.forms[0].secret.value") == "hunter2" })
	if takesUnsignedAddOns(s) {
		eventually(t, "the add-on ran", func() bool { return evaluate(t, s, "document.title") == "marked" })
	}
}

// wantUnharmed compares a profile with its earlier contents.
func wantUnharmed(t *testing.T, dir string, before map[string]string, web *site) {
	t.Helper()
	after := contents(t, dir)
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		if regexp.MustCompile(`^(user.js|sessionstore.*lz4)$`).MatchString(name) && before[name] != after[name] {
			t.Errorf("%s has changed", name)
		}
	}
	wantSamePrefs(t, before["prefs.js"], after["prefs.js"])
	if slices.ContainsFunc(web.requests(), func(uri string) bool { return strings.HasPrefix(uri, "/saved/") }) {
		t.Errorf("a saved tab was restored: %q", web.requests())
	}
}

// wantSamePrefs compares the prefs that we set or that guard the user. Firefox keeps notes in the others.
func wantSamePrefs(t *testing.T, before, after string) {
	t.Helper()
	ours := merged(drivenPrefs, inPlacePrefs, disposablePrefs, temporaryPrefs)
	delete(ours, "browser.shell.didSkipDefaultBrowserCheckOnFirstRun")
	delete(ours, "toolkit.profiles.storeID")
	guarding := regexp.MustCompile(`^(remote|marionette|signon\.(auto|remember)|security|network\.proxy|browser\.safebrowsing\.\w+\.enabled)`)
	for _, pair := range [][2]string{{before, after}, {after, before}} {
		for _, line := range regexp.MustCompile(`(?m)^user_pref\("([^"]+)".*`).FindAllStringSubmatch(pair[0], -1) {
			if (ours[line[1]] != nil || guarding.MatchString(line[1])) && !strings.Contains(pair[1], line[0]) {
				t.Errorf("prefs.js gained or lost %s", line[0])
			}
		}
	}
}

func TestInPlace(t *testing.T) {
	web := newSite(t)
	dir := userProfile(t, web)
	before := contents(t, dir)

	t.Run("clean end", func(t *testing.T) {
		s := launch(t, work)
		if s.Info.ProfileDir != dir || s.Info.ProfileCopied != "" || s.Info.Geckodriver != "" {
			t.Fatalf("Info = %+v", s.Info)
		}
		wantUsersState(t, s, web)
		check(t, visit(t.Context(), s, web.URL+"/set/new"))
		evaluate(t, s, "localStorage.token = 'kept'")
		check(t, s.Close())
		wantUnharmed(t, dir, before, web)
	})
	t.Run("window closed by the user", func(t *testing.T) {
		s := launch(t, work)
		check(t, visit(t.Context(), s, web.URL))
		if got := evaluate(t, s, "[document.cookie.includes('new=1'), localStorage.token].join()"); got != "true,kept" {
			t.Errorf("of the last run's login, this is left: %s", got)
		}
		_ = s.Conn.Command(t.Context(), "browser.close", nil, nil)
		eventually(t, "the run ended", func() bool { return len(descendants(os.Getpid())) == 0 })
		eventually(t, "the tabs were put back", func() bool {
			return len(must(filepath.Glob(filepath.Join(unconfinedStoreDirs()[0], "runs/*/kept")))) == 0
		})
		wantUnharmed(t, dir, before, web)
	})
	t.Run("SIGKILL", func(t *testing.T) {
		p := startParent(t, work)
		p.visit(t, web.URL)
		eventually(t, "Firefox saved its prefs", func() bool { return string(must(os.ReadFile(dir+"/prefs.js"))) != before["prefs.js"] })
		family := descendants(p.Process.Pid)
		// As Firefox does when it is killed while quitting.
		write(t, filepath.Join(dir, "sessionstore.jsonlz4"), "the agent's tabs")
		check(t, p.Process.Kill())
		awaitEnd(t, family...)
		wantUnharmed(t, dir, before, web)
	})
	t.Run("the user's next start", func(t *testing.T) {
		usersOwnFirefox(t, dir)
		eventually(t, "the pinned tab was restored", func() bool { return slices.Contains(web.requests(), "/saved/pinned") })
	})
}

func TestCopy(t *testing.T) {
	web := newSite(t)
	dir := userProfile(t, web)
	before := contents(t, dir)
	bothWays(t, func(t *testing.T) {
		s := launch(t, Options{Profile: Profile{Name: "ignored", Dir: dir}})
		if s.Info.ProfileCopied == "" || exists(filepath.Join(s.Info.ProfileDir, "signedInUser.json")) {
			t.Errorf("not a copy, or one that can sign in: %+v", s.Info)
		}
		wantUsersState(t, s, web)
		check(t, visit(t.Context(), s, web.URL+"/set/new"))
		check(t, s.Close())
		if exists(s.Info.ProfileDir) || !maps.Equal(before, contents(t, dir)) {
			t.Error("the copy is left, or the profile has changed")
		}
	})
	t.Run("of an open profile", func(t *testing.T) {
		check(t, visit(t.Context(), usersOwnFirefox(t, dir).Session, web.URL+"/set/live"))
		eventually(t, "the cookie reached the database's log", func() bool {
			log, _ := os.ReadFile(filepath.Join(dir, "cookies.sqlite-wal"))
			return bytes.Contains(log, []byte("live"))
		})
		_, err := Launch(t.Context(), Options{Profile: Profile{Name: "work", Mode: ModeInPlace}})
		wantError(t, err, "open in another Firefox")
		s := launch(t, work)
		wantUsersState(t, s, web)
		if cookies := evaluate(t, s, "document.cookie"); !strings.Contains(cookies, "live=1") || !strings.Contains(s.Info.ProfileCopied, "open") {
			t.Errorf("cookies = %q, Info = %+v", cookies, s.Info)
		}
	})
}

func TestHeadedInPlace(t *testing.T) {
	useXvfb(t)
	web := newSite(t)
	dir := userProfile(t, web)
	before := contents(t, dir)
	s := launch(t, Options{Headed: true, Profile: work.Profile})
	if !s.Info.Headed {
		t.Error("Firefox is headless")
	}
	wantUsersState(t, s, web)
	check(t, s.Close())
	wantUnharmed(t, dir, before, web)
}
