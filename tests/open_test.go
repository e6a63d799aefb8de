//go:build integration

package tests

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNothingStartsFirefoxButAPageTool(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.tools()
	status := decoded[args](s.ok("browser_status", nil))
	for _, key := range strings.Fields("session_active headless bidi_enabled network_bidi_available buffered geckodriver_source geckodriver_version selenium_version") {
		if _, ok := status[key]; !ok {
			t.Errorf("the status lacks %s", key)
		}
	}
	s.ok("devtools_clear", nil)
	s.ok("browser_close", nil)
	if running := s.processes(); len(running) != 1 || status["session_active"] != false {
		t.Errorf("running: %v", running)
	}
	s.ok("browser_get_url", nil).has("about:blank")
	s.ok("browser_close", nil).has("Discarded")
	s.fails("browser_get_url", nil).has("call browser_open first")
	s.ok("browser_open", nil).match(`^Opened: about:blank`)
}

func TestMissingProgramsAreExplained(t *testing.T) {
	t.Parallel()
	start(t, "FIREFOX_BINARY=/no/such/firefox").fails("browser_open", nil).has("/no/such/firefox", "FIREFOX_BINARY", "install")
	start(t, "GECKODRIVER_PATH=/no/such/driver").fails("browser_open", nil).has("/no/such/driver")
	start(t).fails("browser_open", args{"headless": false}).has("DISPLAY")
}

func TestOpenAppliesItsSettingsEveryTime(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": func(w http.ResponseWriter, r *http.Request) {
		respond(200, "text/html", `<style>@media (prefers-color-scheme: dark) { b { display: none } }</style><b>light</b> agent `+r.UserAgent())(w, r)
	}})
	s := start(t, writable, "WEBDRIVER_VIEWPORT=800x600", "--color-scheme", "dark")
	s.ok("browser_open", args{"url": site.URL, "geckodriver_log": "", "firefox_binary": nil}).has("Opened: "+site.URL, "800x600")
	s.ok("browser_open", args{"url": site.URL, "width": "390", "height": 844, "user_agent": "Tester/1", "headless": "true"}).has("390x844")
	s.expect("[innerWidth, innerHeight]", "[390,844]")
	s.snapshot().has("agent Tester/1").lacks("light")
	s.ok("browser_set_viewport", args{"width": 320, "height": 480})
	s.ok("browser_status", nil).has(`"viewport":{"width":320,"height":480}`, `"current_url":"`+site.URL+`/"`)

	s.fails("browser_open", args{"width": 390}).has("both width and height")
	s.fails("browser_open", args{"headless": false}).has("browser_close first")
	s.fails("browser_open", args{"firefox_binary": "/bin/sh"}).has("FIREFOX_BINARY")
	s.fails("browser_open", args{"geckodriver_log": "driver.log"}).has("refused")
}

func TestAnIdleBrowserIsClosedAndTheNextReplySaysSo(t *testing.T) {
	t.Parallel()
	s := start(t, "--idle-timeout", "300ms")
	s.ok("browser_open", nil)
	eventually(t, "Firefox has closed", func() bool { return len(s.processes()) == 1 })
	s.ok("browser_get_url", nil).has("idle", "tabs and logins are gone")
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
