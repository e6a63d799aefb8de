//go:build integration

package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// stateFile writes a storage-state file where the server may read it.
func (s *server) stateFile(content string) string {
	s.t.Helper()
	return s.scratchFile("state.json", content)
}

func storedIn(origin string) string {
	return fmt.Sprintf(`{"origin": %q, "localStorage": [{"name": "user", "value": "ada"}]}`, origin)
}

func TestLoginStateMovesBetweenSessions(t *testing.T) {
	site := serve(t, pages{
		"/":      "page",
		"/login": respond(200, "text/html", `<script>localStorage.at = location.hostname</script>`, "Set-Cookie", "sid=login-secret-1; HttpOnly; Max-Age=600", "Set-Cookie", "seen=1"),
	})
	s := browseFull(t, "about:blank")
	s.fails("browser_save_state", args{"name": "moved"}).has("nothing was saved")
	s.ok("browser_navigate", args{"url": site.URL + "/login"})
	s.ok("browser_navigate", args{"url": site.otherSite() + "/login"})
	s.fails("browser_save_state", args{"name": "../moved"}).has("Refused")
	path := s.ok("browser_save_state", args{"name": "moved"}).has("4 cookies", "2 origins").lacks("login-secret-1").match(`to (\S+\.json)`)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the file is %v, %v", info, err)
	}

	s.ok("browser_open", args{"session": "moved"})
	defer s.ok("browser_close", args{"session": "moved"})
	requests, tabs := len(site.requests("GET /login"))+len(site.requests("GET /.")), len(s.listedTabs())
	s.fails("browser_load_state", args{"name": "absent"}).has("moved")
	s.ok("browser_load_state", args{"name": "moved"}).has("4 cookies", "2 origins")
	if len(site.requests("GET /login"))+len(site.requests("GET /.")) != requests || len(s.listedTabs()) != tabs {
		t.Errorf("loading made a request or left a tab: %q", site.requests(""))
	}
	s.ok("browser_save_state", args{"name": "again"}).has("4 cookies", "2 origins")
	for url, host := range map[string]string{site.URL: "127.0.0.1", site.otherSite(): "localhost"} {
		s.ok("browser_navigate", args{"url": url})
		s.expect("[localStorage.at, document.cookie]", `["`+host+`","seen=1"]`)
		s.ok("browser_get_cookies", nil).has(`"sid"`, `"httpOnly":true`, "expiry")
	}
}

func TestPlaywrightStateLoadsWithoutItsSites(t *testing.T) {
	s := browseFull(t, "about:blank")
	down := closedPort(t)
	file := "\uFEFF" + strings.ReplaceAll(`{
		"cookies": [
			{"name": "sid", "value": "1", "domain": ".shop.localhost", "path": "/", "expires": 4102444800.25, "httpOnly": false, "secure": true, "sameSite": "None"},
			{"name": "tab", "value": "2", "domain": "app.shop.localhost", "path": "/", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax"},
			{"name": "old", "value": "3", "domain": "app.shop.localhost", "path": "/", "expires": 1000, "httpOnly": false, "secure": false, "sameSite": "Lax"}
		],
		"origins": [`+storedIn(down)+","+storedIn(strings.Replace(down, "http://127.0.0.1", "https://app.shop.localhost", 1))+`]
	}`, "\n", "\r\n")
	s.ok("browser_load_state", args{"name": s.stateFile(file)}).has("2 cookies", "2 origins", "cookie old of app.shop.localhost: expired")
	s.ok("browser_mock", args{"url": "*", "body": "<p>page"})
	s.ok("browser_navigate", args{"url": strings.Replace(down, "http://127.0.0.1", "https://app.shop.localhost", 1)})
	s.expect(`[localStorage.user, document.cookie.split("; ").sort()]`, `["ada",["sid=1","tab=2"]]`)

	s.fails("browser_load_state", args{"name": s.stateFile(`{"cookies": [{"value": hunter2`)}).has("not valid JSON").lacks("hunter2")
	s.fails("browser_load_state", args{"name": s.stateFile(`{"name": "package"}`)}).has("not a storage state")
	s.fails("browser_load_state", args{"name": s.stateFile(`{"origins": [` + storedIn("file:///") + `]}`)}).has("Nothing was loaded")
}

func TestLoadingStatePassesByAServiceWorker(t *testing.T) {
	site := serve(t, pages{"/": "page", "/sw.js": `onfetch = e => e.respondWith(new Response("<script>localStorage.ran = 1</script>", {headers: {"Content-Type": "text/html"}}))`})
	s := browseFull(t, site.URL)
	s.script(`navigator.serviceWorker.register("/sw.js"); await navigator.serviceWorker.ready`)
	s.ok("browser_load_state", args{"name": s.stateFile(`{"origins": [` + storedIn(site.URL) + `]}`)}).has("1 origin")
	s.ok("browser_refresh", nil)
	s.expect("localStorage.ran", `"1"`) // the worker does answer navigations
	s.ok("browser_clear_storage", args{"key": "ran"})
	s.ok("browser_save_state", args{"name": "worker"}).has("1 origin")
	s.expectStorage(nil, args{"user": "ada"})
}
