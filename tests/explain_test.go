//go:build integration

package tests

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// example is a page, and what a reply about it must have.
type example struct {
	html string
	want []string
}

func shows(html string, want ...string) example { return example{html, want} }

// eachExample opens the examples one after another, each at its own name, beside the other files.
func eachExample(t *testing.T, examples map[string]example, files pages, ask func(*server) reply) {
	for name, e := range examples {
		files["/"+strings.ReplaceAll(name, " ", "-")] = e.html
	}
	site := serve(t, files)
	s := browse(t, "about:blank")
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			s := s.in(t)
			s.ok("browser_navigate", args{"url": site.URL + "/" + strings.ReplaceAll(name, " ", "-")})
			ask(s).has(e.want...)
		})
	}
}

func (s *server) explain(selector, properties string) reply {
	s.t.Helper()
	return s.ok("devtools_explain", args{"selector": selector, "properties": properties})
}

func TestExplainTheCheckoutButtonInTwoCalls(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/cart":         `<link rel=stylesheet href=/css/cart.css><button class="btn loading">Checkout</button><script src=/js/checkout.js></script>`,
		"/css/cart.css": ".btn {\n  pointer-events: auto;\n}\n\n/* until checkout.js is ready */\n.btn.loading {\n  pointer-events: none;\n}\n",
	})
	s := start(t)
	s.ok("browser_open", args{"url": site.URL + "/cart"})
	s.explain("text=Checkout", "").has(`button "Checkout" @e`, "cannot be clicked: it has pointer-events: none",
		"from .btn.loading { pointer-events: none } /css/cart.css:6", "beats .btn { pointer-events: auto } /css/cart.css:1", "/js/checkout.js 404")
	if loads := site.requests("GET /c"); len(loads) != 2 {
		t.Errorf("the page or its stylesheet was fetched again: %v", loads)
	}
}

