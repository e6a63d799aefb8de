//go:build integration

package tests

import (
	"context"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func dialogSite(t testing.TB) *site {
	return serve(t, pages{
		"/":      `<button onclick="setTimeout(() => document.title = 'timer ' + confirm('From a timer'), 300)">Later</button>`,
		"/load":  `<script>document.title = 'load ' + confirm('On load')</script>`,
		"/guard": `<input><a href=/>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`,
	})
}

func TestDialogsAreNeverAnsweredUnasked(t *testing.T) {
	t.Parallel()
	s := browse(t, dialogSite(t).URL)
	s.click("button")
	s.fails("browser_wait", args{"selector": "#never"}).has("From a timer")
	s.ok("browser_tabs", nil).has("From a timer")
	s.snapshot().has("From a timer")
	s.ok("browser_accept_dialog", nil)
	s.ok("browser_get_title", nil).has("timer true")

	s.ok("browser_navigate", args{"url": "/load"}).has(`confirm "On load"`)
	s.ok("browser_dismiss_dialog", nil)
	s.ok("browser_get_title", nil).has("load false")

	s.ok("browser_navigate", args{"url": "/guard"})
	s.fill("input", "draft")
	s.ok("browser_navigate", args{"url": "/"}).has("Not yet navigated", "beforeunload")
	s.ok("browser_dismiss_dialog", nil)
	s.snapshot().has(`value="draft"`)
	s.click("a").has("beforeunload")
	s.ok("browser_accept_dialog", nil).has("/ 200")
}

func TestReadOnlyModeDismissesDialogsAndSaysSo(t *testing.T) {
	t.Parallel()
	s := start(t, "--pref", "dom.require_user_interaction_for_beforeunload=false")
	s.ok("browser_open", args{"url": dialogSite(t).URL + "/load"}).has(`dismissed dialog: confirm "On load"`, `"load false"`)
	s.ok("browser_navigate", args{"url": "/guard"})
	s.ok("browser_navigate", args{"url": "/"}).has("Navigated to", "/ 200")
}

func TestRedirectsEndAtTheFinalURL(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/a": `<script>location = '/b'</script>`, "/b": `<meta http-equiv=refresh content="0;/form">`,
		"/form": func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				redirect("/form")(w, r)
				return
			}
			respond(200, "text/html", `<form method=post><button>Send</button></form>`)(w, r)
		},
		"/loop": `<script>location.reload()</script>`,
	})
	s := browse(t, site.URL+"/form")
	s.ok("browser_navigate", args{"url": "/a"}).has(site.URL + "/form 200")
	s.click("button").has(site.URL + "/form 200")
	if posts := site.requests("POST"); len(posts) != 1 {
		t.Errorf("submitted %d times", len(posts))
	}
	s.call("browser_navigate", args{"url": "/loop"}).lacks("Timeout")
}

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

// kill ends those of the server's processes whose command line matches.
func (s *server) kill(matches func(command string) bool) {
	s.t.Helper()
	killed := 0
	for _, p := range s.processes() {
		if p.pid != s.cmd.Process.Pid && matches(p.command) {
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
			killed++
		}
	}
	if killed == 0 {
		s.t.Fatalf("nothing to kill among %v", s.processes())
	}
}

func isGeckodriver(command string) bool { return strings.Contains(command, "--connect-existing") }
func isFirefox(command string) bool     { return strings.Contains(command, "--remote-debugging-port") }
func isContentProcess(command string) bool {
	return strings.HasSuffix(strings.TrimSpace(command), " tab")
}

func TestACrashedTabRecovers(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.ok("browser_open", args{"url": serve(t, pages{"/": "Alive"}).URL})
	s.ok("browser_open", args{"url": serve(t, pages{"/": "Alive"}).URL, "new_tab": true})
	s.kill(isContentProcess)
	for _, tab := range []string{"t1", "t2"} { // in the background, and in front
		eventually(t, "the crash is told", func() bool {
			return strings.Contains(s.call("browser_snapshot", args{"tab": tab}).text, tab+" has crashed")
		})
	}
	for _, tab := range []string{"t1", "t2"} {
		s.ok("browser_refresh", args{"tab": tab})
		s.ok("browser_snapshot", args{"tab": tab}).has("Alive")
	}
}

func TestAKilledFirefoxIsStartedAgainOnce(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Alive", "/held": neverEnding("", "")})
	s := start(t)
	s.ok("browser_open", args{"url": site.URL})
	var calls sync.WaitGroup
	calls.Go(func() {
		s.call("browser_navigate", args{"url": "/held"}).has("Firefox ended", "tabs and logins are gone")
	})
	eventually(t, "the call is waiting", func() bool { return len(site.requests("GET /held")) > 0 })
	s.kill(isFirefox)
	calls.Wait()

	replies := make([]string, 4)
	for i := range replies {
		calls.Go(func() { replies[i] = s.call("browser_navigate", args{"url": site.URL}).has("Navigated to").text })
	}
	calls.Wait()
	if told := strings.Count(strings.Join(replies, ""), "tabs and logins are gone"); told != 1 {
		t.Errorf("the loss was told %d times: %q", told, replies)
	}
	s.ok("browser_tabs", nil).lacks("t2")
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

func TestCallsEndAtTheirDeadlineOrWhenCancelled(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Alive", "/held": neverEnding("", "")})
	s := start(t, writable, "WEBDRIVER_COMMAND_TIMEOUT=2.5")
	eventually(t, "Firefox is up", func() bool { return !s.call("browser_open", args{"url": site.URL}).failed })
	s.fails("browser_navigate", args{"url": "/held"}).has("Timeout after", "no page")
	s.fails("browser_execute_js", args{"script": "return new Promise(() => {})"}).has("Timeout after 2.5s")
	s.fails("browser_wait", args{"selector": "#never", "timeout": 1e6}).has("Timeout after 2")

	// Were the cancelled call still running, it would keep the tab for 50 s.
	patient := browse(t, site.URL)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		eventually(t, "the call is waiting", func() bool { return len(site.requests("GET /held?2")) > 0 })
		cancel()
	}()
	if _, err := patient.session.CallTool(ctx, &mcp.CallToolParams{Name: "browser_navigate", Arguments: args{"url": "/held?2"}}); err == nil {
		t.Error("the cancelled call was answered")
	}
	patient.snapshot().has("Alive")
}

func TestProgressIsSentWhenAskedFor(t *testing.T) {
	t.Parallel()
	progress := make(chan any, 100)
	client := mcp.NewClient(&mcp.Implementation{Name: "tests"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.ProgressToken },
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: command(t), TerminateDuration: time.Minute}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	params := &mcp.CallToolParams{Name: "browser_wait", Arguments: args{"selector": "#never", "timeout": 2}}
	params.SetProgressToken("mine")
	if _, err := session.CallTool(t.Context(), params); err != nil || len(progress) == 0 || <-progress != "mine" {
		t.Errorf("no progress came (%v)", err)
	}
}

func TestAnOutputDirectoryThatTakesNothing(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Fatal(err)
	}
	s := start(t, "--output-dir", "/dev/full/output", "--audit-log", "/dev/full")
	s.ok("browser_open", args{"url": serve(t, pages{"/": "Alive"}).URL}).has("could not be written to the audit log")
	s.fails("browser_screenshot", args{"save_path": "a.png"}).has("/dev/full")
	s.ok("browser_screenshot", nil)
}
