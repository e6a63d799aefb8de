//go:build integration

package tests

import (
	"fmt"
	"net/http"
	"testing"
)

// cookieSite shows the bytes of the Cookie header at /bytes, in ASCII, so that no decoding can hide a fault.
func cookieSite(t testing.TB) *site {
	return serve(t, pages{
		"/":      "page",
		"/login": respond(200, "text/html", "in", "Set-Cookie", "who=Dvořák; HttpOnly; Max-Age=600"),
		"/bytes": func(w http.ResponseWriter, r *http.Request) {
			respond(200, "text/plain", fmt.Sprintf("<%x>", r.Header.Get("Cookie")))(w, r)
		},
	})
}

func (s *server) expectCookieSent(site *site, header string) {
	s.t.Helper()
	bytes := fmt.Sprintf("<%x>", header)
	s.ok("browser_navigate", args{"url": site.URL + "/bytes"})
	s.ok("browser_get_text", nil).has(bytes)
	s.ok("browser_fetch", args{"url": site.URL + "/bytes"}).has(bytes)
}

func TestCookiesBeyondASCIIReachTheSiteAsUTF8(t *testing.T) {
	site := cookieSite(t)
	t.Run("set", func(t *testing.T) {
		s := browseFull(t, site.URL)
		tabs := len(s.listedTabs())
		s.ok("browser_set_cookie", args{"name": "skladatel-č", "value": "Dvořák 🎻"}).lacks("tab")
		s.expectCookieSent(site, "skladatel-č=Dvořák 🎻")
		s.fails("browser_set_cookie", args{"name": "__Host-who", "value": "Dvořák"}).has("refused")
		s.fails("browser_set_cookie", args{"name": "who", "value": "Dvořák", "path": "/; Secure"}).has("semicolon")
		if len(s.listedTabs()) != tabs || len(site.requests("GET /.")) > 0 {
			t.Errorf("setting made a request or left a tab: %q", site.requests(""))
		}
	})
	t.Run("fetched", func(t *testing.T) {
		s := browseFull(t, site.URL)
		s.ok("browser_fetch", args{"url": site.URL + "/login"})
		s.expectCookieSent(site, "who=Dvořák")
	})
	t.Run("saved and loaded", func(t *testing.T) {
		path := browseFull(t, site.URL+"/login").ok("browser_save_state", args{"name": "composer"}).match(`to (\S+\.json)`)
		s := browseFull(t, "about:blank")
		s.ok("browser_load_state", args{"name": s.stateFile(readFile(t, path))}).has("1 cookie")
		s.expectCookieSent(site, "who=Dvořák")
		s.ok("browser_get_cookies", nil).has(`"httpOnly":true`, "expiry")
	})
	t.Run("from an earlier release's file", func(t *testing.T) {
		s := browseFull(t, "about:blank")
		s.ok("browser_load_state", args{"name": s.stateFile(`{"origins": [], "cookies": [
			{"name": "who", "value": "Dvořák", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax"},
			{"name": "Ä\u008d", "value": "1", "domain": "127.0.0.1", "path": "/bytes", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax"},
			{"name": "wide", "value": "Janáček", "domain": ".shop.localhost", "path": "/", "expires": 4102444800, "httpOnly": false, "secure": true, "sameSite": "None"}]}`)}).has("3 cookies")
		s.expectCookieSent(site, "č=1; who=Dvořák")
	})
}
