//go:build integration

package tests

import (
	"strings"
	"testing"
)

func TestMarkdownAndArticle(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<title>On tea</title><nav><a href=/shop>Shop now</a></nav><article><h2>Brewing</h2>` +
		strings.Repeat("<p>Warm the pot, measure the leaves, and let the water cool a little before you pour it over them.", 8) +
		`<p>See <a href=/more>more</a>, in [0, 1) or [not](linked).<table><tr><th>Tea<th>Minutes<tr><td>Green<td>2</table></article><footer>Imprint</footer>`})
	s := browse(t, site.URL)
	s.ok("browser_get_text", args{"format": "markdown"}).has("## Brewing", "[more]("+site.URL+"/more)", `in [0, 1) or \[not](linked)`, "| Green | 2 |", "Shop now")
	s.ok("browser_get_text", args{"format": "Article"}).has("Warm the pot").lacks("Shop now", "Imprint")
}

func TestMarkdownOfOddMarkup(t *testing.T) {
	t.Parallel()
	const head = "<table><tr><th>A<th>B<th>C<th>D<tbody>"
	for name, c := range map[string][2]string{
		"two spans in a row":     {head + "<tr><td colspan=2>1<td colspan=2>2", "| 1 |  | 2 |  |"},
		"a span to the end":      {head + "<tr><td rowspan=0>1<td>2<tr><td>3<tbody><tr><td>4", "|  | 3 |  |  |\n| 4 |  |  |  |"},
		"spans beyond the table": {head + "<tr><td colspan=1000 rowspan=65534>1</table>After", "|---|---|---|---|\n| 1 |  |  |  |\n\nAfter"},
		"a span with a unit":     {head + "<tr><td colspan=3px>1<td>2", "| 1 |  |  | 2 |"},
		"an invisible cell":      {head + "<tr><td>1<td style=visibility:hidden>2<td style=opacity:0>3<td>4", "| 1 |  |  | 4 |"},
		"a table for layout":     {"<table role=presentation><tr><th>Price<td>10<td>20", "Price 10 20"},
		"a ragged table":         {"<table><tr>" + repeated(500, "<td>%d") + repeated(500, "<tr><td>row %d"), "498 499\n\nrow 0\n\nrow 1"},
		"boxes side by side":     {"<p style=display:flex><span>3</span><span>4</span></p><button>Yes</button><button>No</button>", "3 4\n\nYes No"},
		"code":                   {"<pre><span style=display:block>a  b\n</span><span style=display:block>c</span></pre>", "```\na  b\nc\n```"},
		"unclosed tags":          {repeated(600, "<div>%d") + "<a href=https://example.com/>End</a>", "[End](https://example.com/)"},
		"deep quotes":            {repeated(40, "<blockquote style=margin:0>%d"), "\n" + strings.Repeat("> ", 16) + "39"},
	} {
		t.Run(name, func(t *testing.T) {
			browsePage(t, c[0]).ok("browser_get_text", args{"format": "markdown"}).has(c[1])
		})
	}
}
