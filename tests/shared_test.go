//go:build integration

package tests

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestFourClientsShareOneBrowser(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/slow": neverEnding("text/plain", ""), "/": `<input><a href="/?popup" target=_blank>More</a><script>
		const who = location.search.slice(1); document.title = who; console.log("from " + who)</script>`})
	home := newSharedHome(t)
	clients := []*server{home.start("--shared", writable), home.start("--shared", writable), home.start("--shared", writable), home.start("--shared")}
	if len(home.daemonFiles("*")) > 0 {
		t.Error("a daemon started before any call")
	}
	var opening sync.WaitGroup
	for i, s := range clients {
		opening.Go(func() {
			s.call("browser_open", args{"url": fmt.Sprint(site.URL, "/?client", i), "session": "main"}).has("Opened")
		})
	}
	opening.Wait()
	if daemons := home.running(binary + " daemon"); len(daemons) != 1 {
		t.Fatalf("the daemons are %v", daemons)
	}
	if folder, err := os.Stat(home.daemonFiles("")[0]); err != nil || folder.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder is %v, %v", folder, err)
	}
	var names []string
	for i, s := range clients {
		tabs := s.listedTabs()
		if len(tabs) != 1 || tabs[0].Title != fmt.Sprint("client", i) || tabs[0].Session != "main" || slices.Contains(names, tabs[0].Tab) {
			t.Fatalf("client %d sees %+v", i, tabs)
		}
		names = append(names, tabs[0].Tab)
	}
	a, b, killed, reader := clients[0], clients[1], clients[2], clients[3]

	a.ok("browser_set_cookie", args{"name": "only", "value": "a"})
	b.expect("document.cookie", `""`)
	reader.fails("browser_fill", args{"selector": "input", "value": "x"}).has("read-only")
	for _, tool := range []string{"browser_get_text", "browser_close", "devtools_console"} {
		b.fails(tool, args{"tab": names[0]}).has("There is no tab")
	}
	b.fails("browser_close", args{"session": "other"}).has(`["main"]`)
	request := a.ok("devtools_network_all", nil).match(`"id":"(r\d+)"`)
	a.ok("devtools_request", args{"id": request}).has("client0")
	b.fails("devtools_request", args{"id": request})
	a.click("a").has("A new tab opened")
	if mine, theirs := a.listedTabs(), b.listedTabs(); len(mine) != 2 || len(theirs) != 1 {
		t.Errorf("after a pop-up the clients see %+v and %+v", mine, theirs)
	}

	b.ok("devtools_clear", nil).has("Cleared 1 console")
	b.ok("browser_open", args{"session": "main", "enable_bidi": false}).has("capture on")
	newcomer := home.start("--shared")
	newcomer.ok("devtools_clear", nil).has("Cleared 0 console")
	newcomer.ok("browser_status", nil).has(`"session_active":false`, `"console":0`)
	newcomer.ok("browser_close", nil).has("No browser was open")
	reader.ok("browser_status", nil).has(`"console":1`)
	a.ok("devtools_console", nil).has("from client0").lacks("client1")

	a.ok("browser_close", nil).has("stays open")
	a.fails("browser_get_title", nil).has("call browser_open first")
	b.ok("browser_get_title", nil).has("client1")
	killed.script(`addEventListener("pagehide", () => navigator.sendBeacon("/gone"))`)
	go killed.abandon(t.Context(), "browser_execute_js", args{"script": "return fetch('/slow')"})
	eventually(t, "a call was under way", func() bool { return len(site.requests("GET /slow")) > 0 })
	_ = killed.cmd.Process.Kill()
	eventually(t, "the killed client's tab closed", func() bool { return len(site.requests("POST /gone")) > 0 })
	b.ok("browser_close", nil).has("stays open")
	reader.ok("browser_close", nil).has("Browser closed")
	if left := home.running("firefox"); len(left) > 0 {
		t.Errorf("the last close left %v", left)
	}
	a.ok("browser_open", args{"url": site.URL}).lacks("started again")
}

func TestSharedClientsKeepTheirOwnDirectoriesAndSettings(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<input type=file>`})
	home := newSharedHome(t)
	// The socket's path is then too long to be used as it is.
	long := "HOME=" + filepath.Join(home.dir, "home", strings.Repeat("long", 30))
	first := home.start("--shared", writable, long, "--audit-log", "audit.jsonl")
	second := home.start("--shared", writable, long, "XDG_RUNTIME_DIR="+home.dir, "XDG_STATE_HOME="+filepath.Join(home.dir, "output"))
	token := strings.TrimSpace(runCommand(t, home.options("token", "XDG_STATE_HOME="+filepath.Join(home.dir, "output"))...))
	upload := func(path string) args { return args{"selector": "input", "path": path} }
	for name, s := range map[string]*server{"first": first, "second": second} {
		writeFile(t, filepath.Join(s.dir, "note.txt"), name)
	}
	for i, s := range []*server{first, second} {
		s.ok("browser_open", args{"url": site.URL})
		s.ok("browser_upload_file", upload("note.txt"))
		s.expect("document.querySelector('input').files[0].text()", []string{`"first"`, `"second"`}[i])
	}
	second.fails("browser_upload_file", upload(filepath.Join(first.dir, "note.txt"))).has("Refused")
	second.fails("browser_upload_file", upload(writeFile(t, filepath.Join(first.dir, "tmp", "a.txt"), "a"))).has("Refused")
	second.fails("browser_upload_file", upload("mcp-server-webdriver/token")).has("off limits").lacks(token)
	if log, _ := os.ReadFile(filepath.Join(first.dir, "audit.jsonl")); strings.Count(string(log), "\n") != 3 {
		t.Errorf("the first client's audit log is:\n%s", log)
	}

	other := home.start("--shared", long, "--reveal-secrets", "--proxy", strings.Replace(closedPort(t), "//", "//me:hunter2@", 1))
	other.fails("browser_open", nil).has("other settings", "--proxy, --reveal-secrets").lacks("hunter2")
	other.fails("browser_click", args{"selector": "a"}).has("read-only")
	_, _ = first.close(), second.close()
	eventually(t, "the daemon had gone", func() bool { return len(home.running(" daemon ")) == 0 })
	other.ok("browser_status", nil).has(`"secrets_masked":false`)
}

func TestSharedClientsOutliveTheirDaemon(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "<title>Up</title>", "/slow": neverEnding("text/html", "")})
	home := newSharedHome(t)
	busy, idle := home.start("--shared"), home.start("--shared")
	busy.ok("browser_open", args{"url": site.URL})
	idle.ok("browser_open", args{"url": site.URL})

	ctx, cancel := context.WithCancel(t.Context())
	go busy.abandon(ctx, "browser_navigate", args{"url": "/slow?cancelled"})
	eventually(t, "the first call was under way", func() bool { return len(site.requests("GET /slow")) == 1 })
	cancel()
	answered := make(chan reply)
	go func() { answered <- busy.call("browser_navigate", args{"url": "/slow"}) }()
	eventually(t, "the cancelled call had made way", func() bool { return len(site.requests("GET /slow")) == 2 })
	home.signalDaemon(syscall.SIGKILL)
	if r := (<-answered).has("ended during this call"); !r.failed {
		t.Error("the interrupted call succeeded")
	}
	eventually(t, "Firefox had ended too", func() bool { return len(home.running("firefox")) == 0 })
	for _, s := range []*server{busy, idle} {
		s.ok("browser_navigate", args{"url": site.URL}).has("started again", `"Up"`)
	}
}
