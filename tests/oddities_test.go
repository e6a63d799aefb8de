//go:build integration

package tests

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestDialogsInARowAndInAPopup(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button id=twice onclick="alert('first'); alert('second'); this.textContent = 'Both'">Twice</button>
		<button id=popup onclick="const w = window.open(''); w.alert('over there'); w.close(); this.textContent = 'After'">Pop up</button>`)
	s.click("#twice").has("first")
	s.ok("browser_accept_dialog", nil).has(`dialog: alert "second"`)
	s.ok("browser_accept_dialog", nil).has("Both")
	s.click("#popup").has("A dialog is open", "over there")
	s.fails("browser_click", args{"selector": "#twice"}).has("over there")
	s.ok("browser_accept_dialog", nil).has("After")
}

func TestFirefoxsOwnDialogsNeverOpen(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/": `<button id=print onclick="print(); this.textContent = 'Printed'">Print</button><a href="mailto:a@example.test">Mail</a>
			<form method=post action=/order onsubmit="return confirm('Sure?')"><button id=order>Order</button></form>`,
		"/order": `<button onclick="location.reload()">Send again</button>`,
	})
	s := browse(t, site.URL)
	s.click("#print").has("Printed")
	s.click("a")
	s.click("#order").has("Sure?")
	s.ok("browser_accept_dialog", nil).has("/order 200")
	s.fails("browser_refresh", nil).has("send again")
	if posts := site.requests("POST"); len(posts) != 1 {
		t.Errorf("the form was sent as %q", posts)
	}
	s.click("button").has("/order 200")
	s.ok("browser_navigate", args{"url": "/order"})
	s.ok("browser_refresh", nil)
}

func TestANavigationThatIsBegunTwiceArrives(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/":     `<a href=/next onclick="location = '/next'">Both</a><button onclick="location = '/next'; setTimeout(() => location = '/next', 100)">Again</button>`,
		"/next": after(400*time.Millisecond, respond(200, "text/html", "<title>Next</title>")),
	})
	s := browse(t, site.URL)
	s.click("a").has(`/next 200 "Next"`).lacks("could not")
	s.ok("browser_navigate", args{"url": "/"})
	s.click("button").has(`/next 200 "Next"`).lacks("could not")
}

func TestAScriptEndsWithItsPage(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "first", "/next": "second"})
	s := browse(t, site.URL)
	for _, leave := range []string{"location.reload()", "location = '/next'"} {
		s.fails("browser_execute_js", args{"script": "await fetch('/ran'); " + leave + "; await new Promise(() => {})"}).has("was left")
	}
	if runs := len(site.requests("GET /ran")); runs != 2 {
		t.Errorf("2 scripts ran %d times", runs)
	}
	s.fails("browser_execute_js", args{"script": "alert(1)"}).has("has begun")
}

func TestAnotherSitesFrame(t *testing.T) {
	t.Parallel()
	widget := serve(t, pages{"/": `<button onclick="fetch('/go').then(() => { for (;;); })">Loop</button>`, "/plain": "plain"})
	s := browse(t, widget.otherSite()+"/plain")
	s.ok("browser_set_cookie", args{"name": "own", "value": "1"})
	s.ok("browser_navigate", args{"url": serve(t, pages{"/": `<iframe src="` + widget.otherSite() + `"></iframe>`}).URL})

	tabs := len(decoded[[]any](s.ok("browser_tabs", nil)))
	s.ok("browser_pdf", args{"save_path": "framed.pdf"})
	if after := len(decoded[[]any](s.ok("browser_tabs", nil))); after != tabs {
		t.Errorf("%d tabs before printing, %d after", tabs, after)
	}

	s.ok("browser_switch_frame", args{"selector": "iframe"})
	s.ok("browser_set_cookie", args{"name": "framed", "value": "1", "secure": true})
	s.expect("document.cookie", `"framed=1"`)
	s.ok("browser_get_cookies", nil).has("framed").lacks("own")
	s.ok("browser_switch_frame", nil)

	s.call("browser_click", args{"selector": "text=Loop"})
	s.fails("browser_wait", args{"selector": "text=Loop", "condition": "gone"}).has("A frame in tab", "stuck")
	s.fails("browser_screenshot", nil).has("A frame in tab", "stuck")
}

func TestDocumentsThatAreNotStandardHTML(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/":       respond(200, "application/xml", `<feed><entry>News</entry><password>hunter2xyz</password></feed>`),
		"/quirks": respond(200, "text/html", `<body bgcolor=red><p style="position:absolute;top:300px">Low`),
	}).URL)
	s.snapshot().has("<entry>News</entry>").lacks("hunter2xyz")
	s.ok("browser_navigate", args{"url": "/quirks"})
	s.ok("browser_screenshot", nil).picture(1280, 720, "red")
}

func TestACookieThatNoPageWouldGetIsRefused(t *testing.T) {
	t.Parallel()
	s := browsePage(t, "page")
	s.fails("browser_set_cookie", args{"name": "a", "value": "1", "domain": "http://localhost"}).has("no scheme or port")
	s.fails("browser_set_cookie", args{"name": "a", "value": "1", "domain": "localhost:3000"}).has("no scheme or port")
	s.fails("browser_set_cookie", args{"name": "a", "value": "1", "path": "cart"}).has("starts with /")
}

func TestBadLinesAreAnsweredAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	cmd := command(t)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewReader(out)
	huge := `"params":{"id":9,"text":"` + strings.Repeat("x", 17<<20) + `"}`
	for _, c := range []struct{ line, wanted string }{
		{"\nhello", `"id":null,"error":{"code":-32700`},
		{`[1]`, `"id":null,"error":{"code":-32600`},
		{`{"id":"a","method":"ping"}`, `"id":"a","error":{"code":-32600`},
		{`{"jsonrpc":"2.0","id":1,"method":"ping",` + huge + `}`, `"id":1,"error":{"code":-32600,"message":"The message is over the limit of 16 MiB`},
		{`{"method":"ping",` + huge + `,"jsonrpc":"2.0","id":2}`, `"id":2,"error"`},
		{`{"jsonrpc":"2.0","id":3,"method":"ping"} ` + "\r", `"id":3,"result"`},
	} {
		fmt.Fprintln(in, c.line)
		if answer, err := answers.ReadString('\n'); !strings.Contains(answer, c.wanted) {
			t.Errorf("%.50q got %q, %v; wanted %s", c.line, answer, err, c.wanted)
		}
	}
	_ = in.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
