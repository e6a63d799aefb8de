//go:build integration

package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func (s *server) awaitExit() {
	s.t.Helper()
	eventually(s.t, "the server and all it started are gone", func() bool { return len(s.processes()) == 0 })
}

var profilePattern = regexp.MustCompile(` --?profile (\S+)`)

// profileInUse reads the profile's folder from Firefox's command line.
func (s *server) profileInUse() string {
	s.t.Helper()
	for _, p := range s.processes() {
		if match := profilePattern.FindStringSubmatch(p.command); match != nil && isFirefox(p.command) {
			return match[1]
		}
	}
	s.t.Fatalf("no Firefox among %v", s.processes())
	return ""
}

func TestNothingOutlivesTheServer(t *testing.T) {
	t.Parallel()
	ends := map[string]func(*server){
		"stdin":   func(s *server) { _ = s.session.Close() },
		"SIGTERM": func(s *server) { _ = s.cmd.Process.Signal(syscall.SIGTERM) },
		"SIGKILL": func(s *server) { _ = s.cmd.Process.Kill() },
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			s.ok("browser_open", args{"url": serve(t, pages{"/": "Hello"}).URL})
			profile := s.profileInUse()
			end(s)
			s.awaitExit()
			if name == "SIGKILL" { // the next run sweeps up
				next := start(t)
				next.ok("browser_open", nil)
				_ = next.session.Close()
			}
			if _, err := os.Stat(profile); err == nil {
				t.Errorf("%s is left", profile)
			}
		})
	}
}

func TestAnIdleBrowserIsClosedAndTheNextReplySaysSo(t *testing.T) {
	t.Parallel()
	s := start(t, "--idle-timeout", "300ms")
	s.ok("browser_open", nil)
	eventually(t, "Firefox has closed", func() bool { return len(s.processes()) == 1 })
	s.ok("browser_get_url", nil).has("idle", "tabs and logins are gone")
}

func TestWhatADriverPrintsStaysOffStdout(t *testing.T) {
	t.Parallel()
	driver := filepath.Join(t.TempDir(), "geckodriver")
	if err := os.WriteFile(driver, fmt.Appendf(nil, "#!/bin/sh\necho chatter; echo chatter >&2\nexec '%s' \"$@\"\n", needGeckodriver(t)), 0o700); err != nil {
		t.Fatal(err)
	}
	s := start(t, "GECKODRIVER_PATH="+driver) // a line that is not JSON would end the client
	s.ok("browser_open", nil)
	s.ok("browser_status", nil).has(`"geckodriver_source":"GECKODRIVER_PATH"`, `"geckodriver_version":"0.`)
	s.kill(isGeckodriver)
	eventually(t, "a call works again", func() bool { return strings.Contains(s.call("browser_get_url", nil).text, "started again") })
}

func TestOnlyHomeAndPathAreNeeded(t *testing.T) {
	t.Parallel()
	cmd := command(t)
	bare := exec.Command("env", "-i", "HOME="+filepath.Join(cmd.Dir, "home"), "PATH="+os.Getenv("PATH"), binary)
	bare.Dir = cmd.Dir
	s := connect(t, bare)
	defer s.session.Close()
	s.ok("browser_open", args{"url": serve(t, pages{"/": "<title>Hello</title>"}).URL}).has("Hello")
	s.ok("browser_screenshot", args{"save_path": "a.png"}).has(filepath.Join(cmd.Dir, "home", ".local", "state"))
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
