//go:build integration

package tests

import (
	"bytes"
	"go/format"
	"slices"
	"strings"
	"testing"
)

func startRecording(t *testing.T, url string, options ...string) *server {
	s := start(t, append(options, writable, "--toolset", "full")...)
	s.ok("browser_open", args{"url": url})
	return s
}

// exportedTest saves the test, and checks that it is the one that a reply shows, as gofmt would write it.
func (s *server) exportedTest() (source []byte, shown reply) {
	s.t.Helper()
	s.ok("devtools_export_test", args{"save_path": "recorded_test.go"})
	source = []byte(s.outputFile("recorded_test.go"))
	if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
		s.t.Fatalf("not as gofmt would write it (%v):\n%s", err, source)
	}
	if shown = s.ok("devtools_export_test", nil); shown.content() != string(source) {
		s.t.Errorf("the reply is not the file:\n%s", shown.text)
	}
	s.t.Log(shown.text)
	return source, shown
}

func TestExportedLoginPassesElsewhere(t *testing.T) {
	t.Parallel()
	s := startRecording(t, loginSite(t).URL+"/login")
	page := s.snapshot()
	s.ok("browser_fill_form", args{"submit": page.ref(`button "Log in"`), "fields": []args{
		{"selector": page.ref(`textbox "User"`), "value": "alice"},
		{"selector": page.ref(`textbox "Password"`), "value": "correct horse"},
	}})
	source, shown := s.exportedTest()
	shown.has("Fill(`label=\"User\"`, \"alice\")", "Click(`role=button[name=\"Log in\"]`)", `ExpectURL("/account")`).lacks("correct horse", "@e")

	run, otherSite := compileElsewhere(t, source), "BASE_URL="+loginSite(t).URL
	if output, passed := run(otherSite, "TEST_SECRET_PASSWORD=correct horse"); !passed {
		t.Error(output)
	}
	if output, passed := run(otherSite); passed || !strings.Contains(output, "TEST_SECRET_PASSWORD") {
		t.Errorf("without its secret:\n%s", output)
	}
}

// Each effect is sent to the site, so that the replay can be compared with the original.
const exportWorkbench = `<script>const tell = (what) => fetch("/told", {method: "POST", body: what})</script>
	<label>Note <input onchange="tell('note ' + value)" onkeydown="event.key == 'Escape' && tell('escape')"></label>
	<label>Size <select onchange="tell('size ' + value)"><option>S<option>L</select></label>
	<label>Gift <input type=checkbox onchange="tell('gift ' + checked)"></label>
	<label>Code <input maxlength=2></label>
	<label>Letter <input type=file onchange="files[0].text().then(tell)"></label>
	<table><tr><td>One<td><button onclick="tell('edit 1')">Edit</button><tr><td>Two<td><button onclick="tell('edit 2'); this.remove()">Edit</button></table>
	<button onclick="tell('odd')">"); panic(&#96;%d&#96;) // \ &#x202e;</button>
	<button ondblclick="tell('double ' + event.shiftKey)" onmouseenter="this.onmouseenter = null; tell('hover')">Twice</button>
	<button onclick="tell('name ' + prompt('Name?'))">Ask</button><button onclick="tell('sure ' + confirm('Sure?'))">Check</button>
	<button onclick="setTimeout(() => late.textContent = 'Arrived', 300)">Later</button><p id=late></p>
	<p id=card draggable=true>Card</p><p id=bin ondragover="event.preventDefault()" ondrop="tell('dropped')">Bin</p>
	<iframe title=Inner srcdoc="<button onclick='parent.postMessage(1)'>Edit</button>"></iframe><script>onmessage = () => tell('framed')</script>
	<a href=/popup target=_blank>Help</a>`

