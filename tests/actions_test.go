//go:build integration

package tests

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestStaleRefsAreErrors(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div id=box><button>Inner</button></div><button onclick="box.innerHTML = '<button>Inner</button>'">Swap</button>`)
	before := s.snapshot()
	inner, swap := before.ref(`"Inner"`), before.ref(`"Swap"`)
	s.click(swap).has(`+ button "Inner"`)
	s.fails("browser_click", args{"selector": inner}).has("stale")
	s.click(swap)
	s.ok("browser_refresh", nil)
	s.snapshot().lacks(inner+"\n", swap+"\n")
	s.fails("browser_click", args{"selector": swap}).has("stale")
}

func TestClickGetsClearOfBannersOrNamesThem(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<body onclick="out.textContent = 'hit ' + event.target.id + ' ' + event.isTrusted"><p id=out></p><div style="height:600px"></div>
		<button id=under>Under</button><div style="height:3000px"></div><button id=far>Far</button><div style="height:1000px"></div>
		<button id=buried style="position:fixed;bottom:10px">Buried</button>
		<div id=banner style="position:fixed;inset:45% 0 0;background:gray"><p>We use cookies</div>`)
	s.click("#under").has("+ hit under true")
	s.click("#far").has("+ hit far true")
	s.fails("browser_click", args{"selector": "#buried"}).has("is covered", `div#banner "We use cookies" @e`)
	s.expect("out.textContent", `"hit far true"`)
}

func TestClickNamesWhatStopsIt(t *testing.T) {
	t.Parallel()
	for selector, cause := range map[string]string{
		"#dead": "pointer-events: none", "#off": "is disabled", "#unseen": "is not visible", "#inert": "is inert", "#absent": "Element not found",
	} {
		t.Run(selector, func(t *testing.T) {
			t.Parallel()
			s := browsePage(t, `<div id=parent onclick="document.title = 'clicked'"><button id=dead style="pointer-events:none">Dead</button>
				<button id=off disabled>Off</button><button id=unseen hidden>Unseen</button><p inert><button id=inert>Inert</button></div>`)
			s.fails("browser_click", args{"selector": selector}).has(cause).lacks("#parent")
			s.expect("document.title", `""`)
		})
	}
}

func TestClickWaitsForItsElement(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<body onclick="out.textContent = 'hit ' + event.target.id"><p id=out></p><script>
		function later() {
			setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<button id=late disabled>Late</button>'), 200);
			setTimeout(() => { late.disabled = false; late.animate({translate: ['600px', '0']}, 300) }, 400);
		}</script>`)
	s.ok("browser_execute_js", args{"script": "later()"})
	s.click("#late").has("+ hit late")
}

func TestAPressThatLandsElsewhereDoesNothing(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button onpointerover="trap.hidden = false" onclick="document.title = 'button'">Go</button>
		<div id=trap hidden style="position:fixed;inset:0" onclick="document.title = 'trap'">Trap</div>`)
	s.fails("browser_click", args{"selector": "button"}).has("div#trap")
	s.expect("document.title", `""`)
}

