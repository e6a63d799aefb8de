//go:build integration

package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// request describes the newest request whose URL has this part.
func (s *server) request(part string) reply {
	s.t.Helper()
	found := s.entries("devtools_network_all", args{"url": part, "limit": 1})
	if len(found) == 0 {
		s.t.Fatalf("no request has %q in its URL", part)
	}
	return s.ok("devtools_request", args{"id": found[0].ID})
}

func TestRequestDetails(t *testing.T) {
	s := browse(t, serve(t, pages{
		"/start":     redirect("/middle"),
		"/middle":    redirect("/app"),
		"/app":       `<button onclick="history.pushState(0, '', '/app/saved'); fetch('/api/save', {method: 'POST', headers: {'X-Trace': 'abc'}, body: 'name=Ada'}); fetch('/api/empty'); fetch('/dot.bin')">Save</button><script>console.log("loaded")</script>`,
		"/api/save":  respond(422, "application/json", `{"error":"name is taken"}`, "X-Region", "north"),
		"/api/empty": respond(204, "text/plain", ""),
		"/dot.bin":   respond(200, "application/octet-stream", "\x00\xff\x01"),
	}).URL+"/start")
	id := s.click("button").match(`POST /api/save 422 (r\d+)`)
	s.ok("devtools_request", args{"id": id}).has("> X-Trace: abc", "\nname=Ada\n", "< X-Region: north", `{"error":"name is taken"}`, "fetch http/1.1")
	s.request("/dot.bin").has("(body binary, 3 bytes)")
	s.request("/api/empty").lacks("(body")

	// Neither the redirects nor pushState lose anything.
	documents := s.entries("devtools_network_all", args{"resource_type": "document"})
	expectEach(t, documents, func(e entry) string { return fmt.Sprint(entryPath(e), " ", e.Status) }, "/start 302", "/middle 302", "/app 200")
	expectEach(t, s.entries("devtools_console", nil), entryText, "loaded")
	s.ok("devtools_report", nil).has("/api/save 422").lacks("earlier page")
	s.request("/middle").has("hop "+documents[0].ID+" ", "hop "+documents[2].ID+" ", "< Location: /app").lacks("<button")
	s.fails("devtools_request", args{"id": "r999999"}).has("no request")
}

func TestStreamMessages(t *testing.T) {
	s := browse(t, serve(t, pages{
		"/": `<h1>Live</h1><script>
			class Socket extends WebSocket {}
			const talk = (socket, message) => new Promise(done => { socket.onopen = () => socket.send(message); socket.onmessage = e => done(e.data) });
			const first = new Socket("/socket"), feed = new EventSource("/feed");
			const heard = Promise.all([
				talk(first, "one"), talk(new WebSocket("/socket"), new Uint8Array(3)).then(blob => blob.size),
				new Promise(done => feed.addEventListener("price", e => done(e.data))),
			]);
		</script>`,
		"/socket": echoSocket,
		"/feed":   neverEnding("text/event-stream", "data: hello\n\nevent: price\ndata: 42\n\n"),
	}).URL)
	s.expect("heard", `["echo one",8,"42"]`)
	s.expect(`[first instanceof Socket, first instanceof WebSocket, feed.constructor == EventSource, WebSocket.name, WebSocket.OPEN, first.send.length,
		[WebSocket, first.send, console.error].every(f => Function.prototype.toString.call(f).includes("[native code]"))]`, `[true,true,true,"WebSocket",1,1,true]`)

	sockets := s.entries("devtools_network_all", args{"resource_type": "websocket"})
	if len(sockets) != 2 {
		t.Fatalf("the sockets are %+v", sockets)
	}
	s.ok("devtools_request", args{"id": sockets[0].ID}).has(" 101", "> one", "< echo one").lacks("binary")
	s.ok("devtools_request", args{"id": sockets[1].ID}).has("> (binary) 3 bytes", "< (binary) 8 bytes").lacks("echo one")
	s.request("/feed").has("< hello", "< (price) 42", "pending")

	s.expect(`new Promise(done => { for (let i = 0; i < 200; i++) first.send(i); first.onmessage = e => e.data == "echo 199" && done(1) })`, "1")
	s.ok("devtools_request", args{"id": sockets[0].ID}).has("302 older ones dropped", "< echo 199").lacks("echo one")
	s.ok("devtools_report", nil).has(`"findings":[]`)
}

