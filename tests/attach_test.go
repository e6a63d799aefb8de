//go:build integration

package tests

import (
	"bufio"
	"bytes"
	binaryenc "encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// person has a headed Firefox. Their front tab runs what the test tells it to, with no help from WebDriver.
type person struct {
	*sharedHome
	site            *site
	port, profile   string
	orders, answers chan string
}

const obedientPage = `<title>Inbox</title><h1>Three unread</h1><script>(async () => {
	for (;;) {
		const order = await (await fetch("/order")).text();
		await fetch("/answer", {method: "POST", body: String(await eval(order))});
	}
})()</script>`

func virtualDisplay(t *testing.T) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Process.Signal(os.Interrupt); _ = server.Wait() })
	number, _ := bufio.NewReader(output).ReadString('\n')
	return "DISPLAY=:" + strings.TrimSpace(number)
}

// saveTabs writes the session that Firefox restores, with the first tab in front.
func saveTabs(t *testing.T, profile string, urls []string) {
	var tabs []args
	for _, url := range urls {
		tabs = append(tabs, args{"index": 1, "lastAccessed": 1e12, "entries": []args{{"url": url, "title": "Saved", "triggeringPrincipal_base64": `{"3":{}}`}}})
	}
	session, _ := json.Marshal(args{"version": []any{"sessionrestore", 1}, "windows": []args{{"tabs": tabs, "selected": 1}}})
	// One LZ4 block, of literals only.
	file := append(binaryenc.LittleEndian.AppendUint32([]byte("mozLz40\x00"), uint32(len(session))), 0xf0)
	extra := len(session) - 15
	writeFile(t, filepath.Join(profile, "sessionstore.jsonlz4"), string(slices.Concat(file, bytes.Repeat([]byte{255}, extra/255), []byte{byte(extra % 255)}, session)))
}

// newPerson's other tabs are a draft, a file and an about: page. With onDemand, Firefox leaves them unloaded.
func newPerson(t *testing.T, content pages, onDemand bool) *person {
	display := virtualDisplay(t)
	p := &person{sharedHome: newSharedHome(t), port: freePortNumber(t), orders: make(chan string), answers: make(chan string, 1)}
	content["/inbox"] = obedientPage
	content["/order"] = func(w http.ResponseWriter, r *http.Request) {
		select {
		case order := <-p.orders:
			_, _ = io.WriteString(w, order)
		case <-r.Context().Done():
		}
	}
	content["/answer"] = func(_ http.ResponseWriter, r *http.Request) {
		answer, _ := io.ReadAll(r.Body)
		p.answers <- string(answer)
	}
	p.site = serve(t, content)
	root := filepath.Join(p.dir, "home", ".mozilla", "firefox")
	p.profile = filepath.Join(root, "daily")
	writeFile(t, filepath.Join(root, "profiles.ini"), "[Profile0]\nName=daily\nIsRelative=1\nPath=daily\n")
	diary := writeFile(t, filepath.Join(p.dir, "diary.html"), "<title>Dear diary</title>My secret")
	saveTabs(t, p.profile, []string{p.site.URL + "/inbox", p.site.URL + "/draft", "file://" + diary, "about:license"})
	nowhere, _ := strconv.Atoi(freePortNumber(t))
	var prefs strings.Builder
	for name, value := range map[string]any{
		"browser.startup.page": 3, "browser.sessionstore.restore_on_demand": onDemand,
		"browser.startup.homepage_override.mstone": "ignore",
		"browser.aboutwelcome.enabled":             false, "browser.preonboarding.enabled": false, "termsofuse.bypassNotification": true,
		"browser.shell.checkDefaultBrowser": false, "datareporting.policy.dataSubmissionEnabled": false,
		"browser.download.folderList": 2, "browser.download.dir": p.dir, "browser.download.alwaysOpenPanel": false,
		// Nothing leaves loopback.
		"network.proxy.type": 1, "network.proxy.socks": "127.0.0.1", "network.proxy.socks_port": nowhere, "network.proxy.failover_direct": false,
		"network.proxy.allow_bypass": false, "network.dns.disabled": true, "network.trr.mode": 5,
	} {
		fmt.Fprintf(&prefs, "user_pref(%q, %#v);\n", name, value)
	}
	writeFile(t, filepath.Join(p.profile, "user.js"), prefs.String())
	t.Cleanup(func() {
		for _, browser := range p.running("--remote-debugging-port") {
			_ = syscall.Kill(-browser.pid, syscall.SIGKILL)
		}
	})
	if said := runCommand(t, p.options("launch", "-P", "daily", "--port", p.port, display)...); !strings.Contains(said, "--attach 127.0.0.1:"+p.port) {
		t.Fatalf("launch said %s", said)
	}
	p.sees("document.visibilityState", "visible")
	return p
}