func TestExplainVerdicts(t *testing.T) {
	t.Parallel()
	const button = `<button id=x>Buy</button>`
	const veil = `<style>.veil { position: fixed; inset: 0; z-index: 10 }</style><div class=veil></div>`
	eachExample(t, map[string]example{
		"healthy": shows("<style>button { color: red; margin: 0 }\n#x { color: blue; border-radius: 50%; height: 90px; width: 90px }</style>"+button,
			"is visible, and clicks reach it\n", "button { margin: 0px } /healthy:1", "#x { color: blue;"),
		"display":          shows("<style>\n.panel { display: none }</style><div class=panel>"+button, "is invisible: its ancestor div.panel @e", ".panel { display: none } /display:2"),
		"hidden attribute": shows("<p hidden>"+button, "has the hidden attribute"),
		"details":          shows("<details><summary>More</summary>"+button, "its ancestor details @e", "is closed"),
		"option":           shows("<select><option>A<option id=x>B</select>", "in the closed list of combobox"),
		"open menu":        shows("<nav style='position:sticky;top:0;height:0;z-index:2'><ul style='position:absolute;inset:0;margin:0;height:99px'></ul></nav>"+button, "covered by ul @e", "of nav @e"),
		"closed dialog":    shows("<dialog>"+button, "is a closed dialog"),
		"no slot":          shows("<div><template shadowrootmode=open>Nothing</template>"+button, "no slot of div"),
		"visibility":       shows("<style>nav { visibility: hidden }</style><nav><p>"+button, "visibility: hidden, inherited from nav", "nav { visibility: hidden }"),
		"opacity":          shows("<style>.fade { opacity: 0 }</style><div class=fade>"+button, "div.fade", "has opacity: 0", "/opacity:1"),
		"animation": shows("<style>@keyframes in { from { opacity: 0 } } #x { animation: in 1s paused }</style>"+button,
			"set by @keyframes in, which is paused"),
		"clipped": shows("<style>.box { height: 40px; overflow: hidden }</style><div class=box><p style='height:90px'></p>"+button,
			"lies outside its ancestor div.box", ".box { overflow: hidden; height: 40px }"),
		"escapes clip": shows("<div style='height:0;overflow:hidden'><button id=x style='position:absolute;top:50px'>Buy</button>", "is visible, and clicks reach it"),
		"in scroller":  shows("<div style='height:40px;overflow:auto'><p style='height:900px'></p>"+button, "is visible, and clicks reach it\n"),
		"off page":     shows("<style>#x { position: absolute; left: -9999px }</style>"+button, "where no scrolling reaches", "#x { left: -9999px }"),
		"drawer":       shows("<style>nav { position: fixed; right: 0; transform: translateX(100%) }</style><nav>"+button, "no scrolling reaches", "translateX(100%)"),
		"scaled":       shows("<style>#x { transform: scale(0) }</style>"+button, "is invisible", "#x { transform: scale(0) }"),
		"empty":        shows("<div id=x></div>", "×0 and it is empty"),
		"same colour":  shows("<style>div { background: #222 } #x { color: #222 }</style><div><p id=x>Total", "has invisible text", "div { background: rgb(34, 34, 34) }"),
		"disabled":     shows("<fieldset disabled>"+button, "cannot be clicked: its ancestor fieldset", "the disabled attribute"),
		"inert":        shows("<main inert>"+button, "its ancestor main", "the inert attribute"),
		"modal":        shows(button+"<dialog id=d>Sure?</dialog><script>d.showModal()</script>", `the modal dialog#d "Sure?"`),
		"covered":      shows(button+veil, "cannot be clicked: it is covered by div.veil", ".veil { position: fixed; z-index: 10 } /covered:1"),
		"covered below the fold": shows("<p style='height:3000px'></p><div style='position:relative'>"+button+"<i style='position:absolute;inset:0;opacity:0'></i>",
			"covered by the transparent i"),
		"stretched link": shows("<style>a::after { content: ''; position: absolute; inset: 0 }</style><a href=#>Card</a>"+button,
			`covered by the ::after of link "Card"`, "a::after { position: absolute }"),
		"stacking context": shows("<style>.card { transform: translateY(1px) } #x { position: relative; z-index: 9999 }</style><div class=card>"+button+"</div>"+veil,
			"Its z-index counts only inside div.card", "which transform makes a stacking context", ".card { transform: translateY(1px) }"),
		"static z-index": shows("<style>#x { z-index: 99 }</style>"+button+veil, "has no effect, since position is static"),
		"behind":         shows("<div style='background:red;height:50px'><button id=x style='position:relative;z-index:-1'>Buy</button>", "lies behind its ancestor div", "z-index: -1"),
		"undefined variable": shows("<style>.dark { --brand: red }\n#x { background: var(--brand) }</style>"+button,
			"--brand is not defined here", "#x { background: var(--brand) } /undefined-variable:2", "not applied: .dark { --brand: red }"),
	}, pages{}, func(s *server) reply { return s.explain("#x", "") })
}

