//go:build integration

package tests

import (
	"strings"
	"testing"
)

func TestEmulateAndUndo(t *testing.T) {
	site := serve(t, pages{"/": echoHeaders})
	s := browse(t, site.URL)
	const everything = `[innerWidth, innerHeight, screen.width, devicePixelRatio, screen.orientation.type, navigator.userAgent, navigator.language, new Date(0).getTimezoneOffset(), navigator.onLine]`
	before := s.script("return " + everything).content()

	s.ok("browser_emulate", args{"device": "iphone-14", "locale": "de_DE", "timezone": "Asia/Tokyo"}).has("iPhone 14 (390x844 at 3x)", "with touch")
	s.ok("browser_navigate", args{"url": site.otherSite()})
	s.ok("browser_get_text", nil).has("iPhone OS", "Accept-Language: de-DE")
	s.expect(`[innerWidth, screen.width, devicePixelRatio, screen.orientation.type, (1234.5).toLocaleString(), new Date(0).getHours()]`, `[390,390,3,"portrait-primary","1.234,5",9]`)

	s.ok("browser_emulate", args{"device": "Pixel landscape", "user_agent": "Robot/1", "locale": "none"}).has("Asia/Tokyo").lacks("de-DE")
	s.expect(`[innerWidth, navigator.userAgent, navigator.language]`, `[915,"Robot/1","en-US"]`)

	s.ok("browser_emulate", args{"offline": true})
	s.expect(`[navigator.onLine, await fetch("/").then(() => "fetched", () => "failed")]`, `[false,"failed"]`)

	s.ok("browser_emulate", args{"reset": true}).has("Emulating nothing")
	s.expect(everything, before)
	s.expect(`(await fetch("/")).status`, "200")
}

func TestEmulateGeolocation(t *testing.T) {
	site := serve(t, pages{"/": `<script>navigator.geolocation.getCurrentPosition(p => document.body.append("at " + p.coords.latitude))</script><body>`})
	s := browse(t, "about:blank")
	s.ok("browser_emulate", args{"geolocation": "48.85, 2.35"})
	for _, url := range []string{site.URL, site.otherSite()} {
		s.ok("browser_navigate", args{"url": url})
		s.ok("browser_wait", args{"selector": "text=at 48.85"})
	}
	s.ok("browser_emulate", args{"geolocation": "none"})
	s.expect(`(await navigator.permissions.query({name: "geolocation"})).state`, `"prompt"`)
}

func TestEmulateRefusesBadValuesWhole(t *testing.T) {
	s := browsePage(t, "page")
	for _, bad := range []struct{ name, value, says string }{
		{"device", "Nokia", "Pixel 7"},
		{"user_agent", "a\r\nX-Admin: 1", "one line"},
		{"user_agent", strings.Repeat("a", 513), "512"},
		{"locale", "de\r\nX-Admin: 1", "not a locale"},
		{"locale", "a-b-c", "not a locale"},
		{"timezone", "Mars/Olympus", "not a time zone"},
		{"geolocation", "91,0", "latitude"},
		{"geolocation", "NaN,0", "latitude"},
		{"color_scheme", "sepia", "dark"},
		{"reduced_motion", "less", "no-preference"},
		{"media", "tv", "print"},
		{"network", "5g", "slow-3g"},
		{"permissions", "notifications,camera", "persistent-storage"},
		{"permissions", "geolocation", "needs an emulated position"},
		{"time", "tomorrow", "not a time"},
		{"time", "2030-02-30", "not a time"},
	} {
		arguments := args{"device": "iPad", "timezone": "Pacific/Chatham", "offline": true, "color_scheme": "dark"}
		arguments[bad.name] = bad.value
		s.fails("browser_emulate", arguments).has(bad.says)
	}
	s.ok("browser_emulate", nil).has("Emulating nothing")
	s.expect(`[innerWidth, navigator.onLine, Intl.DateTimeFormat().resolvedOptions().timeZone == "Pacific/Chatham"]`, "[1280,true,false]")
}
