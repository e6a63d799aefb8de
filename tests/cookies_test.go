//go:build integration

package tests

import "testing"

func (s *server) logIn() reply {
	s.t.Helper()
	s.fill("input[name=user]", "alice")
	s.fill("input[name=password]", "correct horse").lacks("correct horse")
	return s.click("button")
}

func TestLogInThroughAForm(t *testing.T) {
	t.Parallel()
	site := loginSite(t)
	s := browse(t, site.URL+"/account")
	s.logIn().has(site.URL + `/account 200 "Account"`)
	s.ok("browser_get_text", nil).has("Welcome, alice")

	cookies := decoded[[]map[string]any](s.ok("browser_get_cookies", nil).lacks("s3ss10n"))
	if len(cookies) != 1 || cookies[0]["name"] != "session" || cookies[0]["httpOnly"] != true || cookies[0]["expiry"] == nil {
		t.Errorf("cookies: %v", cookies)
	}
}

func TestSkipLoginWithACookie(t *testing.T) {
	t.Parallel()
	s := browse(t, loginSite(t).URL+"/login")
	s.ok("browser_set_cookie", args{"name": "session", "value": "s3ss10n-0f-alice"}).lacks("s3ss10n")
	s.ok("browser_navigate", args{"url": "/account"}).has("Navigated to: /account", `"Account"`)
	s.fails("browser_set_cookie", args{"name": "a", "value": "b; Domain=example.com"}).has("semicolon")
}

func TestACookieThatNoPageWouldGetIsRefused(t *testing.T) {
	t.Parallel()
	s := browsePage(t, "page")
	s.fails("browser_set_cookie", args{"name": "a", "value": "1", "domain": "http://localhost"}).has("no scheme or port")
	s.fails("browser_set_cookie", args{"name": "a", "value": "1", "domain": "localhost:3000"}).has("no scheme or port")
	s.fails("browser_set_cookie", args{"name": "a", "value": "1", "path": "cart"}).has("starts with /")
}

func TestPartitionedCookiesStayInTheirPartition(t *testing.T) {
	widget := serve(t, pages{"/": `<script>document.cookie = "framed=1; SameSite=None; Secure; Partitioned"</script><p>ready`, "/echo": echoHeaders})
	s := browsePageFull(t, `<script>document.cookie = "own=1"</script><iframe src="`+widget.otherSite()+`"></iframe>`)
	s.ok("browser_wait", args{"selector": "text=ready"})
	s.ok("browser_fetch", args{"url": widget.otherSite() + "/echo"}).lacks("framed")
	s.ok("browser_save_state", args{"name": "partitioned"}).has("1 cookie ")
	s.ok("browser_navigate", args{"url": widget.otherSite() + "/echo"})
	s.ok("browser_get_cookies", nil).lacks("framed")
}