func TestExplainFollowsTheCascade(t *testing.T) {
	t.Parallel()
	const p = `<div class=outer><div class=inner><p id=x class=a>Text</p></div></div>`
	const textMap = `{"version":3,"sources":["src/text.scss"],"names":[],"mappings":"AAAA,QAWA,GACE"}`
	styled := func(css string, want ...string) example { return shows("<style>"+css+"</style>"+p, want...) }
	component := func(outer, inner, content string, want ...string) example {
		return shows("<style>"+outer+"</style>"+fmt.Sprintf(content, "<template shadowrootmode=open><style>"+inner+"</style>"), want...)
	}
	cdn := serve(t, pages{
		"/lib.css":  "@charset \"utf-8\";\n@layer one, two;\n@import url(deep.css) layer(two) supports(display: grid) screen;\n@layer one { #x { color: red } }",
		"/deep.css": "\n\np { color: green }",
	}).otherSite()
	eachExample(t, map[string]example{
		"specificity": styled("#x { color: green }\n.a.a:is(p, .b):not(.c) { color: red }\n:where(#x) { color: blue }",
			"color: rgb(0, 128, 0)\n  from #x { color: green } /specificity:1\n  beats .a.a:is(p, .b):not(.c) { color: red } /specificity:2\n  beats :where(#x)"),
		"identical rules": styled("p { color: green }\np { color: red }\np { color: green }", "from p { color: green } /identical-rules:3"),
		"important":       shows("<style>p { color: green !important }</style>\n<p id=x style=\"color: red\">Text", "from p { color: green !important }", "beats style attribute { color: red } /important:2"),
		"layers":          styled("@layer b, a; @layer a { @layer z { #x { color: red } } p { color: green } } @layer b { #x { color: blue } }", "from @layer a p", "beats @layer a.z #x"),
		"important layer": styled("@layer { p { color: green !important } } @layer { #x { color: red !important } } #x { color: blue !important }", "from @layer (anonymous) p"),
		"revert layer":    styled("@layer a { p { color: green } } #x { color: revert-layer }", "from @layer a p"),
		"media": styled("@media (min-width: 100px) { @supports (display: grid) { p { color: green } } } @media print { #x { color: red } }",
			"from @media (min-width: 100px) @supports (display: grid) p", "not applied: @media print #x"),
		"container": styled(`.outer { container: card / inline-size; width: 500px } .inner { container-type: inline-size; width: 200px }
			@container card (20em < width <= 500px) and (not (width: 1px)) { p { color: green } } @container (min-width: 300px) { #x { color: red } }`,
			"from @container card", "not applied: @container (min-width: 300px) #x"),
		"scope": styled("@scope (.inner) { p { color: green } } @scope (.outer) { p { color: red } } @scope (.outer) to (.inner) { #x { color: blue } }",
			"from @scope (.inner) p", "beats @scope (.outer) p"),
		"implicit scope": shows("<div><style>@scope { :scope > p { color: green } }</style><p id=x>Text</div><div><style>@scope { #x { color: red } }</style></div>", "from @scope :scope > p"),
		"nesting": styled(".outer, #other {\n  p {\n    color: red;\n    @media (min-width: 1px) {\n color: green } } }\n.a.a { color: blue }",
			":is(.outer, #other) p { color: green } /nesting:4", "{ color: red } /nesting:2", "beats .a.a"),
		"inherited":     styled("body { color: red } .outer { color: green }", "inherited from div.outer @e", "from .outer { color: green }"),
		"not inherited": shows("<style>body { color: black }</style><button id=x>Buy</button>", "color: rgb(0, 0, 0) (browser default)"),
		"variables":     styled(":root { --a: green }\n.inner { --b: var(--a) }\np { color: var(--b, red) }", "--b: green, inherited from div.inner", ":root { --a: green } /variables:1"),
		"wrong type":    styled("p { --size: 4px; color: var(--size) }", `"4px" is not valid for color`),
		"escapes":       shows(`<style>.md\:w-1\/2 { color: green } [DATA-x="a,b{"] { color: red } .md\:w-1\/2[data-x] { color: green }</style><p id=x class="md:w-1/2" data-x="a,b{">Text`, `from .md\:w-1\/2[data-x]`, "{ color: red } /escapes:1"),
		"host":          component("x-a { color: green }", ":host(#x) { color: red }", "<x-a id=x>%sText</template></x-a>", "from x-a", "beats :host(#x) { color: red }"),
		"slotted":       component("#x { color: red !important }", "slot::slotted(p) { color: green !important }", "<x-a>%s<slot></slot></template><p id=x>Text</p></x-a>", "from slot::slotted(p)", "beats #x"),
		"part":          component("x-a::part(label) { color: green } p { color: blue }", ":host #x { color: red }", "<x-a>%s<p id=x part=label>Text</template></x-a>", "from x-a::part(label)", "beats :host #x { color: red } /part:1\n-----"),
		"exported part": shows(`<style>x-a::part(out) { color: green }</style><x-a><template shadowrootmode=open>
			<x-b exportparts="in: out"><template shadowrootmode=open><p id=x part=in>Text</template></x-b></template></x-a>`, "from x-a::part(out)"),
		"closed root": shows(`<x-a></x-a><script>customElements.define("x-a", class extends HTMLElement { constructor() { super();
			this.attachShadow({mode: "closed"}).innerHTML = "<style>p { color: green }</style><p id=x>Text" } })</script>`, "from p { color: green } /closed-root:2"),
		"adopted": shows(`<style>p { color: red }</style>`+p+`<script>const s = new CSSStyleSheet; s.replaceSync("p { color: green }"); document.adoptedStyleSheets = [s]</script>`,
			"from p { color: green } adopted stylesheet"),
		"inserted": shows("<style id=s>\np { color: red }</style>"+p+`<script>s.sheet.insertRule("#x { color: green }", 0)</script>`,
			`from #x { color: green } <style id="s"> (set by script)`, "beats p { color: red } /inserted:2"),
		"import":        styled("@import '/messy.css' layer(lib); @import '/print.css' print;", "from @layer lib div > p:not([hidden]) { color: green } /messy.css:7"),
		"cross-origin":  shows("<link rel=stylesheet href="+cdn+"/lib.css>"+p, "from @layer two", cdn+"/deep.css:3", "beats @layer one #x { color: red } "+cdn+"/lib.css:4"),
		"disabled link": shows("<link rel=stylesheet href=/messy.css><link rel='alternate stylesheet' title=Other href=/print.css>"+p, "from div > p"),
		"windows lines": shows("\r\n<title>a</title>\r\n<style>\r\n\r\np { color: green }\r\n</style>"+p, "/windows-lines:5"),
		"source map":    shows("<link rel=stylesheet href=/app.min.css>"+p, "from .a { color: green } /src/text.scss:12"),
		"dev server": shows(p+`<script>const s = document.head.appendChild(document.createElement("style"))
			s.textContent = "b{top:0}.a{color:green}\n/*# sourceMappingURL=data:application/json;base64," + btoa('`+textMap+`') + " */"</script>`, "/src/text.scss:12"),
		"selector list": styled("h1, h2, .outer > *, .inner > p, p { color: green }", "from .inner > p { color: green }"),
		"strict policy": shows(`<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'self'"><link rel=stylesheet href=/messy.css>`+p, "/messy.css:7"),
		"refused sheet": shows("<link rel=stylesheet href="+serve(t, pages{"/x": "p { color: red }"}).otherSite()+"/x>"+p, "color: rgb(0, 0, 0) (browser default)"),
		"unknown": styled("@namespace h url(http://www.w3.org/1999/xhtml); h|p#x { color: green } p { color: red }",
			"source unknown: the strongest rule found does not give this value\n  candidate p { color: red }"),
	}, pages{
		"/messy.css": "\ufeff/* p { color: red } */\r\np::-webkit-nope, p:nope { color: red }\r\na { content: \"}\"; background: url(data:x;y,{) }\r\n" +
			"@font-face { font-family: a }\r\n@keyframes k { to { color: red } }\r\n\r\ndiv>p:NOT([hidden])\r\n{COLOR:GREEN;;--x:{a:b}}",
		"/print.css":       "#x { color: red }",
		"/app.min.css":     "b{top:0}.a{color:green}\n/*# sourceMappingURL=app.min.css.map */",
		"/app.min.css.map": respond(http.StatusOK, "application/json", textMap),
	}, func(s *server) reply { return s.explain("#x", "color") })
}

