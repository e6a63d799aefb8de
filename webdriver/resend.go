package webdriver

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
)

// Before a reload sends a form again, Firefox asks in a dialog that WebDriver can neither see
// nor answer. So Firefox is told not to ask, and the request is stopped here instead.

func errWouldResend() error {
	return failure(ErrInvalid, "This page is the answer to a form, which reloading would send again. Navigate to its URL, or go back and submit the form")
}

// stopResend marks a held request that would send a form a second time. The frame then keeps its page.
func (f *Frame) stopResend(event *bidi.NetworkEvent) (stopped bool) {
	n := &f.navigation
	if event.RedirectCount > 0 {
		return false
	}
	n.intent, f.intent = cmp.Or(f.intent, n.intent), intentUnknown
	if n.arrived { // to Firefox, the reload of a page that is still loading is the same navigation
		f.shown = *n
	}
	// In a person's browser Firefox asks them, so what it sends has their consent.
	if event.Request.Method != http.MethodPost || !event.IsBlocked || f.browser().Info().Attached || !f.isResending(event.Request) {
		return false
	}
	*n = f.shown
	n.ended, n.intent = true, intentUnknown
	f.resends = append(f.resends, event.Request.ID)
	f.tab.notifyOnce(Notice{Kind: FormNotResent, Detail: event.Request.URL})
	return true
}

// takeResend reports whether stopResend marked the request.
func (f *Frame) takeResend(request string) (marked bool) {
	f.browser().locked(func() {
		marked = slices.Contains(f.resends, request)
		f.resends = slices.DeleteFunc(f.resends, func(id string) bool { return id == request })
	})
	return marked
}

func (f *Frame) isResending(request bidi.RequestData) bool {
	switch {
	case isFreshlySubmitted(request.Headers):
		return false
	case f.navigation.intent != intentUnknown:
		return f.navigation.intent == intentReload
	case f.shown.requested:
		return f.shown.posted && f.shown.url == request.URL
	}
	// A page that reloads also reloads what its frames showed.
	for around := f.parent; around != nil; around = around.parent {
		if n := around.navigation; n.intent == intentReload && !n.ended {
			return true
		}
	}
	return false
}

// isFreshlySubmitted reads the order of a POST's headers. Firefox adds the Referer, if any, after the
// body's headers when a form is submitted, and before them when it rebuilds the request from history.
func isFreshlySubmitted(headers bidi.Headers) bool {
	position := func(name string) int {
		return slices.IndexFunc(headers, func(h bidi.Header) bool { return strings.EqualFold(h.Name, name) })
	}
	return position("Referer") > position("Content-Type")
}