func (p *person) tell(order string) {
	p.t.Helper()
	select {
	case p.orders <- order:
	case <-time.After(time.Minute):
		p.t.Fatalf("the person's tab did not ask for %s", order)
	}
}

func (p *person) answer() string {
	p.t.Helper()
	select {
	case answer := <-p.answers:
		return answer
	case <-time.After(time.Minute):
		p.t.Fatal("the person's tab did not answer")
		return ""
	}
}

func (p *person) sees(expression, wanted string) {
	p.t.Helper()
	p.tell(expression)
	if got := p.answer(); got != wanted {
		p.t.Errorf("in the person's tab, %s is %s, want %s", expression, got, wanted)
	}
}

// tabAt waits for the tab whose URL ends so.
func (s *server) tabAt(end string) (found listedTab) {
	s.t.Helper()
	eventually(s.t, "a tab was at "+end, func() bool {
		tabs := s.listedTabs()
		i := slices.IndexFunc(tabs, func(tab listedTab) bool { return strings.HasSuffix(tab.URL, end) })
		if i >= 0 {
			found = tabs[i]
		}
		return i >= 0
	})
	return found
}

// The steps have one browser, and the last leaves it unusable.
func TestAttachToAPersonsBrowser(t *testing.T) {
	t.Parallel()
	content := pages{
		"/draft": `<title>Draft</title><textarea></textarea><script>onbeforeunload = e => e.preventDefault()</script>`,
		"/shop": `<title>Shop</title><input id=q onfocus="this.title = 'in'" onblur="this.title += ' out'"><input id=other><button id=go onclick="fetch('/missing').then(() => out.textContent = 'found ' + q.value)">Go</button><p id=out></p>
			<input type=file hidden id=file onchange="out.textContent = files[0].name + files[0].size"><button id=pick onclick="file.click()">Pick</button><a id=more href="?popup" target=_blank>More</a>`,
		"/report.csv": respond(200, "text/csv", "a,b", "Content-Disposition", "attachment"),
		"/locked":     respond(http.StatusUnauthorized, "text/html", "Who are you?", "WWW-Authenticate", `Basic realm="x"`),
	}
	var p *person
	content["/to-control"] = func(w http.ResponseWriter, r *http.Request) { redirect("http://127.0.0.1:"+p.port)(w, r) }
	p = newPerson(t, content, false)
	p.tell("[innerWidth, innerHeight]")
	size := p.answer()
	p.tell(`document.addEventListener("visibilitychange", () => window.wasHidden = true)`)
	p.answer()
	shop := p.site.URL + "/shop"
	reader := p.start("--attach", p.port, "--viewport", "500x400")
	writer := p.start("--attach=localhost:"+p.port, "--viewport", "500x400", writable, "--toolset", "full")

	t.Log("a read-only agent works in a tab of its own, and reads the person's")
	reader.ok("browser_open", args{"url": shop, "headless": true}).has("500x400")
	inbox, draft := reader.tabAt("/inbox").Tab, reader.tabAt("/draft").Tab
	p.sees("console.log('early'), fetch('/unwatched').then(r => r.status)", "404")
	reader.ok("browser_get_title", args{"tab": inbox})
	p.sees("fetch('/watched').then(r => r.status)", "404")
	reader.ok("devtools_network_all", args{"tab": inbox}).has("/watched").lacks("/unwatched")
	reader.ok("devtools_console", args{"tab": inbox}).has("early")
	reader.ok("browser_get_text", args{"tab": inbox}).has("Three unread")
	reader.ok("browser_screenshot", args{"tab": inbox})
	reader.fails("browser_screenshot", args{"tab": inbox, "selector": "h1"}).has("would scroll")
	reader.fails("browser_navigate", args{"tab": inbox, "url": shop}).has("person's own", "WEBDRIVER_READONLY=false")
	reader.fails("browser_open", args{"tab": inbox, "url": shop}).has("person's own")
	for _, tool := range []string{"browser_refresh", "browser_back", "browser_close", "browser_scroll"} {
		reader.fails(tool, args{"tab": inbox}).has("person's own")
	}
	reader.ok("browser_tabs", args{"select": inbox})
	reader.ok("browser_open", args{"url": shop + "?second"}).lacks("tab " + inbox + ",")

	t.Log("the policy binds what an agent opens and reads")
	reader.fails("browser_navigate", args{"url": "/to-control"}).has("controls the browser")
	reader.fails("browser_navigate", args{"url": "file://" + p.dir + "/diary.html"}).has("Refused")
	reader.call("browser_navigate", args{"url": p.site.URL + "/locked"}).has("--http-auth-file")
	for _, scheme := range []string{"file:", "about:"} {
		tab := writer.tabAt(scheme).Tab
		for _, tool := range []string{"browser_get_text", "browser_screenshot", "browser_get_url", "devtools_console", "browser_refresh"} {
			writer.fails(tool, args{"tab": tab}).has("URL policy").lacks("secret", "diary")
		}
		writer.ok("browser_status", args{"tab": tab}).lacks("diary")
	}
	writer.ok("browser_tabs", nil).lacks("diary", "?second")

	t.Log("actions work in the background, and the person's tab is as it was")
	writer.ok("browser_open", args{"url": shop})
	writer.fill("#q", "tea")
	writer.fill("#other", "cake")
	writer.expect("q.title", `"in out"`)
	writer.click("#go").has("found tea", "/missing 404")
	note := writeFile(t, filepath.Join(writer.dir, "note.txt"), "hello")
	writer.ok("browser_upload_file", args{"selector": "#file", "path": note}).has("note.txt5")
	writer.fails("browser_upload_file", args{"selector": "#pick", "path": note}).has("person's screen")
	writer.fails("browser_set_viewport", args{"tab": inbox, "width": 300, "height": 300}).has("never resized")
	writer.fails("browser_emulate", args{"tab": inbox, "offline": true}).has("never resized")
	writer.fails("browser_mock", args{"tab": inbox, "url": "/order", "abort": true}).has("never resized")
	writer.ok("browser_mock", args{"url": "/missing", "body": "mocked"})
	writer.expect("fetch('/missing').then(r => r.text())", `"mocked"`)
	p.sees("fetch('/missing').then(r => r.status)", "404")
	writer.ok("browser_arrange_tabs", args{"tabs": draft, "group": "Writing"}).has(`"group":"Writing"`)
	p.sees("[innerWidth, innerHeight]", size)
	p.sees("window.wasHidden", "undefined")
	writer.ok("devtools_layout", args{"widths": []int{320}})
	writer.fails("devtools_layout", args{"tab": inbox, "widths": []int{320}}).has("never resized")
	p.tell(`document.body.append(Object.assign(document.createElement("iframe"), {src: "/report.csv"}))`)
	p.answer()
	eventually(t, "the person's download was in their folder", func() bool {
		report, _ := os.ReadFile(filepath.Join(p.dir, "report.csv"))
		return string(report) == "a,b"
	})

	t.Log("saved logins neither take nor replace the person's other ones")
	writer.ok("browser_set_cookie", args{"name": "bank", "value": "1", "domain": "bank.localhost"})
	writer.script("document.cookie = 'shop=1'; localStorage.cart = 1")
	writer.ok("browser_save_state", args{"name": "shop"}).has("1 cookie and", "1 origin", "all sites but 127.0.0.1")
	writer.fails("browser_load_state", args{"name": "shop"}).has("Open a session")

	t.Log("the person's dialog is theirs to answer")
	p.tell(`confirm("Send it?")`)
	eventually(t, "the dialog was listed", func() bool { return reader.tabAt("/inbox").Dialog != "" })
	reader.ok("browser_get_title", args{"tab": inbox})
	writer.ok("browser_accept_dialog", args{"tab": inbox})
	if answer := p.answer(); answer != "true" {
		t.Errorf("the dialog gave %s", answer)
	}

	t.Log("an agent's pop-up is its own, and the policy binds it")
	writer.click("#more")
	popup := writer.tabAt("?popup")
	writer.fails("browser_navigate", args{"tab": popup.Tab, "url": "/to-control"}).has("controls the browser")
	reader.fails("browser_get_text", args{"tab": popup.Tab}).has("There is no tab")
	writer.ok("browser_close", args{"tab": popup.Tab})

	t.Log("a stuck tab keeps no other from opening")
	writer.ok("browser_open", args{"url": p.site.otherSite() + "/shop?stuck", "new_tab": true})
	writer.fails("browser_execute_js", args{"script": "for (;;);"}).has("stuck")
	writer.ok("browser_open", args{"url": shop + "?writer", "new_tab": true})

	t.Log("a bare close detaches, and leaves neither a session nor a stuck tab")
	writer.ok("browser_set_viewport", args{"width": 3000, "height": 2000})
	writer.ok("browser_emulate", args{"offline": true})
	writer.ok("browser_open", args{"url": shop + "?session", "session": "guest"})
	writer.ok("browser_close", nil).has("Detached")
	reader.ok("browser_tabs", nil).has("?writer").lacks("?session", "?stuck")
	writer.ok("browser_open", nil)
	writer.ok("browser_refresh", args{"tab": writer.tabAt("?writer").Tab})
	reader.ok("browser_close", nil).has("Detached")
	_, _ = reader.close(), writer.close()
	eventually(t, "the daemon had gone", func() bool { return len(p.running(" daemon ")) == 0 })

	t.Log("a killed server locks no one out")
	if _, err := os.Stat(filepath.Join(p.profile, "WebDriverBiDiServer.json")); err != nil || len(p.running("--remote-debugging-port")) == 0 {
		t.Fatalf("a bare --attach would not find this test's browser: %v", err)
	}
	killed := p.start("--attach")
	if left := killed.tabAt("?writer"); !left.Persons {
		t.Errorf("the tab that was left is %+v", left)
	}
	killed.ok("browser_tabs", nil).lacks("?session")
	_ = killed.cmd.Process.Kill()
	s := p.start("WEBDRIVER_ATTACH="+p.port, writable)
	s.ok("browser_get_text", args{"tab": s.tabAt("/inbox").Tab}).has("Three unread")

	t.Log("write mode moves and closes the person's tabs, but not over unsaved work")
	left := s.tabAt("?writer").Tab
	s.ok("browser_navigate", args{"tab": left, "url": shop + "?moved"})
	s.ok("browser_close", args{"tab": left}).has("Closed tab")
	s.ok("browser_close", args{"tab": s.tabAt("file:").Tab}).has("Closed tab")
	draft = s.tabAt("/draft").Tab
	s.ok("browser_click", args{"tab": draft, "selector": "textarea"})
	s.fails("browser_close", args{"tab": draft}).has("unsaved work")
	s.ok("browser_dismiss_dialog", args{"tab": draft})
	s.ok("browser_get_title", args{"tab": draft}).has("Draft")

	t.Log("a daemon that hangs or is killed holds up none of the person's requests")
	s.ok("browser_open", args{"url": shop})
	s.ok("browser_execute_js", args{"tab": draft, "script": "fetch('/locked?draft').finally(() => navigator.sendBeacon('/unasked'))"})
	eventually(t, "the site had asked for a password", func() bool { return len(p.site.requests("GET /locked?draft")) > 0 })
	p.signalDaemon(syscall.SIGSTOP)
	p.sees("fetch('/shop').then(r => r.status)", "200")
	p.signalDaemon(syscall.SIGKILL)
	p.sees("fetch('/shop').then(r => r.status)", "200")
	s.fails("browser_tabs", nil).has("Firefox must restart")
	s.fails("browser_tabs", nil).has("Firefox must restart")
	if len(p.site.requests("POST /unasked")) > 0 {
		t.Error("HTTP authentication in the person's tab was not left to them")
	}
	if containers, _ := os.ReadFile(filepath.Join(p.profile, "containers.json")); strings.Contains(string(containers), "remote") {
		t.Errorf("a session's container is left: %s", containers)
	}
}

