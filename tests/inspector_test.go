//go:build integration

package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAFindingShowsTheValuesThatItsLineUsed(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/": `<!doctype html><button onclick="total([{sku: 'TEA-1', price: {cents: 5}}, {sku: 'TEA-9'}], 'other')">Total</button>
			<button id=login onclick="logIn('ada', 'correct horse')">Log in</button><script src=/cart.js></script>`,
		"/cart.js": `let reads = 0; var rate = 1.2; const unused = 7;
			function total(items, note) {
				for (const item of items) {
					try { const cents = item.price.cents * rate; } finally { item.sku = "changed" } // note
				}
			}
			async function logIn(user, password) {
				const form = { get lazy() { return ++reads }, token: "a1b2c3d4e5f6g7h8i9j0" };
				await 0;
				form.missing(user, password, "unused");
			}`,
	}).URL)
	s.click("text=Total").has("at total /cart.js:4", `item = {sku: "TEA-9"}`, "rate = 1.2").lacks("note =", "\n  cents =")
	s.click("#login").has(`form = {lazy: [getter], token: "[masked]"}`, `user = "ada"`, `password = "[masked]"`).lacks("correct horse", "a1b2c3", "unused =")
	s.expect("reads", "0")
}

func TestARequestTellsWhichLineMadeIt(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/":                     `<!doctype html><script src=/node_modules/http.js></script><script src=/app.js></script><button onclick="loadStock(); loadPrices()">Go</button>`,
		"/node_modules/http.js": `async function get(url) { await 0; return fetch(url) }`,
		"/app.js":               "async function loadStock() {\n  await get('/stock');\n}\nfunction loadPrices() {\n  const x = new XMLHttpRequest; x.open('GET', '/moved');\n  x.send();\n}",
		"/moved":                redirect("/prices"), "/prices": "[]",
	}).URL)
	s.click("button").has("GET /stock 404", "at loadStock /app.js:2")
	s.request("/prices").has("made at loadPrices /app.js:6\n  > x.send();")
	s.request("/app.js").lacks("made at")
}

func TestSharedAndServiceWorkersAreHeard(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/": `<!doctype html><p>App</p><script>
			if (location.search) { new SharedWorker("/shared.js"); navigator.serviceWorker.register("/service.js") }</script>`,
		"/shared.js":   `console.log("shared", {n: 1}); fetch("/from-shared")`,
		"/service.js":  `oninstall = e => { console.error("service failed"); e.waitUntil(fetch("/from-service")) }`,
		"/from-shared": "shared body",
	})
	s := browse(t, site.URL)
	other := s.ok("browser_status", nil).match(`"tab":"(t\d+)"`)
	s.ok("browser_open", args{"url": site.URL + "?workers", "session": "workers"})
	defer s.ok("browser_close", args{"session": "workers"})
	eventually(t, "both were heard", func() bool {
		heard := s.ok("devtools_console", nil).text + s.ok("devtools_network_all", args{"min_status": 200}).text
		return strings.Contains(heard, `shared {\"n\": 1}`) && strings.Contains(heard, "service failed") && strings.Count(heard, "/from-") == 2
	})
	s.request("/from-shared").has("made by a worker", "shared body")
	s.ok("devtools_report", nil).has("console.error: service failed, at", "/service.js:1", "GET /from-service 404")
	s.ok("devtools_console", args{"tab": other}).lacks("shared", "service")
	s.ok("devtools_network_all", args{"tab": other}).lacks("/from-")
}

func TestFirefoxsOwnWarnings(t *testing.T) {
	s := start(t, writable, "--pref=media.autoplay.default=5")
	site := serve(t, pages{
		"/healthy":  `<!doctype html><meta charset=utf-8><p>Fine`,
		"/cookie":   respond(200, "text/plain", "", "Set-Cookie", "big="+strings.Repeat("x", 5000)),
		"/tone.wav": respond(200, "audio/wav", "RIFF\x24\x08\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\x00\x08\x00\x00"+strings.Repeat("\x10\xf0", 1024)),
		"/":         respond(200, "text/html", `<p>Old</p><iframe sandbox="allow-scripts allow-same-origin" srcdoc=x></iframe><audio autoplay src=/tone.wav></audio><script>fetch("/cookie")</script>`),
	})
	s.ok("browser_open", args{"url": site.URL})
	eventually(t, "the sound was held back", func() bool { return strings.Contains(s.ok("devtools_report", nil).text, "Autoplay is only allowed") })
	s.ok("devtools_report", nil).has(`cookie big was rejected: it is over 4096 bytes`, `"browser_warnings":["This page is in Quirks Mode`, "sandbox attribute")
	s.ok("browser_navigate", args{"url": "/healthy"})
	s.ok("devtools_report", nil).has(`"findings":[]`).lacks("browser_warnings")
}

func TestTheInspectorWorksInEveryModeThatStartsFirefox(t *testing.T) {
	t.Parallel()
	content := pages{"/frame": `<script>const order = {id: 7};` + "\n" + `order.lines.length</script>`}
	site := serve(t, content)
	content["/"] = `<!doctype html><p>Shop</p><iframe src="` + site.otherSite() + `/frame"></iframe>`
	home := newSharedHome(t)
	profile := filepath.Join(home.dir, "home", ".mozilla", "firefox", "x1.work")
	writeFile(t, filepath.Join(profile, "prefs.js"), "")
	writeFile(t, filepath.Join(profile, "..", "profiles.ini"), "[Profile0]\nName=work\nIsRelative=1\nPath=x1.work\n")

	s := home.start("--shared", "-P", "work")
	s.ok("browser_open", args{"url": site.URL}).lacks("copy")
	s.reportWhen(func(r report) bool {
		return len(r.Findings) == 1 && strings.HasSuffix(r.Findings[0], "order = {id: 7}")
	})
	s.ok("browser_status", nil).has(`"inspector":"on"`)
	s.ok("browser_close", nil)
	if prefs := readFile(t, filepath.Join(profile, "prefs.js")); len(prefs) == 0 || strings.Contains(prefs, `"devtools.`) {
		t.Errorf("prefs.js is now:\n%s", prefs)
	}
}
