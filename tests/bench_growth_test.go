//go:build integration

package tests

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

// growthFactor is how much larger the second page of each shape is.
const growthFactor = 4

// shape is a page that repeats one thing. Its texts hold the word "item".
type shape struct {
	name  string
	count int
	role  string // of what is repeated, if not link
	page  func(n int) string
}

func listOf(opening, format string) func(int) string {
	return func(n int) string { return opening + repeated(n, format) }
}

func scripted(format string) func(int) string {
	return func(n int) string {
		return "<x-host id=host>item</x-host><script>" + fmt.Sprintf(format, n) + "</script>"
	}
}

// The HTML parser nests no deeper than 512, which limits the counts of the nested shapes.
var shapes = []shape{
	{"links-in-a-paragraph", 1500, "", listOf("<p>", `<a href="#%[1]d">item %[1]d</a>, `)},
	{"fields", 500, "textbox", listOf("<form>", `<div><label for=f%[1]d>item %[1]d</label><input id=f%[1]d value=value%[1]d></div>`)},
	{"hidden-checkboxes", 500, "checkbox", listOf("<span>", `<input type=checkbox style="opacity:0;position:absolute"> item %d<br>`)},
	{"options", 2000, "option", listOf("<select>", "<option>item %d")},
	{"headings", 1000, "heading", listOf("", "<h2>item %d</h2>")},
	{"rows", 500, "cell", listOf("<table><tr><th>A<th>B", "<tr><td>item %d<td><button>Buy</button>")},
	{"ragged-table", 500, "cell", func(n int) string { return "<table><tr>" + repeated(n, "<td>item %d") + repeated(n, "<tr><td>item %d") }},
	{"spanning-cells", 250, "cell", func(n int) string {
		return fmt.Sprintf("<table><tr><td colspan=%[1]d rowspan=%[1]d>item", n) + repeated(n, "<tr><td>item %d")
	}},
	{"unclosed-brackets", 20_000, "", func(n int) string { return "<p>" + strings.Repeat("[item ", n) }},
	{"nested-blocks", 100, "", listOf("", `<div>item %d <b>bold</b> <i>slanted</i> <a href="#">item</a>`)},
	{"nested-inlines", 100, "", listOf("", `<span>item %d <b>bold</b> <i>slanted</i> <a href="#">item</a>`)},
	{"nested-quotes", 100, "", listOf("<style>blockquote { margin: 0 }</style>", "<blockquote><p>item %d</p><p>Some words, and more.</p>")},
	{"nested-lists", 60, "listitem", listOf("<style>ul { padding: 0 }</style>", "<ul><li>item %d<li>Some words, and more.")},
	{"nested-tables", 25, "cell", listOf("", "<table><tr><td>item %d <b>bold</b><td>")},
	{"nested-tree-items", 60, "treeitem", listOf("<div role=tree>", "<div role=treeitem>item %d <b>bold</b> <i>slanted</i><div role=group>")},
	{"nested-closed-roots", 50, "", scripted(`for (let i = 0, at = host; i < %d; i++) {
		const root = at.attachShadow({mode: "closed"}); root.innerHTML = "<p>item</p>".repeat(10) + "<x-host style='display: block'></x-host>"; at = root.lastChild }`)},
	{"slotted-into-a-closed-root", 1000, "", scripted(`host.innerHTML = "<p>item</p>".repeat(%d); host.attachShadow({mode: "closed"}).innerHTML = "<div><slot></slot></div>"`)},
	{"unmatched-variables", 1000, "", func(n int) string {
		return "<style>" + repeated(n, ".theme%[1]d p { --v%[1]d: 1 }") + "</style>" + repeated(n, "<p>item %d")
	}},
	{"storage-keys", 5000, "", scripted(`localStorage.clear(); for (let i = 0; i < %d; i++) localStorage["key" + i] = "item"`)},
}

func growthCalls(role string) map[string]benchCall {
	text := func(format string) benchCall {
		return benchCall{tool: "browser_get_text", arguments: args{"format": format}}
	}
	find := func(selector string, limit int) benchCall {
		return benchCall{tool: "browser_find_elements", arguments: args{"selector": selector, "limit": limit}}
	}
	return map[string]benchCall{
		"snapshot": {tool: "browser_snapshot"}, "text": text("text"), "markdown": text("markdown"), "article": text("article"),
		"find-all": find("body *", 10_000), "by-role": find("role="+role+`[name="item"]`, 1), "by-label": find("label=item", 1),
		"by-text": {tool: "browser_hover", arguments: args{"selector": "text=item"}},
		"storage": {tool: "browser_get_storage"}, "variables": {tool: "devtools_css_variables"},
		"layout": {tool: "devtools_layout", arguments: args{"widths": []int{800}}}, "accessibility": {tool: "devtools_accessibility"},
	}
}

var refusedAfterAllTheWork = regexp.MustCompile(`matches \d+ elements|Element not found|No article was found`)

// BenchmarkGrowth times the tools that go through a whole page, on pages of odd shapes at two sizes.
// Its "growth" is 1 or less when time keeps in step with the page, and growthFactor when it is quadratic.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			s := start(b, "--toolset", "full")
			site := serve(b, pages{"/small": shape.page(shape.count), "/large": shape.page(growthFactor * shape.count)})
			for name, c := range growthCalls(cmp.Or(shape.role, "link")) {
				b.Run(name, func(b *testing.B) {
					s := s.in(b)
					timeOn := func(path string) time.Duration {
						s.ok("browser_navigate", args{"url": site.URL + path})
						began := time.Now()
						r := s.call(c.tool, c.arguments)
						took := time.Since(began)
						if r.failed && !refusedAfterAllTheWork.MatchString(r.text) {
							b.Errorf("%s: %.200s", path, r.text)
						}
						return took
					}
					small, large := time.Hour, time.Hour
					for b.Loop() {
						small, large = min(small, timeOn("/small")), min(large, timeOn("/large"))
					}
					b.ReportMetric(float64(large), "ns/op")
					b.ReportMetric(float64(large)/float64(small)/growthFactor, "growth")
					b.ReportMetric(float64(s.peakMegabytes()), "server-peak-MB")
				})
			}
		})
	}
}
