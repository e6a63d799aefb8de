//go:build integration

package tests

import (
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// newTab opens a second tab in the session of the first, and gives the names of both.
func (s *server) newTab(url string) (first, second string) {
	s.t.Helper()
	current := func() string { return s.ok("browser_status", nil).match(`"tab":"(t\d+)"`) }
	first = current()
	s.ok("browser_open", args{"url": url, "new_tab": true})
	return first, current()
}

func TestOnAPhoneAClickIsATap(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<!doctype html><button id=plain>Plain</button><button id=fast>Fast</button><input id=field>
		<label><input type=checkbox id=box>Box</label><button id=ask onclick="confirm('Sure?')">Ask</button><a href=/next>Next</a><script>
		const heard = [];
		for (const type of ["touchstart", "touchend", "click", "dblclick"]) addEventListener(type, e => heard.push(e.pointerType ? type + " by " + e.pointerType : type));
		fast.addEventListener("touchend", e => e.preventDefault());
		</script>`, "/next": "<h1>Arrived</h1>"})
	s := browse(t, site.URL)
	s.ok("browser_emulate", args{"device": "iPad"})
	s.ok("browser_refresh", nil)
	s.expect(`["ontouchstart" in window, navigator.maxTouchPoints, matchMedia("(hover: none)").matches]`, "[true,5,true]")
	for range 2 {
		s.click("#plain")
		s.expect("heard.splice(0)", `["touchstart","touchend","click by touch"]`)
	}
	s.click("#fast")
	s.expect("heard.splice(0)", `["touchstart","touchend"]`)
	s.fill("#field", "tea")
	s.fill("#box", "true")
	s.expect("[field.value, box.checked]", `["tea",true]`)
	s.click("#ask").has("Sure?")
	s.ok("browser_accept_dialog", nil)
	s.click("text=Next").has("/next")
	s.ok("browser_emulate", args{"device": "none"})
	s.ok("browser_navigate", args{"url": site.URL})
	s.click("#plain")
	s.expect("[navigator.maxTouchPoints, ...heard]", `[0,"click by mouse"]`)
}

func TestTheClockStartsAtTheEmulatedTimeAndRuns(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/": respond(200, "text/html", `<!doctype html><script src=/years.js></script><body>`, "Content-Security-Policy", "script-src 'self'"),
		"/years.js": `class Day extends Date {}
			function years() {
				const format = new Intl.DateTimeFormat("en", {year: "numeric"}), {Now} = Temporal;
				return [...new Set([new Date().getFullYear(), new Date(Date.now()).getFullYear(), Date().split(" ")[3], new (class extends Date {})().getFullYear(),
					format.format(), format.formatToParts()[0].value, Now.instant().toString().slice(0, 4), Now.zonedDateTimeISO("UTC").year, Now.plainDateTimeISO().year, Now.plainDateISO().year].map(Number))];
			}
			const atLoad = years();
			if (parent != window) parent.postMessage(atLoad, "*");
			const framed = src => new Promise(told => { onmessage = e => told(e.data); document.body.append(Object.assign(document.createElement("iframe"), {src})) });`,
	})
	present := "[" + strconv.Itoa(time.Now().Year()) + "]"
	s := browse(t, site.URL)
	s.ok("browser_emulate", args{"time": "2041-06-15T09:00", "timezone": "Asia/Tokyo"}).has("2041-06-15T09:00")
	s.expect("[years(), new Date().toISOString().slice(0, 13), Temporal.Now.plainTimeISO().hour]", `[[2041],"2041-06-15T00",9]`)
	s.expect(`[new Date(0).getTime(), new Date() instanceof Date, new Day() instanceof Date, new Date().constructor === Date, Date.name, new Date(NaN).toJSON(), Intl.DateTimeFormat("en").format(0)]`, `[0,true,true,true,"Date",null,"1/1/1970"]`)
	s.expect(`await (async then => { await new Promise(r => setTimeout(r, 20)); return Date.now() > then })(Date.now())`, "true")
	s.expect(`[await framed("/"), await framed("`+site.otherSite()+`"), new (document.body.appendChild(document.createElement("iframe")).contentWindow.Date)().getFullYear()]`, "[[2041],[2041],2041]")

	s.ok("browser_emulate", args{"time": "1999-06-15T12:00:00+02:00"})
	s.ok("browser_navigate", args{"url": site.otherSite()})
	s.expect("[atLoad, new Date().getUTCHours()]", "[[1999],10]")
	first, _ := s.newTab(site.otherSite())
	s.expect("years()", present)
	s.ok("browser_tabs", args{"select": first})
	s.ok("browser_emulate", args{"time": "none"}).lacks("1999")
	s.expect("years()", present)
	s.ok("browser_back", nil)
	s.expect("years()", present)
}

// Only lower bounds are timed, which no load can break.
func TestASlowNetworkSlowsOneTabAndShowsInItsTimings(t *testing.T) {
	t.Parallel()
	body := strings.Repeat("0123456789", 18_000) // a second's worth of 3g
	site := serve(t, pages{
		"/": "<!doctype html><p>Page", "/second": respond(200, "text/plain", body), "/moved": redirect("/second"),
		"/minutes": respond(200, "text/plain", strings.Repeat(body, 100)),
		"/upload":  http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }),
	})
	s := browse(t, site.URL)
	s.ok("browser_emulate", args{"network": "3g"}).has("3g")
	s.ok("browser_navigate", args{"url": site.otherSite()})
	s.expect(`performance.getEntriesByType("navigation")[0].responseStart > 500`, "true")
	s.expect(`await (await fetch("/moved")).text() == "0123456789".repeat(18000)`, "true")
	recorded := s.request("/second")
	for pattern, least := range map[string]int{`(\d+)[.\d]* ms`: 1500, `queued (\d+)`: 500, `receive (\d+)`: 900} {
		if ms, _ := strconv.Atoi(recorded.match(pattern)); ms < least {
			t.Errorf("%s is %d, want at least %d", pattern, ms, least)
		}
	}
	s.expect(`await (async began => { await fetch("/upload", {method: "POST", body: "x".repeat(200000)}); return performance.now() - began > 2000 })(performance.now())`, "true")

	s.script(`window.download = fetch("/minutes").then(r => r.text()).then(text => window.size = text.length); return 0`)
	first, _ := s.newTab(site.otherSite())
	s.expect(`(await (await fetch("/minutes?other")).text()).length`, "18000000")
	s.ok("browser_tabs", args{"select": first})
	s.expect(`"size" in window`, "false")
	s.ok("browser_emulate", args{"network": "none"})
	s.expect("await download", "18000000")
}

const permissionStates = `await Promise.all(["notifications", "persistent-storage"].map(async name => (await navigator.permissions.query({name})).state))`

func TestPermissionsAreGrantedAndWithdrawn(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<!doctype html><script>const atLoad = Notification.permission</script>`})
	s := browse(t, site.URL)
	s.ok("browser_emulate", args{"permissions": "notifications, persistent-storage"}).has("notifications")
	s.expect(permissionStates, `["granted","granted"]`)
	s.ok("browser_navigate", args{"url": site.otherSite()})
	s.expect("[atLoad, await Notification.requestPermission(), await navigator.storage.persist()]", `["granted","granted",true]`)

	first, second := s.newTab(site.otherSite())
	s.expect("("+permissionStates+")[1]", `"prompt"`)
	s.ok("browser_tabs", args{"select": first})
	s.ok("browser_emulate", args{"permissions": "none"})
	s.expect(permissionStates, `["prompt","prompt"]`)
	s.ok("browser_back", nil)
	s.expect(permissionStates, `["prompt","prompt"]`)

	s.ok("browser_emulate", args{"tab": second, "permissions": "notifications"})
	s.ok("browser_close", args{"tab": second})
	s.ok("browser_navigate", args{"url": site.otherSite()})
	s.expect("Notification.permission", `"default"`)
}

