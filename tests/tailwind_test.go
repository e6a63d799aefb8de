//go:build integration

package tests

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTailwindVariantsFollowTheMouseAndTheEmulation(t *testing.T) {
	t.Parallel()
	classes := []string{"hover:underline", "dark:italic", "motion-reduce:uppercase", "print:font-bold", "pointer-coarse:text-right"}
	css, err := exec.Command("node", append([]string{"testdata/tailwind.mjs"}, classes...)...).Output()
	if err != nil {
		t.Fatalf("tailwind: %v", err)
	}
	page := `<!doctype html><link rel=stylesheet href=/app.css><p id=text class="` + strings.Join(classes, " ") + `">Text</p><script>
		function variants() {
			const s = getComputedStyle(text);
			const on = {hover: s.textDecorationLine == "underline", dark: s.fontStyle == "italic", still: s.textTransform == "uppercase", print: s.fontWeight == 700, coarse: s.textAlign == "right"};
			return Object.keys(on).filter(name => on[name]).join(" ");
		}
		const atLoad = variants();
		if (parent != window) parent.postMessage(atLoad, "*");
		const framed = src => new Promise(told => { onmessage = e => told(e.data); document.body.append(Object.assign(document.createElement("iframe"), {src})) });
		</script>`
	site := serve(t, pages{"/": page, "/app.css": respond(200, "text/css", string(css)),
		"/isolated": respond(200, "text/html", page, "Cross-Origin-Opener-Policy", "same-origin")})
	s := browse(t, site.URL)
	s.expect("variants()", `""`)
	s.ok("browser_hover", args{"selector": "#text"})
	s.expect("variants()", `"hover"`)

	s.ok("browser_emulate", args{"device": "Pixel 7", "color_scheme": "dark", "reduced_motion": "reduce"}).has("touch", "dark", "reduce")
	s.expect("variants()", `"dark still coarse"`)
	s.expect(`await framed("`+site.otherSite()+`")`, `"dark still coarse"`)
	for _, url := range []string{site.otherSite(), site.URL + "/isolated"} {
		s.ok("browser_navigate", args{"url": url})
		s.expect("atLoad", `"dark still coarse"`)
	}

	first, _ := s.newTab(site.URL)
	s.expect("atLoad", `""`)
	s.ok("browser_tabs", args{"select": first})
	s.ok("browser_emulate", args{"color_scheme": "none", "device": "Laptop", "media": "print"}).has("form controls")
	s.ok("browser_hover", args{"selector": "#text"})
	s.expect("variants()", `"hover still print"`)
	s.ok("browser_back", nil)
	s.expect(`variants().replace("hover ", "")`, `"still print"`)
	s.ok("browser_emulate", args{"reset": true}).has("Emulating nothing")
	s.ok("browser_forward", nil)
	s.ok("browser_hover", args{"selector": "#text"})
	s.expect("variants()", `"hover"`)
}
