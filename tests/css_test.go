//go:build integration

package tests

import (
	"maps"
	"strings"
	"testing"
)

func TestComputedCSSAndVariablesAtPhoneWidth(t *testing.T) {
	t.Parallel()
	cdn := serve(t, pages{
		"/theme.css":  `@import "tokens.css"; .card { --card-radius: 6px }`,
		"/tokens.css": `:root { --brand: #c00 } .card { --card-shadow: none }`,
	})
	site := serve(t, pages{
		"/": `<link rel=stylesheet href="` + cdn.otherSite() + `/theme.css"><style>
			@layer base { :root { --gap: 32px; --accent: var(--brand) } }
			@media (max-width: 400px) { :root { --gap: 8px } }
			@media print { :root { --paper: a4 } }
			.absent { --unused: 1 }
			body { margin: 0 } .card { padding: var(--gap); border-top: 1px solid red; & b { --nested: 2 } }
			</style><div class=card><b style="--inline: 3">Card</b></div>
			<x-tag><template shadowrootmode=open><style>:host { --tag: 4 }</style>Tag</template></x-tag>`,
	})
	s := browse(t, site.URL)
	s.ok("browser_set_viewport", args{"width": 390, "height": 844})

	check := func(r reply, want map[string]string) {
		t.Helper()
		want["untrusted"] = "page data"
		if got := decoded[map[string]string](r); !maps.Equal(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", r.tool, got, want)
		}
	}
	check(s.ok("devtools_computed_css", args{"selector": ".card", "properties": "width, padding,--gap,no-such"}),
		map[string]string{"width": "374px", "padding": "8px", "--gap": "8px", "no-such": ""})
	check(s.ok("devtools_css_variables", nil), map[string]string{
		"--gap": "8px", "--brand": "#c00", "--accent": "#c00", "--card-radius": "6px", "--card-shadow": "none",
		"--nested": "2", "--inline": "3", "--tag": "4",
	})
	check(s.ok("devtools_css_variables", args{"prefix": "--card"}), map[string]string{"--card-radius": "6px", "--card-shadow": "none"})
	check(s.ok("devtools_css_variables", args{"prefix": "--nothing"}), map[string]string{})

	defaults := decoded[map[string]string](s.ok("devtools_computed_css", args{"selector": ".card"}).has("top: 1px solid rgb(255, 0, 0)"))
	if len(defaults) != 25 || defaults["display"] != "block" || defaults["z-index"] != "auto" {
		t.Errorf("default properties: %v", defaults)
	}
	s.fails("devtools_computed_css", args{"selector": "#nothing"}).has("Element not found")
}

func TestElementInfo(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<body style="margin:0"><button id=go data-x=1 disabled style="position:absolute;left:10.4px;top:20px;width:80px;height:30px"><b>Go</b> on</button>
		<div style="opacity:0" aria-hidden=true><span id=faded>Faded</span></div>
		<p id=long style="margin-top:2000px">`+strings.Repeat("word ", 2000)+`</p>`)
	s.ok("devtools_element_info", args{"selector": "#go"}).has(
		`"outerHTML":"<button id=\"go\"`, `"bounding_box":{"x":10,"y":20,"width":80,"height":30}`, `"visible":true,"in_viewport":true`, `"data-x":"1"`,
		`"aria":{"role":"button","label":"Go on","disabled":true,"hidden":false}`, `"child_count":1,"text_content":"Go on"`, `"untrusted"`)
	s.ok("devtools_element_info", args{"selector": "#faded"}).has(`"visible":false`, `"role":""`, `"hidden":true`)

	long := decoded[map[string]any](s.ok("devtools_element_info", args{"selector": "#long"}).has(`"visible":true,"in_viewport":false`))
	if html, text := []rune(long["outerHTML"].(string)), []rune(long["text_content"].(string)); len(html) != 4000 || len(text) != 500 {
		t.Errorf("%d characters of HTML and %d of text", len(html), len(text))
	}
	s.expect("scrollY", "0")
}