func TestNoEmulatedPermissionIsStoredInAProfile(t *testing.T) {
	site := serve(t, pages{"/": "<!doctype html><p>Page"})
	dir, options := workProfile(t, "")
	s := start(t, append(options, "--profile-mode", "in-place")...)
	s.ok("browser_open", args{"url": site.URL})
	s.ok("browser_emulate", args{"permissions": "notifications,persistent-storage,geolocation", "geolocation": "48.85,2.35", "color_scheme": "dark"}).lacks("person allows")
	s.expect(permissionStates, `["granted","granted"]`)
	s.expect("await new Promise((found, failed) => navigator.geolocation.getCurrentPosition(p => found(p.coords.latitude), failed))", "48.85")
	s.ok("browser_close", nil)
	stored := readFile(t, filepath.Join(dir, "permissions.sqlite")) + readFile(t, filepath.Join(dir, "prefs.js"))
	for _, trace := range []string{"desktop-notification", "persistent-storage", site.URL + "geo", "PointerCapabilities"} {
		if strings.Contains(stored, trace) {
			t.Errorf("the profile holds %s", trace)
		}
	}
}

func TestWithoutTheInspectorWhatNeedsItFailsWhole(t *testing.T) {
	s := start(t, writable, "--no-inspector")
	s.ok("browser_open", args{"url": serve(t, pages{"/": `<!doctype html><button onclick="print()">Print</button>`}).URL})
	for name, value := range map[string]string{"color_scheme": "dark", "reduced_motion": "reduce", "media": "print", "network": "3g", "permissions": "notifications", "time": "2030-01-01"} {
		s.fails("browser_emulate", args{"device": "iPad", "locale": "de-DE", name: value}).has("Nothing was changed", "needs the inspector", "switched off")
	}
	s.expect(`[innerWidth, navigator.language, matchMedia("(hover: hover)").matches]`, `[1280,"en-US",true]`)
	s.ok("browser_emulate", args{"device": "iPad"}).has("no touch", "switched off")
	s.expect("innerWidth", "820")
	s.click("button").has("not printed")
	s.ok("browser_emulate", args{"reset": true}).has("Emulating nothing")
}