func TestClickKindsAndChords(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<body style="margin:0"><div id=pad style="height:100px">Pad</div><input value="some text"><script>let seen = [];
		for (const type of ['dblclick', 'contextmenu', 'auxclick']) pad.addEventListener(type, e => { e.preventDefault(); seen.push(type + e.button) });
		pad.onclick = e => e.shiftKey && e.ctrlKey && seen.push('held ' + e.clientX + ',' + e.clientY)</script>`)
	s.ok("browser_click", args{"selector": "#pad", "count": 2})
	s.ok("browser_click", args{"selector": "#pad", "button": "middle"})
	s.ok("browser_click", args{"selector": "#pad", "modifiers": `["shift","ctrl"]`, "x": 7, "y": 9})
	s.ok("browser_click", args{"modifiers": []string{"Shift", "ctrl"}, "x": 30, "y": 40}).has("div#pad")
	s.expect("seen", `["dblclick0","auxclick1","held 7,9","held 30,40"]`)
	s.ok("browser_click", args{"selector": "#pad", "button": "RIGHT"})
	s.expect("seen.includes('contextmenu2')", "true")

	s.ok("browser_press_key", args{"key": "Ctrl+A", "selector": "input"})
	for _, key := range []string{"é", "+", "shift+b", "space"} {
		s.ok("browser_press_key", args{"key": key})
	}
	s.expect("document.querySelector('input').value", `"é+B "`)
	s.fails("browser_press_key", args{"key": "banana"}).has("pageup", "arrowleft")
	s.fails("browser_press_key", args{"key": "a", "selector": "#pad"}).has("keyboard focus")
}

func TestFillRefusesWhatWouldNotHold(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input id=ro readonly value=fixed><input id=off disabled><input id=short maxlength=3 value=ab><input id=n type=number>
		<input id=day type=date><input id=digits oninput="value = value.replace(/\D/g, '')"><input id=late oninput="setTimeout(() => value = 'mine')">
		<input id=stuck type=checkbox onclick="return false"><input id=r type=radio checked><select><option>Red<option disabled>Teal<option>Blue</select><p>Text`)
	for _, c := range [][3]string{
		{"#ro", "x", `value="fixed"`}, {"#off", "x", "disabled"}, {"#short", "abcdef", `value="ab"`}, {"#n", "many", "only a number"},
		{"#day", "1/2/2027", "2027-01-31"}, {"#digits", "a1b2", `value="12"`}, {"#late", "x", `value="mine"`}, {"#stuck", "true", "stayed unchecked"},
		{"#stuck", "maybe", `"true" or "false"`}, {"#r", "false", "radio"}, {"select", "Green", "\"Red\"\n\"Blue\""}, {"select", "Teal", "disabled"},
		{"p", "x", "is not a field"}, {"#n", "1\n2", "number"},
	} {
		s.fails("browser_fill", args{"selector": c[0], "value": c[1]}).has(c[2])
	}
	s.expect("short.value", `"ab"`)
}

func TestFillTakesEveryNativeKind(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<form onsubmit="document.title = 'submitted'; return false"><input name=text value=old onkeydown="keys += event.isTrusted"><input name=emptied value=old>
		<textarea name=long>old</textarea><input name=day type=date><input name=at type=time><input name=level type=range max=10>
		<input name=ink type=color><input name=count type=number><input name=box type=checkbox><input name=pick type=radio value=a><input name=pick type=radio value=b>
		<select name=many multiple><option>x<option>y<option>z</select>
		<input name=phone oninput="value = value.replace(/\D/g, '').replace(/(\d{3})(\d)/, '$1-$2')"></form><script>var keys = 0</script>`)
	long := strings.Repeat("Zoë 👩‍👩‍👧 \ue006 line\tone\n", 200) + "end"
	var fields []args
	for _, f := range [][2]string{
		{"text", "Zoë"}, {"emptied", ""}, {"long", long}, {"day", "2027-03-04"}, {"at", "09:30"}, {"level", "7"}, {"ink", "#00FF00"},
		{"count", "12.5"}, {"box", "true"}, {"pick][value=b", "true"}, {"many", "x, z"}, {"phone", "5551234"},
	} {
		fields = append(fields, args{"selector": "[name=" + f[0] + "]", "value": f[1]})
	}
	s.ok("browser_fill_form", args{"fields": fields}).has(`now holds "555-1234"`)
	s.expect("[...new FormData(document.forms[0])].map(([, v]) => v.length > 99 ? v.split('\\n').length : v).join()",
		`"Zoë,,201,2027-03-04,09:30,7,#00ff00,12.5,on,b,x,z,555-1234"`)
	s.expect("[keys, document.title]", `[3,""]`)
}

func TestFillReachesAnEditorThatOnlyHearsBeforeinput(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div id=ed contenteditable style="white-space:pre-wrap"></div><script>var model = '';
		ed.addEventListener('beforeinput', e => {
			e.preventDefault();
			model = e.inputType.startsWith('delete') ? '' : model + (e.data ?? '\n');
			ed.textContent = model; getSelection().selectAllChildren(ed); getSelection().collapseToEnd();
		})</script>`)
	s.fill("#ed", "Hello there")
	s.expect("model", `"Hello there"`)
	s.fill("#ed", strings.Repeat("long ", 40)+"\nnext")
	s.expect("model", `"`+strings.Repeat("long ", 40)+`\nnext"`)
}

