//go:build integration

package tests

import (
	"net/http"
	"testing"
)

func TestPopupsAreAnnounced(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/":      `<a href=/help target=_blank>Help</a><button onclick="open('/allow', 'w', 'width=400,height=300')">Sign in</button><p id=out>`,
		"/help":  "<title>Help</title>Help text",
		"/allow": `<button onclick="opener.out.textContent = 'Signed in'; window.close()">Allow</button>`,
	})
	s := browse(t, site.URL)
	help := s.click("text=Help").match(`opened tab (t\d+) ` + site.URL + "/help")
	s.ok("browser_wait", args{"tab": help, "condition": "text:Help text"})
	s.ok("browser_get_url", nil).lacks("/help")
	s.ok("browser_close", args{"tab": help})

	popup := s.click("text=Sign in").match(`opened tab (t\d+)`)
	s.ok("browser_tabs", args{"select": popup}).has(`"tab":"` + popup + `","selected":true`)
	s.click("text=Allow").has("closed itself", "is selected now")
	s.snapshot().has("Signed in")
}

func TestTabsWorkSideBySide(t *testing.T) {
	t.Parallel()
	arrived, release := make(chan struct{}), make(chan struct{})
	site := serve(t, pages{"/": "<button>Here</button>", "/held": func(w http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-release
		respond(200, "text/html", "At last")(w, r)
	}})
	s := browse(t, site.URL)
	first := decoded[args](s.ok("browser_status", nil))["tab"]
	ref := s.snapshot().ref("Here")
	second := s.ok("browser_open", args{"url": site.URL, "new_tab": true}).match(`tab (t\d+)`)
	defer s.ok("browser_close", args{"tab": second})
	s.fails("browser_click", args{"selector": ref}).has("is in tab")

	done := make(chan reply)
	go func() { done <- s.call("browser_navigate", args{"url": "/held"}) }()
	<-arrived
	s.ok("browser_click", args{"selector": ref, "tab": first})
	close(release)
	(<-done).has("/held 200")
	s.fails("browser_snapshot", args{"tab": "t999"}).has("The tabs are")
}
