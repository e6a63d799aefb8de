//go:build integration

package tests

import (
	"context"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestPagesThatNeverFinishAreUsable(t *testing.T) {
	t.Parallel()
	const button = `<button onclick="textContent = 'Pressed'">Press</button>`
	site := serve(t, pages{
		"/endless": neverEnding("text/html", button+strings.Repeat(" ", 2000)),
		"/image":   button + `<img src=/held>`,
		"/poll":    button + `<script>(function poll() { fetch('/held').then(poll) })()</script>`,
		"/held":    neverEnding("", ""),
	})
	for path, pending := range map[string]string{"/endless": "/endless", "/image": "/held", "/poll": "/held"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			s := browse(t, "")
			s.ok("browser_navigate", args{"url": site.URL + path}).has("pending: GET " + site.URL + pending)
			s.click("button").has(`+ button "Pressed"`).lacks("pending")
		})
	}
}

func TestPollingStreamsAndAnimationsAreNotWaitedFor(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/": `<button onclick="new EventSource('/events'); textContent = 'Pressed'">Press</button><p id=tick></p><script>
			setInterval(() => fetch('/poll?at=' + Date.now()), 30); setInterval(() => tick.className = Math.random(), 1);
			tick.animate({opacity: [0, 1]}, {duration: 500, iterations: Infinity})</script>`,
		"/poll":   after(100*time.Millisecond, respond(200, "text/plain", "")),
		"/events": neverEnding("text/event-stream", "data: hello\n\n"),
	})
	s := browse(t, site.URL)
	seen := len(site.requests("GET /poll"))
	eventually(t, "the page has polled by itself", func() bool { return len(site.requests("GET /poll")) > seen+3 })
	s.click("button").has(`+ button "Pressed"`).lacks("pending")
}

// A long garbage collection halts Firefox's main process, as the signal does here.
func TestAPauseOfFirefoxIsNotBlamedOnThePage(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{"/": "Busy"}).URL)
	var call sync.WaitGroup
	call.Go(func() {
		s.call("browser_execute_js", args{"script": "for (const end = Date.now() + 3000; Date.now() < end;); return 'finished'"}).has("finished")
	})
	time.Sleep(2 * time.Second)
	s.signal(syscall.SIGSTOP, isFirefox)
	time.Sleep(4 * time.Second)
	s.signal(syscall.SIGCONT, isFirefox)
	call.Wait()
}

func TestAStuckTabHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<button onclick="for (;;) {}">Spin</button>`, "/fine": `<button onclick="textContent = 'Pressed'">Fine</button>`})
	s := start(t, writable)
	s.ok("browser_open", args{"url": site.URL})
	s.fails("browser_click", args{"selector": "button"}).has("t1 is stuck", "browser_close")
	s.fails("browser_snapshot", nil).has("t1 is stuck")
	s.ok("browser_tabs", nil).has(`"not_responding":true`)
	s.ok("browser_status", nil).has(site.URL)
	s.ok("browser_open", args{"url": site.otherSite() + "/fine", "new_tab": true})
	s.click("button").has("Pressed")
	s.ok("browser_close", args{"tab": "t1"})
	s.ok("browser_navigate", args{"url": site.URL + "/fine"})
}

func TestCallsEndAtTheirDeadline(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Alive", "/held": neverEnding("", ""), "/restless": `<script>n = 0; setInterval(() => history.replaceState(0, "", "?" + n++), 300)</script>`})
	s := start(t, writable, "WEBDRIVER_COMMAND_TIMEOUT=2.5")
	eventually(t, "Firefox is up", func() bool { return !s.call("browser_open", args{"url": site.URL}).failed })
	for range 2 {
		s.fails("browser_navigate", args{"url": "/held"}).has("Timeout after", "no page has come from the server")
	}
	s.signal(syscall.SIGSTOP, isFirefox)
	s.fails("browser_navigate", args{"url": "/"}).has("Timeout after", "Firefox may be busy").lacks("server")
	s.signal(syscall.SIGCONT, isFirefox)
	eventually(t, "Firefox has caught up", func() bool { return !s.call("browser_navigate", args{"url": "/?again"}).failed })
	s.ok("browser_navigate", args{"url": "/restless"})
	s.fails("browser_navigate", args{"url": "/held"}).has("no page has come from the server")
	s.fails("browser_execute_js", args{"script": "return new Promise(() => {})"}).has("Timeout after 2.5s")
	s.fails("browser_wait", args{"selector": "#never", "timeout": 1e6}).has("Timeout after 2")
}

// A call that went on after being cancelled would keep its tab for 50 s, which is longer than eventually waits.
func TestACancelledCallGivesUpItsTab(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Alive", "/held": neverEnding("", "")})
	s := browse(t, site.URL)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go s.abandon(ctx, "browser_navigate", args{"url": "/held"})
	eventually(t, "the call is waiting", func() bool { return len(site.requests("GET /held")) > 0 })
	cancel()
	var next sync.WaitGroup
	defer next.Wait()
	next.Go(func() { s.call("browser_navigate", args{"url": "/?next"}).has("/?next 200") })
	eventually(t, "the next call has the tab", func() bool { return len(site.requests("GET /?next")) > 0 })
}