func TestExplainInAFrame(t *testing.T) {
	t.Parallel()
	inner := serve(t, pages{"/": "<style>\nbutton { pointer-events: none }</style><button>Pay</button>"}).otherSite()
	browsePage(t, "<iframe src="+inner+"></iframe>").explain("text=Pay", "").has("cannot be clicked", inner+"/:2")
}

func TestExplainWithAStylesheetThatCannotBeRead(t *testing.T) {
	t.Parallel()
	var served atomic.Bool
	cdn := serve(t, pages{"/once.css": func(w http.ResponseWriter, r *http.Request) {
		if served.Swap(true) {
			http.NotFound(w, r)
		} else {
			respond(http.StatusOK, "text/css", "p { color: red; top: 1px }")(w, r)
		}
	}}).otherSite()
	site := serve(t, pages{
		"/":       "<link rel=stylesheet href=" + cdn + "/once.css><style>p { color: green }</style><p>Text",
		"/failed": "<link rel=stylesheet href=" + closedPort(t) + "/theme.css><p>Text",
	})
	s := start(t)
	s.ok("browser_open", args{"url": site.URL + "/failed"})
	s.explain("p", "top").has("top: auto (browser default)").lacks("could not be read")

	s.ok("browser_navigate", args{"url": "/"})
	s.ok("devtools_clear", nil)
	s.explain("p", "color, top").has("from p { color: green }", "top: 1px, source unknown", "could not be read: "+cdn+"/once.css")
}