func TestFillFormSubmitsOnlyIfAllHeld(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/": `<form onsubmit="event.preventDefault(); fetch('/order', {method: 'POST', body: new URLSearchParams(new FormData(this))})
				.then(r => r.text()).then(id => fetch('/receipt')).then(r => r.text()).then(text => out.textContent = text)">
			<input name=a aria-label=A><input name=b aria-label=B maxlength=2 oninput="if (value == 'zz') form.a.value = ''"><button>Send</button></form><p id=out role=status>`,
		"/order":   after(150*time.Millisecond, respond(200, "text/plain", "7")),
		"/receipt": after(100*time.Millisecond, respond(200, "text/plain", "Order 7 confirmed")),
	})
	s := browse(t, site.URL)
	form := func(b string) args {
		return args{"fields": []args{{"selector": "label=A", "value": "one"}, {"selector": "label=B", "value": b}}, "submit": "text=Send"}
	}
	s.fails("browser_fill_form", form("too long")).has("nothing was submitted", `ok textbox "A"`, "label=B failed", "maxlength")
	s.fails("browser_fill_form", form("zz")).has("label=A failed")
	s.ok("browser_fill_form", form("ok")).has("+ status: Order 7 confirmed")
	if sent := site.requests("POST"); len(sent) != 1 || sent[0] != "POST /order a=one&b=ok" {
		t.Errorf("the site received %q", sent)
	}
}

func TestActionTellsWhatWentWrong(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/": `<button id=order onclick="order()">Order</button><button id=idle>Idle</button><p role=status id=out></p><script src=/cart.js></script>`,
		"/cart.js": `async function order() { await fetch('/api/orders', {method: 'POST'}); out.textContent = 'Something went wrong';
			undefined.price }`,
		"/api/orders": respond(500, "application/json", `{"error":"no such column"}`),
	}).URL)
	s.click("#order").has(`button "Order" @e`, "+ status: Something went wrong", "POST /api/orders 500", "no such column", "TypeError", "cart.js:2")
	s.click("#idle").lacks("500", "TypeError", "+ ")

	s.ok("browser_execute_js", args{"script": "setTimeout(() => { out.textContent = 'Later'; throw new Error('afterwards') }, 200)"})
	eventually(t, "the timer has run", func() bool { return strings.Contains(s.ok("browser_get_text", nil).text, "Later") })
	s.click("#idle").has("afterwards", "+ status: Later")
}

func TestNavigationsSayWhatTheServerAnswered(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/":      `<a href=/file>Save</a> <a href=/empty>Ping</a> <button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click()">Export</button>`,
		"/down":  respond(503, "text/html", "Back soon"),
		"/blank": respond(500, "text/html", ""),
		"/empty": respond(204, "text/plain", ""),
		"/file":  respond(200, "text/csv", "a,b", "Content-Disposition", `attachment; filename="../../report.csv"`),
		"/old":   redirect("/"),
	})
	s := browse(t, site.URL)
	for _, r := range []reply{s.click("text=Save"), s.ok("browser_navigate", args{"url": "/file"})} {
		if path := r.match(`downloaded: (.*)`); !strings.HasPrefix(path, s.output+"/") || readFile(t, path) != "a,b" {
			t.Errorf("downloaded to %s", path)
		}
	}
	if path := s.click("text=Export").match(`downloaded: (.*)`); readFile(t, path) != "made" {
		t.Errorf("downloaded to %s", path)
	}
	s.click("text=Ping").has("HTTP 204", "stayed")
	s.ok("browser_navigate", args{"url": "/empty"}).has("HTTP 204")
	s.ok("browser_navigate", args{"url": "/down"}).has("HTTP 503")
	s.ok("browser_navigate", args{"url": "/blank"}).has("HTTP 500")
	s.ok("browser_navigate", args{"url": strings.TrimPrefix(site.URL, "http://") + "/old"}).has("Navigated to: "+site.URL+"/old", site.URL+"/ 200")
	for range 4 { // Firefox is apt to report success for a failure that follows another
		s.fails("browser_navigate", args{"url": closedPort(t)}).has("connection refused")
	}
}

