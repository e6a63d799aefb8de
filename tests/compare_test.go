//go:build integration

package tests

import (
	"net/http"
	"testing"
)

func TestCompare(t *testing.T) {
	page := func(w http.ResponseWriter, r *http.Request) {
		html := `<p>Total 10</p><img src=/old.png alt="">`
		if _, err := r.Cookie("deployed"); err == nil {
			html = `<p>Total 12</p><script>undefinedFunction()</script>`
		}
		respond(200, "text/html", `<!doctype html><button>Pay</button><script src=/always.js></script><div style="position:absolute;left:100px;top:900px;width:50px;height:40px"></div>`+html)(w, r)
	}
	s := browseFull(t, serve(t, pages{"/": page}).URL)
	name := args{"name": t.Name()}
	s.ok("devtools_compare", name).has("Marked")
	s.ok("browser_refresh", nil)
	if same := s.ok("devtools_compare", name).has("No differences"); same.image != nil {
		t.Error("an unchanged page has a picture")
	}

	s.script(`document.querySelector("div").style.background = "navy"`)
	if painted := s.ok("devtools_compare", name).has("2000 changed", "50x40 at (100,900)").lacks("problem", "\n+ "); painted.image == nil {
		t.Error("the change has no picture")
	}

	s.script(`document.cookie = "deployed=1"`)
	s.ok("browser_refresh", nil)
	s.ok("devtools_compare", name).has("- Total 10", "+ Total 12", "new problem: ReferenceError", "problem gone: GET /old.png 404").lacks("Pay", "GET /always.js")
}
