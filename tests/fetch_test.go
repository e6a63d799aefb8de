//go:build integration

package tests

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestFetchSharesTheBrowsersCookies(t *testing.T) {
	site := serve(t, pages{
		"/": respond(200, "text/html", "page", "Content-Security-Policy", "connect-src 'none'",
			"Set-Cookie", "sid=first-secret-1; HttpOnly", "Set-Cookie", "old=1", "Set-Cookie", "admin=1; Path=/admin"),
		"/renew": respond(302, "text/plain", "", "Location", "/who",
			"Set-Cookie", "sid=second-secret-2; HttpOnly; Path=/", "Set-Cookie", "old=; Max-Age=0", "Set-Cookie", `cart={"n":1}; Max-Age=600`, "Set-Cookie", "foreign=1; Domain=localhost"),
		"/who": func(w http.ResponseWriter, r *http.Request) {
			respond(200, "text/plain", strings.NewReplacer("-secret-", "", "=", " is ").Replace(r.Header.Get("Cookie"))+".")(w, r)
		},
		"/echo": echoHeaders,
	})
	s := browseFull(t, site.URL)
	s.ok("browser_fetch", args{"url": "/who"}).has("HTTP 200", "sid is first1", "old is 1").lacks("admin")
	s.ok("browser_fetch", args{"url": "/renew"}).has("302 "+site.URL+"/renew", "sid is second2").lacks("old is")
	s.expect("document.cookie", `"cart={\"n\":1}"`)
	s.ok("browser_fetch", args{"url": site.otherSite() + "/who"}).lacks(" is ")
	s.ok("browser_fetch", args{"url": "/echo", "body": `{"a":"é"}`}).has("Content-Type: application/json", "Firefox/", "Origin: "+site.URL).lacks("second-secret-2")
	if got := site.requests("POST"); len(got) != 1 || got[0] != `POST /echo {"a":"é"}` {
		t.Errorf("the server got %q", got)
	}
	s.ok("browser_navigate", args{"url": "/who"})
	s.ok("browser_get_text", nil).has("sid is second2")
}

func TestFetchAcrossARedirectToAnotherSite(t *testing.T) {
	target := serve(t, pages{"/": respond(200, "text/html", "", "Set-Cookie", "strict=1; SameSite=Strict", "Set-Cookie", "lax=1; SameSite=Lax"), "/echo": echoHeaders})
	site := serve(t, pages{"/": redirect(target.otherSite() + "/echo")})
	s := browseFull(t, target.otherSite())
	headers := args{"X-Client": "mine"}
	s.ok("browser_fetch", args{"url": "/echo", "headers": headers}).has("X-Client", "strict=")
	s.ok("browser_fetch", args{"url": site.URL, "headers": headers}).has("lax=").lacks("X-Client", "strict=", "Referer")
}

func TestFetchBodies(t *testing.T) {
	const logo = "\x89PNG\r\n\x1a\n\x00\xff\xfe"
	site := serve(t, pages{
		"/": "page", "/logo": respond(200, "image/png", logo), "/loop": redirect("/loop"),
		"/latin": respond(500, "text/plain; charset=iso-8859-1", "caf\xe9"), "/huge": respond(200, "text/plain", "x", "Content-Length", "99999999"),
	})
	s := browseFull(t, site.URL)
	s.ok("browser_fetch", args{"url": "/latin"}).has("HTTP 500", "café")
	s.ok("browser_fetch", args{"url": "/logo"}).has("binary", "save_path").lacks("PNG")
	s.ok("browser_fetch", args{"url": "/logo", "save_path": "fetched.png"})
	if saved := s.outputFile("fetched.png"); saved != logo {
		t.Errorf("saved %q", saved)
	}
	s.fails("browser_fetch", args{"url": "/huge"}).has("64 MB")
	s.fails("browser_fetch", args{"url": "/loop"}).has("more than 20")
	s.fails("browser_fetch", args{"url": closedPort(t)}).has("no answer", "refused")

	s.fails("browser_fetch", args{"url": "/unsent", "save_path": "../outside"}).has("Refused")
	s.fails("browser_fetch", args{"url": "/unsent", "headers": args{"X-A": "1\r\nX-B: 2"}}).has("line break")
	s.fails("browser_fetch", args{"url": "/unsent", "headers": args{"Host": "other"}}).has("Host")
	s.fails("browser_fetch", args{"url": "/unsent", "method": "GET /x"}).has("not an HTTP method")
	s.fails("browser_fetch", args{"url": "/unsent", "body": "pay", "offset": 100}).has("again")
	s.fails("browser_fetch", args{"url": "file://" + filepath.Join(s.output, "fetched.png")}).has("http or https")
	if got := append(site.requests("GET /unsent"), site.requests("POST")...); len(got) > 0 {
		t.Errorf("refused requests were sent: %q", got)
	}
}
