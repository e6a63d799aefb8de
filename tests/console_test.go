//go:build integration

package tests

import (
	"strings"
	"testing"
)

// withoutInspector is what an administrator's policy against developer tools comes to.
const withoutInspector = "--pref=devtools.policy.disabled=true"

func TestLoggingRunsNoCodeOfThePage(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p>Hi</p><script>
		const ran = [], spy = name => () => (ran.push(name), name);
		const traps = new Proxy({}, {get: (_, trap) => (...args) => (ran.push(trap), Reflect[trap](...args))});
		const failure = Object.defineProperty(new Error("failed"), "cause", {get: spy("cause")});
		console.log(Object.defineProperty({plain: 1, toJSON: spy("toJSON")}, "lazy", {get: spy("getter"), enumerable: true}));
		console.log(new Proxy({count: 2, list: new Proxy([3], traps)}, traps), failure);
	</script>`)
	s.ok("devtools_console", nil).has(`\"plain\": 1`, `\"lazy\": [getter]`, `{\"count\": 2, \"list\": [3]} Error: failed`)
	s.expect("ran", "[]")
}

func TestThePageGetsNoWrappers(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p>Hi</p><script>
		const stackOf = work => { try { work() } catch (e) { return e.stack } };
		let logged;
		console.log("%s", {toString() { logged = new Error().stack }});
		const stacks = [logged, stackOf(() => new WebSocket("ws://")), stackOf(() => WebSocket.prototype.send.call({}, ""))];
	</script>`)
	s.expect(`stacks.flatMap(stack => stack.trim().split("\n")).filter(frame => !frame.includes(location.href))`, "[]")
	s.expect(`Object.hasOwn(EventSource.prototype, "addEventListener")`, "false")
}

func TestHugeLogsLoseNoTab(t *testing.T) {
	s := start(t, writable)
	s.ok("browser_open", args{"url": serve(t, pages{"/": `<h1>Still here</h1>`}).URL})
	s.script(`console.log("x".repeat(140e6))`)
	s.script(`console.log({text: "y".repeat(10e6)})`)
	s.script(`const items = Array.from({length: 20000}, (_, id) => ({id, tags: ["a", "b"]})); for (let i = 0; i < 20; i++) console.log(items)`)
	s.snapshot().has("Still here")
	logs := s.entries("devtools_console", args{"max_chars": 2_000_000})
	if len(logs) != 22 || !strings.HasSuffix(logs[0].Text, "(140000000 bytes in all)") || !strings.HasSuffix(logs[21].Text, "… 19900 more]") {
		t.Errorf("there are %d entries: %.300v", len(logs), logs)
	}
}

func TestWithoutTheInspector(t *testing.T) {
	s := start(t, writable, withoutInspector)
	site := serve(t, pages{"/socket": echoSocket, "/": `<h1>Still here</h1><script>
		let reads = 0;
		console.log({get lazy() { return ++reads }});
		console.error(new Error("outer", {cause: new RangeError("inner")}));
		const socket = new WebSocket("/socket"), echo = () => new Promise(done => { socket.onmessage = e => done(e.data); socket.send("one") });
		const opened = new Promise(done => socket.onopen = done);
		Promise.reject(new TypeError("rejected"));
	</script>`})
	s.ok("browser_open", args{"url": site.URL})
	s.ok("browser_status", nil).has(`"inspector":"off: `, "developer tools")
	s.ok("devtools_report", nil).has("TypeError: rejected, at /:7", "caused by RangeError: inner")
	s.script("await opened; await echo()")
	s.request("/socket").has("> one", "< echo one")

	s.script("WeakMap.prototype.get = () => -1; await echo()")
	s.snapshot().has("Still here")

	s.ok("browser_open", args{"url": site.URL, "enable_bidi": false})
	s.expect("reads", "0")
}