func TestHistory(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/a": "<title>A</title>Page A", "/b": `<title>B</title><button onclick="history.pushState(0, '', '/b/2'); out.textContent = 'Step 2'">Next</button>
		<p id=out>Step 1</p><script>onpopstate = () => out.textContent = 'Step 1'</script>`})
	s := browse(t, site.URL+"/a")
	s.fails("browser_forward", nil).has("no later page")
	s.ok("browser_navigate", args{"url": "/b"})
	s.click("button").has(site.URL+"/b/2", "+ Step 2")
	s.ok("browser_back", nil).has(site.URL+`/b "B"`, "+ Step 1")
	s.ok("browser_back", nil).has(site.URL+"/a", `"A"`).lacks("pending")
	s.snapshot().has("Page A")
	s.ok("browser_forward", nil).has(`"B"`)
	s.ok("browser_navigate", args{"url": "#end"}).has("/b#end")
	s.ok("browser_refresh", nil).has("/b#end 200")
}

func TestPopupsAreAnnounced(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/":      `<a href=/help target=_blank>Help</a><button onclick="open('/allow', 'w', 'width=400,height=300')">Sign in</button><p id=out>`,
		"/help":  "<title>Help</title>Help text",
		"/allow": `<button onclick="opener.out.textContent = 'Signed in'; window.close()">Allow</button>`,
	})
	s := browse(t, site.URL)
	help := s.click("text=Help").match(`opened tab (t\d+) ` + site.URL + "/help")
	s.ok("browser_wait", args{"tab": help, "condition": "text:Help text"})
	s.ok("browser_get_url", nil).lacks("/help")
	s.ok("browser_close", args{"tab": help})

	popup := s.click("text=Sign in").match(`opened tab (t\d+)`)
	s.ok("browser_tabs", args{"select": popup}).has(`"tab":"` + popup + `","selected":true`)
	s.click("text=Allow").has("closed itself", "is selected now")
	s.snapshot().has("Signed in")
}

func TestTabsWorkSideBySide(t *testing.T) {
	t.Parallel()
	arrived, release := make(chan struct{}), make(chan struct{})
	site := serve(t, pages{"/": "<button>Here</button>", "/held": func(w http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-release
		respond(200, "text/html", "At last")(w, r)
	}})
	s := browse(t, site.URL)
	first := decoded[args](s.ok("browser_status", nil))["tab"]
	ref := s.snapshot().ref("Here")
	second := s.ok("browser_open", args{"url": site.URL, "new_tab": true}).match(`tab (t\d+)`)
	defer s.ok("browser_close", args{"tab": second})
	s.fails("browser_click", args{"selector": ref}).has("is in tab")

	done := make(chan reply)
	go func() { done <- s.call("browser_navigate", args{"url": "/held"}) }()
	<-arrived
	s.ok("browser_click", args{"selector": ref, "tab": first})
	close(release)
	(<-done).has("/held 200")
	s.fails("browser_snapshot", args{"tab": "t999"}).has("The tabs are")
}

func TestWaitConditions(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{"/slow": after(300*time.Millisecond, respond(200, "text/plain", "Loaded")), "/": `<p id=spin>Wait</p><p id=fade>Bye</p><button disabled>Go</button><p id=out></p><script>
		function begin() { setTimeout(() => {
			spin.remove(); fade.hidden = true; document.querySelector('button').disabled = false; history.pushState(0, '', '/done');
			fetch('/slow').then(r => r.text()).then(text => out.textContent = text);
		}, 200) }</script>`}).URL)
	waits := [][2]string{{"#spin", "gone"}, {"#fade", "hidden"}, {"button", "Clickable"}, {"", "url:/done"}, {"#out", "text:Loaded"}, {"#out", "visible"}}
	for _, w := range waits {
		s.fails("browser_wait", args{"selector": w[0], "condition": w[1], "timeout": 0.05}).match(`^Timeout after 0.05s`)
	}
	s.ok("browser_execute_js", args{"script": "begin()"})
	for _, w := range append(waits, [2]string{"", "idle"}, [2]string{"#fade", "present"}) {
		s.ok("browser_wait", args{"selector": w[0], "condition": w[1]})
	}
	s.fails("browser_wait", args{"selector": "#out", "condition": "text:loaded", "timeout": 0.05}).has(`its text is "Loaded"`)
	s.fails("browser_wait", args{"selector": "p", "condition": "shiny"}).has("Unknown condition", "clickable")
	s.fails("browser_wait", nil).has("needs a selector")
}

func TestBatchStopsAtTheFirstFailure(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input readonly><button onclick="textContent++">0</button>`)
	click := args{"tool": "browser_click", "arguments": args{"selector": "button"}}
	s.ok("browser_batch", args{"steps": []args{click, click, {"tool": "browser_snapshot"}}}).has("All 3 steps", `button "2"`)
	refused := args{"tool": "browser_fill", "arguments": `{"selector": "input", "value": "x"}`}
	s.fails("browser_batch", args{"steps": []args{click, refused, click}}).has("Step 2 of 3 failed", "readonly")
	s.fails("browser_batch", args{"steps": []args{click, {"tool": "browser_batch"}}}).has("Nothing was done")
	s.snapshot().has(`button "3"`)
}