func TestArrangeAPersonsUnloadedTabs(t *testing.T) {
	t.Parallel()
	p := newPerson(t, pages{"/later": "Later"}, true)
	s := p.start("--attach", p.port, writable, "--toolset", "full", "--allow-history")
	draft := s.ok("browser_arrange_tabs", nil).has("2001-09-09", `"url":"file:"`).lacks("diary", "/inbox").match(`"(u\d+)","url":"[^"]*/draft"`)
	inbox := s.tabAt("/inbox").Tab
	s.arranged(args{"tabs": inbox + "," + draft, "group": "Mail", "color": "red"},
		tabPlace{Tab: inbox, Group: "Mail", Color: "red"}, tabPlace{Tab: draft, Index: 1, Group: "Mail", Color: "red"})
	s.fails("browser_arrange_tabs", args{"tabs": "u999", "index": 0}).has("no unloaded tab u999")
	if loaded := p.site.requests("GET /draft"); len(loaded) > 0 {
		t.Error("arranging loaded the tab")
	}

	t.Log("reaching a site's storage leaves nothing in the history")
	s.ok("browser_open", args{"session": "guest"})
	s.ok("browser_load_state", args{"name": s.stateFile(`{"origins": [` + storedIn("http://127.0.0.1:25") + "," + storedIn(p.site.URL) + `]}`)}).has("1 origin", "does not open")
	s.ok("browser_navigate", args{"url": p.site.URL + "/later"})
	eventually(t, "the history had the later page", func() bool { return strings.Contains(s.ok("browser_history", nil).text, "/later") })
	s.ok("browser_history", nil).lacks("webdriver-storage")
}

func TestAttachWithNoBrowser(t *testing.T) {
	t.Parallel()
	newSharedHome(t).start("--attach", freePortNumber(t)).fails("browser_open", nil).has("no Firefox to attach to", "mcp-server-webdriver launch")
}