func TestExportReplaysEveryKindOfAction(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/": exportWorkbench, "/told": "ok",
		"/popup": `<button onclick="fetch('/told', {method: 'POST', body: 'popup ' + document.cookie + ' ' + innerWidth})">Done</button>`,
	})
	s := startRecording(t, site.URL)
	letter := s.scratchFile("letter.txt", "the letter")
	page := s.snapshot()
	s.fails("browser_fill_form", args{"submit": "#never", "fields": []args{
		{"selector": page.ref(`"Note"`), "value": "a \"b\" `c` %s"}, {"selector": page.ref(`"Code"`), "value": "too long"}, {"selector": page.ref(`"Gift"`), "value": "true"},
	}})
	s.ok("browser_batch", args{"steps": []args{
		{"tool": "browser_select", "arguments": args{"selector": page.ref(`"Size"`), "value": "L"}},
		{"tool": "browser_press_key", "arguments": args{"selector": page.ref(`"Note"`), "key": "escape"}},
	}})
	s.ok("browser_upload_file", args{"selector": page.ref(`"Letter"`), "path": letter})
	s.click(page.ref("Two"))
	s.click(page.ref("panic"))
	s.ok("browser_hover", args{"selector": page.ref(`"Twice"`)})
	s.ok("browser_click", args{"selector": page.ref(`"Twice"`), "count": 2, "modifiers": []string{"shift"}})
	s.click("text=Ask")
	s.ok("browser_accept_dialog", args{"text": "Ada"})
	s.click("text=Check")
	s.ok("browser_dismiss_dialog", nil)
	s.click("text=Later")
	s.ok("browser_wait", args{"selector": "#late", "condition": "text:Arrived", "timeout": 20})
	s.ok("browser_drag", args{"selector": "#card", "to": "#bin"})
	s.click(page.match(`(?s)Inner.*?button "Edit" (@e\d+)`))
	s.ok("browser_switch_frame", args{"selector": "iframe"})
	s.click("button")
	s.ok("browser_switch_frame", nil)
	s.ok("browser_set_storage", args{"storage": "session", "key": "kept", "value": "1"})
	s.ok("browser_set_storage", args{"storage": "session", "key": "removed", "value": "2"})
	s.ok("browser_clear_storage", args{"storage": "session", "key": "removed"})
	s.script("await tell(JSON.stringify(sessionStorage));\nreturn `ok`")
	s.ok("browser_scroll", args{"y": 20, "by": true})
	s.ok("browser_set_cookie", args{"name": "plan", "value": "gold"})
	popup := s.click(page.ref(`"Help"`)).match(`tab=(t\d+)`)
	s.ok("browser_wait", args{"tab": popup, "selector": "button", "condition": "clickable"})
	s.ok("browser_set_viewport", args{"tab": popup, "width": 500, "height": 400})
	s.ok("browser_click", args{"tab": popup, "selector": "button"})
	s.ok("browser_close", args{"tab": popup})
	s.ok("browser_open", args{"url": site.URL + "/popup", "new_tab": true})
	s.ok("browser_refresh", nil)
	s.click("button")
	s.ok("browser_open", args{"url": site.URL + "/popup", "session": "guest", "width": 600, "height": 400})
	s.click("button")

	original := site.requests("POST /told")
	source, shown := s.exportedTest()
	shown.lacks("Not exported", "too long", "#never", "@e", "gold", "\u202e")
	if output, passed := compileElsewhere(t, source)("TEST_SECRET_COOKIE_PLAN=gold"); !passed {
		t.Fatal(output)
	}
	replayed := site.requests("POST /told")[len(original):]
	// One action can make two requests, which arrive in either order.
	slices.Sort(original)
	slices.Sort(replayed)
	if len(original) != 18 || !slices.Equal(replayed, original) {
		t.Errorf("the agent caused\n%s\nand the test\n%s", strings.Join(original, "\n"), strings.Join(replayed, "\n"))
	}
}

func TestExportKeepsSecretsOutAndNamesOmissions(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<input id=short type=password><input id=keys type=password><label>API key <input></label>
		<button onclick="prompt('Enter your PIN:')">Ask</button>
		<button id=more onclick="setTimeout(() => this.outerHTML = '<input id=late type=password>', 300)">More</button>
		<p><template shadowrootmode=open><button>Twin</button></template></p><p><template shadowrootmode=open><button>Twin</button></template></p>`})
	s := startRecording(t, site.URL+"/?page=2&access_token=t0ken-in-the-url&tab=x", "--reveal-secrets")
	s.fill("#short", "zq7")
	s.ok("browser_press_key", args{"selector": "#keys", "key": "§"})
	s.ok("browser_press_key", args{"key": "¤"})
	s.fill("label=API key", "plain words here")
	s.click("text=Ask")
	s.ok("browser_accept_dialog", args{"text": "9183"})
	s.click("#more")
	s.fill("#late", "late-s3cret")
	s.script(`return document.querySelector("#late").value === "late-s3cret"`)
	s.click(s.snapshot().ref(`"Twin"`))
	s.ok("browser_emulate", args{"locale": "de-DE"})

	const omission = "Not exported: browser_click, because no selector tells its element from another."
	_, shown := s.exportedTest()
	shown.lacks("t0ken", "zq7", "§", "¤", "plain words", "9183", "s3cret").
		has(`"/?page=2&access_token=" + browsertest.Secret(t, "TEST_SECRET_ACCESS_TOKEN") + "&tab=x"`, "\n"+omission, "// "+omission, "// Not exported: browser_emulate")

	s.fails("devtools_export_test", args{"save_path": "test.go"}).has("_test.go")
	s.fails("devtools_export_test", args{"save_path": "../outside_test.go", "clear": true}).has("Refused")
	s.ok("devtools_export_test", args{"clear": true}).has("#short")
	s.fails("devtools_export_test", nil).has("nothing to export")
	s.ok("browser_hover", args{"selector": "#keys"})
	s.ok("devtools_export_test", nil).has("page.Navigate(site", `page.Hover("#keys")`).lacks("#short", "t0ken")
}

func TestExportSaysWhenTheRecordingIsFull(t *testing.T) {
	t.Parallel()
	s := startRecording(t, serve(t, pages{"/": "<button>Go</button>"}).URL)
	for range 4 {
		s.script("//" + strings.Repeat(" ", 1<<20-2))
	}
	s.click("button")
	s.ok("devtools_export_test", args{"save_path": "long_test.go"}).has("Not exported: the last 1 calls")
}