func TestDragAndDrop(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>
		<p id=bin ondragover="return false" ondrop="textContent = 'Got ' + event.dataTransfer.getData('text'); return false">Bin</p><p id=wall>Wall</p>
		<p id=knob onpointerdown="held = true">Knob</p><p id=slot onpointerup="if (window.held) textContent = 'Knob landed'">Slot</p>`)
	s.ok("browser_drag", args{"selector": s.snapshot().ref(`draggable "Card"`), "to": "#bin"}).has("+ Got card")
	s.fails("browser_drag", args{"selector": "text=\"Card\"", "to": "#wall"}).has("does not accept")
	s.ok("browser_drag", args{"selector": "#knob", "to": "#slot"}).has("+ Knob landed")
}

func TestUploadThroughAButton(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button id=pick onclick="Object.assign(document.createElement('input'), {type: 'file',
		onchange() { out.textContent = 'Got ' + this.files[0].name }}).click()">Attach</button><button id=other>Other</button><p id=out>`)
	file := s.scratchFile("cv.txt", "text")
	s.ok("browser_upload_file", args{"selector": "#pick", "path": file}).has("+ Got cv.txt")
	s.fails("browser_upload_file", args{"selector": "#other", "path": file}).has("no file picker")
}

func TestExecuteJS(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{"/": respond(200, "text/html", "<p id=a>x", "Content-Security-Policy", "default-src 'none'")}).URL)
	s.expect("", "null")
	s.expect("new Promise(done => setTimeout(done, 10, {n: 1n, at: new Date(0), set: new Set([1])})) // a comment", `{"n":"1","at":"1970-01-01T00:00:00.000Z","set":[1]}`)
	s.expect("(o => (o.self = o, o))({p: document.querySelectorAll('p')})", `{"p":["<p id=\"a\">"],"self":"[circular]"}`)
	s.fails("browser_execute_js", args{"script": "throw new RangeError('too far')"}).has("RangeError: too far")
	s.fails("browser_execute_js", args{"script": "return )"}).has("SyntaxError")
	s.fails("browser_execute_js", args{"script": "return confirm('Sure?')"}).has("dialog is open", "Sure?")
}
