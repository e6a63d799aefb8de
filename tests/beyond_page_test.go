//go:build integration

package tests

import "testing"

func TestTheBrowsersKeysReloadAndMoveInHistory(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<a href=/next>Next</a>`, "/next": `<title>Second</title><input>`})
	s := browse(t, site.URL)
	s.click("a")
	for i, key := range []string{"f5", "Ctrl+R", "shift+ctrl+r", "ctrl+f5", "cmd+r"} {
		s.ok("browser_press_key", args{"key": key, "selector": "input"}).has("/next 200")
		if loads := site.requests("GET /next"); len(loads) != i+2 {
			t.Fatalf("after %s the page has loaded %d times", key, len(loads))
		}
	}
	s.ok("browser_press_key", args{"key": "alt+left"})
	s.expect("location.pathname", `"/"`)
	s.ok("browser_press_key", args{"key": "alt+arrowright"}).has("Second")
	s.fails("browser_press_key", args{"key": "alt+right"}).has("was pressed", "no later page")
	s.ok("browser_press_key", args{"key": "ctrl+t"}).has("shortcut not acted on", "browser_tabs")
	s.ok("browser_press_key", args{"key": "ctrl+p"}).has("not printed", "browser_pdf")
	s.ok("browser_press_key", args{"key": "ctrl+a"}).lacks("shortcut")
}

func TestAPageMayKeepTheBrowsersKeysForItself(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<p></p><script>
		onkeydown = (e) => { if (e.key != "Control") { e.preventDefault(); document.querySelector("p").textContent = "Took " + e.key } }</script>`})
	s := browse(t, site.URL)
	s.ok("browser_press_key", args{"key": "f5"}).has("Took F5").lacks(" 200")
	s.ok("browser_press_key", args{"key": "ctrl+s"}).has("Took s").lacks("shortcut")
}

func TestPrintingAndLinksToOtherProgramsAreTold(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button id=print onclick="print()">Print</button><a id=mail href="mailto:a@example.test?subject=Hi">Mail</a>
		<a id=call href="tel:+15550100">Call</a><button id=app onclick="location = 'meet://room/7'">Join</button>
		<a id=apart href="meet://room/8" target=_blank>Join</a><a id=script href="javascript:void 0">Nothing</a>`)
	s.click("#print").has("not printed", "browser_pdf")
	s.expect("[print.name, print.length, /native code/.test(print)]", `["print",0,true]`)
	s.click("#script").lacks("another program")
	for selector, address := range map[string]string{"#mail": "mailto:a@example.test?subject=Hi", "#call": "tel:+15550100", "#app": "meet://room/7"} {
		s.click(selector).has("link to another program: "+address, "Nothing was opened")
	}
	s.click("#apart").has("link to another program: meet://room/8")
}

func TestWithTheInspectorNoScriptOfOursRunsInAPage(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{"/next": "<p>Next", "/": `<a href=/next>Next</a><script>
		Object.defineProperty(NavigateEvent.prototype, "destination", {get() { sessionStorage.reader = new Error().stack; return {} }});
		try { print.call({}) } catch (error) { sessionStorage.printer = error.stack }</script>`}).URL)
	s.click("a").has("/next")
	s.expect(`[sessionStorage.reader ?? "nobody", /preload|inspector/.test(sessionStorage.printer)]`, `["nobody",false]`)
}