func TestHARIsValidAndHoldsNoSecret(t *testing.T) {
	secrets := []string{"cookie-4f9a8b7c6d5e", "bearer-1a2b3c4d5e6f", "query-9z8y7x6w5v", "json-0p9o8i7u6y", "form-5t4r3e2w1q", "part-7h6g5f4d3s", "reply-2m3n4b5v6c", "socket-8k7j6h5g4f", "key-3e4r5t6y7u8i"}
	site := serve(t, pages{
		"/":        respond(200, "text/html", `<!doctype html><h1>Login</h1><img src="/dot.png"><script src="/gone.js"></script>`, "Set-Cookie", "sid="+secrets[0]+"; HttpOnly"),
		"/dot.png": respond(200, "image/png", "\x89PNG\x00"),
		"/old":     redirect("/api/login?access_token=" + secrets[2]),
		// The echo has no key to give it away, and lies across the place where a finding is cut.
		"/api/echo":  respond(500, "text/plain", strings.Repeat("x", 185)+" "+secrets[1]+" was refused"),
		"/api/login": respond(200, "application/json", `{"user":"ada","refresh_token":"`+secrets[6]+`"}`),
		"/socket":    echoSocket,
		"/never":     neverEnding("", ""),
	})
	s := browseFull(t, site.URL)
	s.script(fmt.Sprintf(`
		const post = (body, headers) => fetch("/api/login", {method: "POST", body, headers});
		const multipart = new FormData(); multipart.set("password", %[6]q);
		fetch("/never");
		await Promise.allSettled([
			fetch("/api/echo", {headers: {Authorization: "Bearer " + %[2]q, "X-Api-Key": %[9]q}}), fetch("/old?page=2&list=[a|b]"), fetch(%[10]q),
			post(JSON.stringify({password: %[4]q}), {"Content-Type": "application/json"}), post(new URLSearchParams({user: "ada", password: %[5]q})), post(multipart),
			new Promise(done => { const s = new WebSocket("/socket"); s.onopen = () => s.send(JSON.stringify({token: %[8]q})); s.onmessage = done }),
		])`, secrets[0], secrets[1], secrets[2], secrets[3], secrets[4], secrets[5], secrets[6], secrets[7], secrets[8], closedPort(t)))

	s.ok("devtools_har", args{"save_path": "login.har"}).has("Saved")
	file := filepath.Join(s.output, "login.har")
	archive, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	everything := reply{t: t, tool: "the archive or a reply", text: string(archive)}
	everything.has(`\"user\":\"ada\"`, "user=ada", "_webSocketMessages", "connection refused", `"name": "sid"`, "was refused")
	everything.text += s.ok("devtools_report", nil).has("/api/echo 500").text
	requests := s.entries("devtools_network_all", nil)
	for _, request := range requests {
		everything.text += request.URL + s.ok("devtools_request", args{"id": request.ID}).text
	}
	for _, secret := range secrets {
		everything.lacks(secret[:10])
	}
	var parsed struct{ Log struct{ Entries []any } }
	if err := json.Unmarshal(archive, &parsed); err != nil || len(parsed.Log.Entries) != len(requests) {
		t.Errorf("the archive has %d entries for %d requests (%v)", len(parsed.Log.Entries), len(requests), err)
	}

	needNodeModules(t)
	const validate = `require("har-validator").har(JSON.parse(fs.readFileSync(process.argv[1]))).catch(e => { console.log(e.errors); process.exit(1) })`
	if output, err := exec.Command("node", "--input-type=commonjs", "-e", validate, file).CombinedOutput(); err != nil {
		t.Errorf("har-validator: %v\n%s", err, output)
	}
	s.fails("devtools_har", args{"save_path": filepath.Join(t.TempDir(), "outside.har")}).has("--output-dir")
}

func TestMixedContentAndDNSFindings(t *testing.T) {
	secure := serveUntrusted(t,
		`<!doctype html><h1>Map</h1><script src="http://maps.test/maps.js"></script><script>drawMap()</script><script>fetch("https://api.test/places")</script>`)
	// With DNS off, every name fails and no resolver is asked.
	s := start(t, "--accept-insecure-certs", "--pref", "network.dns.disabled=true")
	s.ok("browser_open", args{"url": secure})
	findings := s.reportWhen(func(r report) bool { return len(r.Findings) >= 3 }).Findings
	for _, want := range []string{"mixed active content http://maps.test/maps.js", "drawMap is not defined, at /:1 (inferred cause", "DNS lookup failed"} {
		if len(findings) != 3 || !slices.ContainsFunc(findings, func(f string) bool { return strings.Contains(f, want) }) {
			t.Errorf("want %q among three findings, got %q", want, findings)
		}
	}
}
