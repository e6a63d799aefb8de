//go:build integration

package tests

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyWebURLsOpen(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Home"})
	s := browse(t, site.URL)
	for _, url := range []string{
		"file://" + s.scratchFile("a.txt", "text"), "data:text/html,<script>1</script>", "javascript:1", " JaVa\nScript:alert(1)",
		"about:config", "view-source:" + site.URL, "blob:" + site.URL + "/1", "chrome://browser/content/browser.xhtml",
	} {
		s.fails("browser_navigate", args{"url": url}).has("Refused")
		s.fails("browser_open", args{"url": url}).has("Refused")
	}
	s.fails("browser_navigate", args{"url": "file:///"}).has("--allow-dir")
	s.snapshot().has("Home")
}

func TestTheBrowsersControlPortCannotBeReached(t *testing.T) {
	t.Parallel()
	s := start(t, writable)
	s.ok("browser_open", nil)
	announced := readFile(t, filepath.Join(s.profileInUse(), "WebDriverBiDiServer.json"))
	control := "http://127.0.0.1:" + regexp.MustCompile(`"ws_port":\s*(\d+)`).FindStringSubmatch(announced)[1] + "/"
	site := serve(t, pages{"/": `<a href="` + control + `">Link</a>`, "/hop": redirect(control), "/frame": `<iframe src=/hop></iframe>`})
	s.fails("browser_navigate", args{"url": control}).has("Refused", "control")
	s.fails("browser_navigate", args{"url": site.URL + "/hop"}).has("Refused", control)
	s.ok("browser_navigate", args{"url": site.URL + "/frame"}).has("refused", control)
	s.ok("browser_navigate", args{"url": site.URL})
	s.click("a").has("Refused", control)
}

func TestCertificatesAreChecked(t *testing.T) {
	t.Parallel()
	secure := serveUntrusted(t, "<title>Dev</title>")
	browse(t, "").fails("browser_navigate", args{"url": secure}).has("certificate", "--accept-insecure-certs")
	start(t, "--accept-insecure-certs").ok("browser_open", args{"url": secure}).has(`200 "Dev"`)
}

func TestNetworkScopeBindsEveryRequest(t *testing.T) {
	t.Parallel()
	b := serve(t, pages{})
	a := serve(t, pages{
		"/": strings.ReplaceAll(`<iframe src=B/frame></iframe><img src=B/image><button onclick="open('B/popup')">Pop</button>
			<script src=/mapped.js></script><script>
			navigator.sendBeacon('B/beacon');
			const socket = new Promise(done => new WebSocket('B/socket'.replace('http', 'ws')).onclose = done);
			const worker = new Promise(done => navigator.serviceWorker.onmessage = done);
			navigator.serviceWorker.register('/worker.js');
			Promise.allSettled([fetch('B/fetch'), socket, worker]).then(() => document.body.append('All tried'))</script>`, "B/", b.URL+"/"),
		"/worker.js": `fetch('` + b.URL + `/worker').catch(() => {}).then(() => clients.matchAll({includeUncontrolled: true})).then(all => all[0].postMessage(1))`,
		"/mapped.js": "throw new Error('mapped')\n//# sourceMappingURL=" + b.URL + "/map",
		"/hop":       redirect(b.URL + "/redirected"),
	})
	s := start(t, writable, "--toolset", "full", "--allow-hosts", strings.TrimPrefix(a.URL, "http://"), "--pref", "network.proxy.type=0")
	s.ok("browser_open", args{"url": a.URL})
	s.ok("browser_wait", args{"condition": "text:All tried", "timeout": 30})
	s.click("button")
	s.ok("devtools_report", nil).has("--allow-hosts", "mapped")
	s.ok("browser_status", nil).has(strings.TrimPrefix(a.URL, "http://"))
	for _, url := range []string{b.URL, a.URL + "/hop"} {
		s.fails("browser_fetch", args{"url": url}).has("--allow-hosts")
		s.fails("browser_navigate", args{"url": url}).has("--allow-hosts")
	}
	if reached := b.requests(""); len(reached) > 0 {
		t.Errorf("B saw %q", reached)
	}
	start(t, "--block-private").fails("browser_open", args{"url": a.URL}).has("--block-private")
}

func TestTheOperatorsProxyIsUsed(t *testing.T) {
	t.Parallel()
	proxy := serve(t, pages{"/page": func(w http.ResponseWriter, r *http.Request) {
		respond(200, "text/html", "<title>Proxied "+r.Host+"</title>")(w, r)
	}})
	// The server looks up any name but one under localhost, which Firefox sends to a proxy only with this pref.
	shop := "shop.localhost:" + freePortNumber(t)
	s := start(t, "--proxy", proxy.URL, "--pref", "network.proxy.allow_hijacking_localhost=true")
	s.ok("browser_open", args{"url": "http://" + shop + "/page"}).has("Proxied " + shop)
}

