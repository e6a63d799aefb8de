//go:build integration

package tests

import (
	"strings"
	"testing"
)

const accessiblePage = `<html lang=en><title>Shop</title><main><h1>Shop</h1>`

func TestAccessibility(t *testing.T) {
	site := serve(t, pages{
		"/good":  accessiblePage + `<h2>Pay</h2><iframe title=Details src=/part></iframe><h4>Small print</h4><button>Pay</button></main>`,
		"/part":  `<html lang=en><title>Part</title><h3>Details</h3>`,
		"/inner": `<html lang=en><title>Card</title><input id=card>`,
	})
	outer := serve(t, pages{"/": respond(200, "text/html", `<!doctype html>`+accessiblePage+`
		<section><img id=logo width=20 height=20><p style="color:#bbb">Faint</p></section>
		<x-open><template shadowrootmode=open><button id=open></button></template></x-open>
		<x-closed><template shadowrootmode=closed><select id=closed></select></template></x-closed>
		<iframe title=Card src="`+site.otherSite()+`/inner"></iframe></main>`, "Content-Security-Policy", "script-src 'none'")})
	s := browse(t, outer.URL)
	found := s.ok("devtools_accessibility", nil).has("5 broken rules", "serious color-contrast (1)", "#bbbbbb").lacks("not examined")
	for rule, id := range map[string]string{"image-alt": "logo", "button-name": "open", "select-name": "closed", "label": "card"} {
		ref := found.match(`critical ` + rule + ` \(1\).*\n.*?(@e\d+)`)
		if got := s.ok("browser_get_attribute", args{"selector": ref, "attribute": "id"}).content(); got != id {
			t.Errorf("%s blames #%s, want #%s", rule, got, id)
		}
	}
	s.ok("devtools_accessibility", args{"selector": "section"}).has("2 broken rules", "image-alt")
	s.ok("devtools_accessibility", args{"selector": "iframe"}).has("critical label").lacks("image-alt")
	s.fails("devtools_accessibility", args{"selector": "#absent"}).has("not found")
	s.expect(`[typeof axe, document.querySelector("x-closed").shadowRoot]`, `["undefined",null]`)

	// The frame's h3 is what puts the headings in order.
	s.ok("browser_navigate", args{"url": site.URL + "/good"})
	s.ok("devtools_accessibility", nil).has("0 broken rules")
	s.script(`document.querySelector("iframe").remove()`)
	s.ok("devtools_accessibility", nil).has("heading-order", "Small print")
}

func TestAccessibilityOfALargePage(t *testing.T) {
	// What the first elements depend on comes last: a label, a name, the heading and a backdrop.
	s := browsePage(t, `<!doctype html><html lang=en><title>Shop</title><main><form>`+strings.Repeat("<button></button>", 25)+`</form>
		<input id=city><button aria-labelledby=name></button><p style="position:absolute;top:300px;color:white">On black</p>
		<iframe title=Note srcdoc="<html lang=en><title>Note</title>Note"></iframe>`+strings.Repeat("<br>", 12_000)+`
		<label for=city><b>City</b></label><div id=name><b>Pay</b></div><h1>Shop</h1><h3>Skips a level</h3><img width=9 height=9>
		<div style="position:absolute;top:280px;width:400px;height:90px;background:black;z-index:-1"></div></main>`)
	s.ok("devtools_accessibility", nil).has("1 broken rule", "button-name (25)", "elements 1 to 1000 of 120", "skip=1000").lacks("undecided color")
	s.ok("devtools_accessibility", args{"skip": 12_000}).has("2 broken rules", "image-alt (1)", "heading-order (1)").lacks("skip=")
	s.ok("devtools_accessibility", args{"selector": "form"}).has("button-name (25)", "and 15 more")
	s.ok("devtools_accessibility", args{"selector": "iframe"}).lacks("landmark-one-main", "page-has-heading-one")
	s.fails("devtools_accessibility", args{"skip": 20_000}).has("There are only")
}

func TestAccessibilityOfAFormWithAFieldNamedChildren(t *testing.T) {
	s := browsePage(t, accessiblePage+`<form><input name=children>`+repeated(30, "<h2>Room %d</h2>")+`<h4>Skips a level</h4></form></main>`)
	s.ok("devtools_accessibility", nil).has("2 broken rules", "label (1)", "heading-order (1)")
}

// One of axe-core's rules would work for minutes on this many links in one block.
func TestAccessibilityStopsARunawayRule(t *testing.T) {
	s := browsePage(t, accessiblePage+`<button></button>`+strings.Repeat("<a href=#x>link</a> ", 2000))
	s.ok("devtools_accessibility", nil).has("incomplete", "link-in-text-block, which ran out of time", "button-name (1)")
}

func TestAccessibilityOfFramesOfOneOrigin(t *testing.T) {
	site := serve(t, pages{
		"/":       accessiblePage + `<iframe title=Plain src=/plain></iframe><iframe title=Closed src=/closed></iframe></main>`,
		"/plain":  `<html lang=en><title>Plain</title><input id=plain><iframe title=Nested srcdoc="<html lang=en><title>Nested</title><select id=nested></select>"></iframe>`,
		"/closed": `<html lang=en><title>Closed</title><x-closed><template shadowrootmode=closed><button id=closed></button></template></x-closed>`,
	})
	s := browse(t, site.URL)
	found := s.ok("devtools_accessibility", nil).has("3 broken rules").lacks("not examined")
	for rule, id := range map[string]string{"label": "plain", "select-name": "nested", "button-name": "closed"} {
		ref := found.match(`critical ` + rule + ` \(1\).*\n.*?(@e\d+)`)
		if got := s.ok("browser_get_attribute", args{"selector": ref, "attribute": "id"}).content(); got != id {
			t.Errorf("%s blames #%s, want #%s", rule, got, id)
		}
	}
}
