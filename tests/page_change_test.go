//go:build integration

package tests

import (
	"testing"
	"time"
)

func TestErrorsOfThePageLeftAreNotTheNextOnes(t *testing.T) {
	site := serve(t, pages{
		"/": `<h1>First</h1><script>
			addEventListener("pagehide", () => saveDraft());
			addEventListener("beforeunload", () => import("/late.js"));
		</script>`,
		"/late.js": neverEnding("text/javascript", ""),
		"/next":    `<h1>Next</h1><script>drawChart()</script>`,
	})
	s := browse(t, site.URL)
	s.ok("browser_navigate", args{"url": site.URL + "/next"}).lacks("dynamically imported")
	seen := s.reportWhen(func(r report) bool { return r.Older["js_errors"] > 0 && len(r.Errors) > 0 })
	if len(seen.Findings) != 1 || len(seen.Errors) != 1 {
		t.Errorf("the next page has the findings %q", seen.Findings)
	}
}

func TestErrorsOfAnEarlierRouteAreMarked(t *testing.T) {
	s := browsePage(t, `<button id="save">Save</button><button id="go">Go</button><script>
		save.addEventListener("click", () => saveDraft());
		go.addEventListener("click", () => { history.pushState(null, '', '/next'); drawChart() })</script>`)
	s.click("#save")
	s.click("#go")
	s.reportWhen(func(r report) bool { return len(r.Findings) == 2 })
	s.ok("devtools_report", nil).match(`saveDraft is not defined[^"]*\(on an earlier page\).*drawChart is not defined[^(]*\\n`)
}

// serveHydrating serves a page with the marks of Next's, whose button works once start has called hydrate.
func serveHydrating(t *testing.T, start string) string {
	return serve(t, pages{
		"/": `<button>Add</button><script src="/_next/static/main.js"></script>`,
		"/_next/static/main.js": `function hydrate() {
			document.querySelector("button").onclick = ({ target }) => target.after("Added");
			document.body.append(document.createElement("next-route-announcer"));
			console.error("The price differs");
		}` + start,
		"/data": after(300*time.Millisecond, respond(200, "text/plain", "")),
	}).URL
}

func TestNavigationWaitsForHydration(t *testing.T) {
	s := browse(t, "about:blank")
	s.ok("browser_navigate", args{"url": serveHydrating(t, `fetch("/data").then(() => setTimeout(hydrate, 500))`)}).has("The price differs").lacks("pending")
	s.click("button").has("Added").lacks("pending")
}

func TestClickOnAPageThatHasNotHydratedSaysSo(t *testing.T) {
	s := browse(t, "about:blank")
	s.ok("browser_navigate", args{"url": serveHydrating(t, "")}).has("pending: hydration")
	s.call("browser_click", args{"selector": "button"}).has("hydrat").lacks("Added")
}
