//go:build integration

package tests

import "testing"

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