func TestSourceMapsObeyTheURLPolicy(t *testing.T) {
	other := serve(t, pages{"/app.js.map": `{"version":3,"sources":["secret.ts"],"mappings":"AAAA"}`})
	site := serve(t, pages{
		"/":        `<h1>App</h1><script src="/app.js"></script>`,
		"/forged":  `<h1>App</h1><script>const e = new Error("odd"); e.stack = "f@` + other.URL + `/private:1:1"; console.error(e)</script>`,
		"/calling": `<h1>App</h1><script>fetch("` + other.URL + `/api")</script>`,
		"/app.js":  "boom();\n//# sourceMappingURL=" + other.URL + "/app.js.map",
	})
	s := start(t, "--allow-hosts", strings.TrimPrefix(site.URL, "http://"))
	s.ok("browser_open", args{"url": site.URL})
	s.ok("devtools_report", nil).has("at /app.js:1")
	s.ok("browser_navigate", args{"url": "/calling"})
	if findings := s.reportWhen(func(r report) bool { return len(r.Failed) > 0 }).Findings; !strings.Contains(findings[0], "--allow-hosts") {
		t.Errorf("the refused request is told as %q", findings)
	}
	if reached := other.requests(""); len(reached) > 0 {
		t.Errorf("the other host received %q", reached)
	}
	// Where the host is allowed, the same map is used, and fetched once. What a page only names in a stack is not fetched.
	free := browse(t, site.URL)
	free.ok("devtools_report", nil).has("secret.ts:1")
	free.ok("browser_navigate", args{"url": "/forged"})
	free.ok("devtools_report", nil).has("/private:1")
	if reached := other.requests(""); len(reached) != 1 {
		t.Errorf("the map's host received %q", reached)
	}
}

func TestFetchMocksAndStateKeepToTheScope(t *testing.T) {
	outside := serve(t, pages{"/": "outside"})
	site := serve(t, pages{"/": "page", "/away": redirect(outside.URL)})
	s := start(t, writable, "--toolset", "full", "--allow-hosts", strings.TrimPrefix(site.URL, "http://"))
	s.ok("browser_open", args{"url": site.URL})
	s.fails("browser_fetch", args{"url": outside.URL}).has("--allow-hosts")
	s.fails("browser_fetch", args{"url": "/away"}).has("--allow-hosts")

	s.ok("browser_mock", args{"url": outside.URL, "body": "mocked"})
	s.ok("browser_mock", args{"url": "/hop", "status": 302, "headers": args{"Location": outside.URL}})
	s.expect(fetched(outside.URL, ""), `"failed"`)
	s.expect(fetched("/hop", ""), `"failed"`)

	s.ok("browser_load_state", args{"name": s.stateFile(`{"origins": [` + storedIn(site.URL) + "," + storedIn(outside.URL) + `]}`)}).has("1 origin", "--allow-hosts")
	s.expect("localStorage.user", `"ada"`)
	if got := outside.requests(""); len(got) > 0 {
		t.Errorf("a host outside the scope got %q", got)
	}
}

func TestHTTPAuthenticationIsTriedOnce(t *testing.T) {
	t.Parallel()
	guarded := func() *site {
		return serve(t, pages{"/": func(w http.ResponseWriter, r *http.Request) {
			if user, password, _ := r.BasicAuth(); user != "alice" || password != "open sesame" {
				respond(401, "text/html", "Who are you?", "WWW-Authenticate", `Basic realm="staff"`)(w, r)
				return
			}
			respond(200, "text/html", "<title>Inside</title>"+r.Header.Get("Authorization"))(w, r)
		}})
	}
	unknown, wrong, right := guarded(), guarded(), guarded()
	file := writeFile(t, t.TempDir()+"/auth", "\ufeff# staff\r\n"+wrong.URL+" alice:guess\r\n"+right.URL+" alice:open sesame\r\n")
	s := start(t, "--http-auth-file", file)
	s.ok("browser_navigate", args{"url": unknown.URL}).has("HTTP 401", "--http-auth-file")
	s.ok("browser_navigate", args{"url": wrong.URL}).has("HTTP 401", "rejected the credentials")
	s.ok("browser_navigate", args{"url": right.URL}).has(`200 "Inside"`)
	s.snapshot().lacks("YWxpY2U6b3BlbiBzZXNhbWU")
	if attempts := strings.Count(strings.Join(wrong.requests("GET"), "\n")+"\n", "GET /\n"); attempts != 2 {
		t.Errorf("%d requests, want one without and one with credentials", attempts)
	}
}
