//go:build integration

package tests

import (
	"strings"
	"testing"
)

func TestOversizedInputIsRefused(t *testing.T) {
	t.Parallel()
	s := browsePage(t, "<input>")
	s.fails("browser_fill", args{"selector": "input", "value": strings.Repeat("x", 2<<20)}).has("the limit is")
	s.fails("browser_click", args{"selector": strings.Repeat("div ", 5000)}).has("the limit is")
	s.fails("browser_navigate", args{"url": "/" + strings.Repeat("a", 100_000)}).has("the limit is")
	s.fails("browser_snapshot", args{"max_chars": 3_000_000}).has("at most 2000000")
	s.fails("browser_set_viewport", args{"width": 1e6, "height": 1}).has("at most 10000")
	if r := s.script("return Array(1e5).fill('word')").has(`"omitted"`); len(r.text) > 16_000 {
		t.Errorf("a reply of %d bytes", len(r.text))
	}
}

func TestSourceTextAndStorageAreCut(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p id=long></p><script>long.textContent = localStorage.notes = "word ".repeat(20_000)</script>`)
	for _, tool := range []string{"browser_get_source", "browser_get_text", "browser_get_storage"} {
		if r := s.ok(tool, nil).has("word word"); len(r.text) > 16_000 {
			t.Errorf("%s gave %d bytes", tool, len(r.text))
		}
	}
}
