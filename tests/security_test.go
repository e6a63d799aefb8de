//go:build integration

package tests

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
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

func TestAllowDirAdmitsOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	secret := writeFile(t, filepath.Join(root, "site-private", "secret.txt"), "classified")
	page := writeFile(t, filepath.Join(root, "site", "index.html"), `<p>Local page <a href="../site-private/secret.txt">Out</a>`)
	framing := writeFile(t, filepath.Join(root, "site", "framing.html"), `<p>Framing<iframe src="../site-private/secret.txt"></iframe>`)
	if err := os.Symlink(secret, filepath.Join(root, "site", "link.txt")); err != nil {
		t.Fatal(err)
	}
	s := start(t, writable, "--allow-dir", filepath.Dir(page))
	for _, path := range []string{secret, root + "/site/../site-private/secret.txt", root + "/site/link.txt"} {
		s.fails("browser_navigate", args{"url": "file://" + path}).has("Refused")
	}
	s.ok("browser_navigate", args{"url": "file://" + framing})
	s.snapshot().has("Framing").lacks("classified")
	s.fails("browser_screenshot", nil).has("Refused")
	s.ok("browser_navigate", args{"url": "file://" + page})
	s.click("a").has("Refused")
	for _, tool := range []string{"browser_snapshot", "browser_get_source", "browser_screenshot"} {
		s.fails(tool, nil).lacks("classified")
	}
	s.fails("browser_execute_js", args{"script": "return document.body.innerText"})
}

func TestFilesAreConfined(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input type=file>`)
	theirs := writeFile(t, filepath.Join(s.output, "theirs.png"), "the user's")
	outside := t.TempDir()
	if err := os.Symlink(outside, filepath.Join(s.output, "way-out")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"../up.png", s.output + "-sibling/a.png", "way-out/a.png", filepath.Join(outside, "a.png")} {
		s.fails("browser_screenshot", args{"save_path": path}).has("--output-dir")
	}
	s.fails("browser_screenshot", args{"save_path": theirs})
	s.ok("browser_screenshot", args{"save_path": "ours.png"})
	s.ok("browser_screenshot", args{"save_path": "ours.png"})
	if written, _ := os.ReadDir(outside); len(written) > 0 || readFile(t, theirs) != "the user's" {
		t.Errorf("written outside: %v", written)
	}

	elsewhere := writeFile(t, filepath.Join(outside, "notes.txt"), "private")
	s.fails("browser_upload_file", args{"selector": "input", "path": elsewhere}).has("--allow-dir")
	s.fails("browser_upload_file", args{"selector": "input", "path": filepath.Join(s.output, "way-out", "notes.txt")}).has("Refused")
	s.fails("browser_upload_file", args{"selector": "input", "path": s.scratchFile(".env", "KEY=1")}).has("Refused")
	s.expect("document.querySelector('input').files.length", "0")
}

func TestCertificatesAreChecked(t *testing.T) {
	t.Parallel()
	site := httptest.NewUnstartedServer(respond(200, "text/html", "<title>Dev</title>"))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	defer site.Close()
	browse(t, "").fails("browser_navigate", args{"url": site.URL}).has("certificate", "--accept-insecure-certs")
	start(t, "--accept-insecure-certs").ok("browser_open", args{"url": site.URL}).has(`200 "Dev"`)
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
	start(t, "--proxy", proxy.URL).ok("browser_open", args{"url": "http://shop.test/page"}).has("Proxied shop.test")
}

func TestReadOnlyModeCannotBeGotRound(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<form method=post><input name=a><button>Buy</button></form><p title='a"]'>Text`})
	s := start(t, "--toolset", "full", "WEBDRIVER_DISABLE_TOOLS=browser_pdf, browser_get_source")
	s.ok("browser_open", args{"url": site.URL})
	step := func(tool string, arguments args) args {
		return args{"steps": []args{{"tool": tool, "arguments": arguments}}}
	}
	for name, tool := range s.tools() {
		if tool.Annotations.ReadOnlyHint || tool.Annotations.DestructiveHint != nil || name == "browser_batch" {
			continue
		}
		s.fails(name, nil).has("read-only")
		s.fails("browser_batch", step(name, args{"selector": "button"})).has("read-only")
	}
	const submit = "document.forms[0].submit()"
	s.fails("browser_batch", step("browser_navigate", args{"url": "javascript:" + submit})).has("Refused")
	for _, text := range []string{`");` + submit + `;("`, `');` + submit + `;('`, "`${" + submit + "}`", `</script><script>` + submit + `</script>`} {
		for _, form := range []string{"", "text=", "label=", "role=button[name="} {
			s.call("browser_snapshot", args{"selector": form + text + "]", "query": text})
		}
		s.call("browser_get_attribute", args{"selector": "form", "attribute": "submit"})
		s.call("browser_wait", args{"condition": "text:" + text, "timeout": 0.01})
		s.call("browser_emulate", args{"user_agent": text + "\r\nX-Evil: 1", "locale": text, "timezone": text})
	}
	s.ok("browser_hover", args{"selector": "button"})
	if sent := site.requests("POST"); len(sent) > 0 {
		t.Errorf("the site received %q", sent)
	}

	if s.tools()["browser_pdf"] != nil {
		t.Error("a disabled tool is listed")
	}
	s.fails("browser_get_source", nil).has("--disable-tools")
	s.fails("browser_batch", step("browser_pdf", nil)).has("--disable-tools")
}

