//go:build integration

package tests

import (
	"net/http"
	"strings"
	"testing"
)

const orderForm = `<form method=post action=/order><input name=item value=tea><button id=order>Order</button></form>`

func expectPosts(t *testing.T, site *site, wanted int) {
	t.Helper()
	if posts := site.requests("POST"); len(posts) != wanted {
		t.Errorf("the form was sent %d times, want %d", len(posts), wanted)
	}
}

func TestAPageThatReloadsNeverSendsItsFormAgain(t *testing.T) {
	t.Parallel()
	const noReferrer = `<meta name=referrer content=no-referrer>`
	for name, c := range map[string]struct{ form, answer string }{
		"while parsed":     {orderForm, `<script>location.reload()</script>`},
		"with no referrer": {noReferrer + orderForm, `<script>location.reload()</script>`},
		"by history":       {orderForm, `<body onload="history.go(0)">`},
		"in a frame":       {`<iframe name=f></iframe><base target=f>` + orderForm, `<script>location.reload()</script>`},
		"in a sandbox":     {`<iframe name=f sandbox=allow-scripts></iframe><base target=f>` + orderForm, `<script>location.reload()</script>`},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, pages{"/": c.form, "/order": c.answer + `<p>Thank you</p>`})
			s := browse(t, site.URL)
			told := s.click("#order")
			for range 5 { // the page may reload after the click has been answered
				if !strings.Contains(told.text, "form not sent again") {
					told = s.ok("browser_wait", args{"condition": "idle"})
				}
			}
			told.has("form not sent again", "/order")
			s.snapshot().has("Thank you")
			expectPosts(t, site, 1)
		})
	}
}

func TestAFormIsSentAgainOnlyBySubmittingIt(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": orderForm, "/order": orderForm + `<button id=again onclick="location.reload()">Again</button>`})
	s := browse(t, site.URL)
	s.click("#order")
	s.click("#again").has("form not sent again")
	s.fails("browser_press_key", args{"key": "f5"}).has("send again")
	expectPosts(t, site, 1)
	s.click("#order").has("/order 200").lacks("not sent")
	expectPosts(t, site, 2)
}

func TestReloadingAPageDoesNotSendTheFormInItsFrameAgain(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<iframe src=/form></iframe>`, "/form": orderForm, "/order": "Thank you"})
	s := browse(t, site.URL)
	s.click(s.snapshot().ref(`button "Order"`))
	s.ok("browser_refresh", nil)
	expectPosts(t, site, 1)
}

func TestAMetaRefreshDoesNotSendTheFormAgain(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": orderForm, "/order": byMethod(`<meta http-equiv=refresh content=0>`, "<p id=status>Shipped")})
	s := browse(t, site.URL)
	s.click("#order")
	s.ok("browser_wait", args{"selector": "#status"})
	expectPosts(t, site, 1)
}

func TestHistoryNeverSendsAFormAgain(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/":      orderForm,
		"/order": `<form method=post action=/pay><button>Pay</button></form>`,
		"/pay":   respond(200, "text/html", "Paid", "Cache-Control", "no-store"),
	})
	s := browse(t, site.URL)
	s.click("#order")
	s.click("button")
	s.call("browser_back", nil).has("/order") // Firefox may or may not have kept it
	s.fails("browser_refresh", nil).has("send again")
	s.fails("browser_forward", nil).has("answer to a form", "not sent again")
	s.fails("browser_refresh", nil).has("send again")
	expectPosts(t, site, 2)
}

func byMethod(posted, fetched string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		respond(200, "text/html", map[string]string{"POST": posted, "GET": fetched}[r.Method])(w, r)
	}
}

// Without a Referer, only the page's intent tells the two apart.
func TestASubmissionIsToldFromAReloadWithAndWithoutTheInspector(t *testing.T) {
	const page = `<meta name=referrer content=no-referrer>` + orderForm + `<button id=again onclick="location.reload()">Again</button>`
	for _, s := range []*server{browse(t, "about:blank"), start(t, writable, "--no-inspector")} {
		site := serve(t, pages{"/": page, "/order": page})
		s.ok("browser_open", args{"url": site.URL})
		s.click("#order")
		s.click("#order").lacks("not sent")
		s.click("#again").has("form not sent again")
		expectPosts(t, site, 2)
	}
}