func TestExplainShorthandsAndLogicalProperties(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<style>p { margin: 1px 2px; border: 1px solid red; width: 900px; max-inline-size: 20em }
		.a { margin-inline-start: 7px }</style><p class=a dir=rtl>Text</p><span style="width: 50px">Inline</span>`)
	s.explain("p", "margin-right").has("from .a { margin-inline-start: 7px } /:2", "beats p { margin: 1px 2px }")
	s.explain("p", "margin").has("margin-top, margin-bottom, margin-left: 1px, 1px, 2px", "margin-right: 7px")
	s.explain("p", "border-top-color, width").has("from p { border: 1px solid red }", "width: 320px (layout changed", "from p { max-inline-size: 20em }")
	s.explain("span", "width").has("has no effect, since display is inline")
	s.fails("devtools_explain", args{"selector": "p", "properties": "colour"}).has(`no CSS property "colour"`)
	s.fails("devtools_explain", args{"selector": "#nothing"}).has("Element not found")
}

// Each rule has a z-index of its own, so Firefox's computed value names the true winner.
func TestExplainAgreesWithFirefoxOnRandomCascades(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	s := browsePage(t, `<style id=s></style><main id=m style="container-type: inline-size; width: 400px"><div class="a b"><p id=x class=b style="position: relative">Text`)
	for range 40 {
		var css strings.Builder
		for z := 1; z <= 10; z++ {
			rule := fmt.Sprintf("%s { z-index: %d%s }", pick("p", ".b", "#x", ".a > p", ":where(#x)", ":is(#m, .a) .b", "p:not(.a, #m)", "*", "[id]",
				":nth-child(1 of .b)", "i, .b.b", "& p", ":scope p", "div:has(#x) p", ".a"), z, pick("", "", "", "", " !important"))
			for range random.IntN(4) {
				rule = pick("@layer a", "@layer b", "@layer", "@layer a.b", "@media print", "@media (width > 1px)", "@container (width > 30em)",
					"@container (width < 30em)", "@scope (main)", "@scope (.a)", "@scope (#m) to (.a)", "main", "#m, i", ".a") + " { " + rule + " }"
			}
			css.WriteString(rule + "\n")
		}
		text, _ := json.Marshal(css.String())
		computed := s.script("s.textContent = " + string(text) + "; return +getComputedStyle(x).zIndex").content()
		want := `from [^\n]*\{ z-index: ` + computed + `( !important)? \} <style id="s">:` + computed + " "
		if computed == "null" {
			want = "browser default"
		}
		if r := s.explain("#x", "z-index"); !regexp.MustCompile(want).MatchString(r.text) {
			t.Errorf("z-index is %s under\n%s%s", computed, css.String(), r.content())
		}
	}
}

func TestExplainLeavesThePageAsItWas(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<style>html { scroll-behavior: smooth } #x { color: red }</style><p style="height:3000px"></p>
		<div id=pane style="height:99px;overflow:auto"><p style="height:900px"></p><button id=x>Buy</button></div><script>
		const seen = [];
		new MutationObserver(() => seen.push("mutation")).observe(document, {subtree: true, childList: true, attributes: true});
		new IntersectionObserver(([e]) => e.isIntersecting && seen.push("intersection")).observe(x);
		for (const type of ["scroll", "scrollend", "focusin", "mouseover", "resize"]) for (const on of [window, pane]) on.addEventListener(type, () => seen.push(type));
		</script>`)
	s.script("await new Promise(done => setTimeout(done, 200)); seen.length = 0")
	s.explain("#x", "color").has("is visible, and clicks reach it")
	s.expect("new Promise(done => setTimeout(() => done([seen, scrollY, pane.scrollTop]), 300))", "[[],0,0]")
}
