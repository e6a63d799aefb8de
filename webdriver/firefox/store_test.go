//go:build linux

package firefox

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSweepSparesTheLiving(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	st := must(openStore("firefox"))
	living, dead := must(st.newRun()), must(st.newRun())
	check(t, dead.lock.Unlock())
	st.sweep()
	if !exists(living.profile()) || exists(dead.dir) || exists(dead.lock.Path()) {
		t.Errorf("left: %v", must(os.ReadDir(st.path("runs"))))
	}
	check(t, living.remove())
}

func TestStoreIsWhereFirefoxCanSeeIt(t *testing.T) {
	home := newHome(t)
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", write(t, home+"/not-a-folder", ""))
	check(t, os.Symlink(write(t, home+"/snap-command/snap", ""), home+"/snapped"))
	flatpak := write(t, home+"/flat", "#!/bin/sh\nexec /usr/bin/flatpak run --branch=stable --arch=x86_64 org.mozilla.firefox \"$@\"\n")
	for binary, want := range map[string]string{
		home + "/snapped": home + "/snap/firefox/common",
		flatpak:           home + "/.var/app/org.mozilla.firefox",
		"firefox":         os.TempDir(),
	} {
		if got := string(must(openStore(binary))); filepath.Dir(got) != want || !slices.Contains(PrivateDirs(), got) {
			t.Errorf("%s: the store is %s, want a private one in %s", binary, got, want)
		}
	}
}
