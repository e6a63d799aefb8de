//go:build integration

package tests

import "testing"

func TestAcceptAndDismissDialogs(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button id=c onclick="out.textContent = 'answer ' + confirm('Delete it?')">Delete</button>
		<button id=p onclick="out.textContent = 'name ' + prompt('Name?', 'nobody')">Ask</button><p id=out>`)
	s.fails("browser_accept_dialog", nil).has("No dialog")
	s.click("#c").has("A dialog is open", `confirm "Delete it?"`)
	s.ok("browser_get_title", nil) // an unrelated call neither fails nor answers it
	s.fails("browser_click", args{"selector": "#p"}).has("Delete it?", "browser_accept_dialog")
	s.ok("browser_accept_dialog", nil).has("Delete it?", "+ answer true")
	s.click("#c")
	s.ok("browser_dismiss_dialog", nil).has("Delete it?", "+ answer false")
	s.click("#p")
	s.ok("browser_accept_dialog", args{"text": "Ada"}).has("+ name Ada")
	s.click("#p")
	s.ok("browser_accept_dialog", nil).has("+ name nobody")
}

func dialogSite(t testing.TB) *site {
	return serve(t, pages{
		"/":      `<button onclick="setTimeout(() => document.title = 'timer ' + confirm('From a timer'), 300)">Later</button>`,
		"/load":  `<script>document.title = 'load ' + confirm('On load')</script>`,
		"/guard": `<input><a href=/>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`,
	})
}

func TestDialogsAreNeverAnsweredUnasked(t *testing.T) {
	// Not parallel: a starved page answers later than an action waits.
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
	s.click("button").has("form not sent again")
	s.ok("browser_navigate", args{"url": "/order"})
	s.ok("browser_refresh", nil)
}
