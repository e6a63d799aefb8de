//go:build integration

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCloseSaysWhenTheProfileWasNotPutBack(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	writeFile(t, filepath.Join(home, "work", "prefs.js"), "")
	s := start(t, "HOME="+home, "XDG_CACHE_HOME="+home, "--profile", filepath.Join(home, "work"), "--profile-mode", "in-place")
	s.ok("browser_open", nil)
	setAside, _ := filepath.Glob(filepath.Join(home, "*", "runs", "*", "kept"))
	if len(setAside) != 1 || os.RemoveAll(setAside[0]) != nil {
		t.Fatalf("the saved tabs were set aside in %q", setAside)
	}
	s.fails("browser_close", nil).has("did not close cleanly", "saved tabs")
	s.ok("browser_close", nil).has("No browser was open")
}

func TestStayLoggedInWithANamedProfile(t *testing.T) {
	t.Parallel()
	site, home := loginSite(t), t.TempDir()
	profile := filepath.Join(home, ".mozilla", "firefox", "x1.work")
	writeFile(t, filepath.Join(profile, "prefs.js"), `user_pref("browser.startup.page", 3);`+"\n")
	writeFile(t, filepath.Join(profile, "..", "profiles.ini"), "[Profile0]\r\nName=work\r\nIsRelative=1\r\nPath=x1.work\r\n")

	first := start(t, writable, "HOME="+home, "-P", "work")
	first.ok("browser_open", args{"url": site.URL + "/login"}).lacks("copy")
	first.logIn().has("/account 200")
	first.fails("browser_upload_file", args{"selector": "h1", "path": filepath.Join(profile, "cookies.sqlite")}).has("Refused")
	_ = first.session.Close()

	second := start(t, "HOME="+home, "FIREFOX_PROFILE=work")
	second.ok("browser_open", args{"url": site.URL + "/account"}).has(`"Account"`)
	beside := start(t, "HOME="+home, "-Pwork")
	beside.ok("browser_open", args{"url": site.URL + "/account"}).has(`"Account"`, "new logins are not kept")
	second.ok("browser_refresh", nil).has(`"Account"`).lacks("started again")
	_ = second.cmd.Process.Kill()
	second.awaitExit()

	prefs := readFile(t, filepath.Join(profile, "prefs.js"))
	for _, harmful := range []string{"safebrowsing.malware.enabled", "signon.autofillForms", "services.settings.server", "marionette", "app.update.disabled", "focusmanager"} {
		if strings.Contains(prefs, harmful) {
			t.Errorf("prefs.js has %s", harmful)
		}
	}
	if !strings.Contains(prefs, `"browser.startup.page", 3`) {
		t.Error("the user's own setting is gone")
	}
	start(t, "HOME="+home, "-P", "play").fails("browser_open", nil).has("play", "work")
}
