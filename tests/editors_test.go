//go:build integration

package tests

import (
	"fmt"
	"strings"
	"testing"
)

const codeEditor = "[contenteditable=true]"

func TestCodeEditorHoldsExactlyWhatWasFilled(t *testing.T) {
	t.Parallel()
	s, _ := browseWidgets(t, widgetSite(t, "code"), "line_1")
	long := strings.Repeat("if x:\n    f(\"(\")\n\n", 300)
	for _, value := range []string{"a\n\nb", "def f():\n\treturn [\n  1,\n]\n", "\n  x  ", "print((", "", long} {
		s.fill(codeEditor, value)
		s.expect(fmt.Sprintf("editor.state.doc.toString() === %q || editor.state.doc.toString()", value), "true")
	}
	s.ok("browser_fill", args{"selector": codeEditor, "value": "end", "clear_first": false})
	s.expect(fmt.Sprintf("editor.state.doc.toString() === %q", long+"end"), "true")
}

func TestReadOfAnEditorIsWholeOrSaysItIsCut(t *testing.T) {
	t.Parallel()
	s, seen := browseWidgets(t, widgetSite(t, "code"), "line_1")
	seen.has("line_2 = 2", "[cut: ")
	part := s.ok("browser_get_text", args{"selector": codeEditor}).has("line_2 = 2", "[cut: ")
	s.expect("[editor.hasFocus, editor.state.selection.main.to]", "[false,0]")
	s.fails("browser_fill", args{"selector": codeEditor, "value": part.content()}).has("only a part")
	s.expect("editor.state.doc.lines", "600")
	s.fill(codeEditor, "a\n\n  b")
	s.ok("browser_get_text", args{"selector": codeEditor}).has("a\n\n  b").lacks("[cut: ")
	s.snapshot().has(`value="a\n\n  b"`)
}

func TestFillFailsIfAnEditorChangesBreaksOrIndentation(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div id=plain contenteditable>old</div><div id=tidy contenteditable style="white-space:pre-wrap"
		oninput="setTimeout(() => textContent = innerText.replace(/\n\s+/g, '\n'))"></div>`)
	s.fill("#plain", "a\n\n  b\n")
	s.fails("browser_fill", args{"selector": "#tidy", "value": "a\n\nb"}).has("did not keep")
	s.fails("browser_fill", args{"selector": "#tidy", "value": "a\n  b"}).has("did not keep")
}