func TestShortPasswordsAreMaskedWithoutHarmingOtherText(t *testing.T) {
	t.Parallel()
	const page = `<p>the cat sat</p><input id=pw type=password value=sat><button onclick="pw.type = 'text'">Show</button>`
	s := browsePage(t, page)
	s.ok("browser_get_source", nil).has("the cat sat").lacks(`value="sat"`)
	s.fill("#pw", "cat").lacks(`"cat"`)
	s.click("button").lacks(`"cat"`)
	s.snapshot().has("the cat sat", `value="[masked]"`)
	s.ok("browser_find_elements", args{"selector": "input"}).has(`"value":"[masked]"`)
	s.ok("browser_get_attribute", args{"selector": "#pw", "attribute": "VALUE"}).has("[masked]")

	revealing := start(t, "--reveal-secrets")
	revealing.ok("browser_open", args{"url": serve(t, pages{"/": respond(200, "text/html", page, "Set-Cookie", "sid=abcdef123456")}).URL})
	revealing.snapshot().has(`value="sat"`)
	revealing.ok("browser_get_cookies", nil).has("abcdef123456")
}

func TestAMaskedLinkStillWorksByRef(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<a href="/reset?token=t0k3n-value-123&lang=en">Reset</a>`, "/reset": "Done"})
	s := browse(t, site.URL)
	links := decoded[[]args](s.ok("browser_find_elements", args{"selector": "a"}).has("token=[masked]&lang=en"))
	s.click(links[0]["ref"].(string)).lacks("t0k3n")
	if len(site.requests("GET /reset?token=t0k3n-value-123")) != 1 {
		t.Errorf("the site received %q", site.requests(""))
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	t.Parallel()
	s := browsePage(t, "<input>")
	s.fails("browser_fill", args{"selector": "input", "value": strings.Repeat("x", 2<<20)}).has("the limit is")
	s.fails("browser_click", args{"selector": strings.Repeat("div ", 5000)}).has("the limit is")
	s.fails("browser_navigate", args{"url": "/" + strings.Repeat("a", 100_000)}).has("the limit is")
	s.fails("browser_snapshot", args{"max_chars": 3_000_000}).has("at most 2000000")
	s.fails("browser_set_viewport", args{"width": 1e6, "height": 1}).has("at most 10000")
	if r := s.ok("browser_execute_js", args{"script": "return Array(1e5).fill('word')"}).has(`"omitted"`); len(r.text) > 16_000 {
		t.Errorf("a reply of %d bytes", len(r.text))
	}
}
