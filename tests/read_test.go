//go:build integration

package tests

import (
	"strings"
	"testing"
)

func TestListLinks(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<a href=/a id=first class="x y" aria-label=First>One</a><div style="opacity:0"><a href=b>Two</a></div>`})
	s := browse(t, site.URL)
	links := decoded[[]map[string]any](s.ok("browser_find_elements", args{"selector": "a"}))
	for key, wanted := range (args{"index": 0.0, "tag": "a", "text": "One", "id": "first", "class": "x y", "href": site.URL + "/a",
		"src": "", "value": "", "type": "", "name": "", "aria_label": "First", "visible": true, "untrusted": "page data"}) {
		if links[0][key] != wanted {
			t.Errorf("%s is %v, want %v", key, links[0][key], wanted)
		}
	}
	if len(links) != 2 || links[1]["visible"] != false {
		t.Errorf("a link under a transparent ancestor is not visible: %v", links)
	}
	s.ok("browser_find_elements", args{"selector": "a", "limit": 1}).lacks("/b")
	s.fails("browser_find_elements", args{"selector": "a", "limit": -1}).has("at least 0")
	if text := s.ok("browser_find_elements", args{"selector": "table"}).text; text != "[]" {
		t.Errorf("no match gives %s", text)
	}
}

func TestAttributesFollowSelenium(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<title>Hi</title><a href=x data-n=1>A</a><input value=old required><script>document.querySelector('input').value = 'live'</script>`})
	s := browse(t, site.URL)
	for _, c := range [][3]string{{"a", "href", site.URL + "/x"}, {"a", "data-n", "1"}, {"a", "nope", ""}, {"input", "value", "live"}, {"input", "required", "true"}, {"input", "disabled", ""}} {
		if got := s.ok("browser_get_attribute", args{"selector": c[0], "attribute": c[1]}).content(); got != c[2] {
			t.Errorf("%s of %s is %q, want %q", c[1], c[0], got, c[2])
		}
	}
	s.ok("browser_get_source", nil).has("<!DOCTYPE html>", `<a href="x" data-n="1">`)
}

func TestOddCharactersStayValid(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p id=p></p><script>document.title = p.textContent = 'a\ud800b' + '😀'.repeat(3000); console.error('a\ud800b')</script>`)
	s.ok("browser_get_title", nil).has("a\ufffdb")
	s.ok("devtools_console", nil).has("a\ufffdb")
	if cut := s.ok("browser_get_text", args{"max_chars": 10}).content(); cut != "a\ufffdb"+strings.Repeat("😀", 7) {
		t.Errorf("cut to %q", cut)
	}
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
