package loading

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
)

// Before a reload sends a form again, Firefox asks in a dialog that WebDriver can neither see
// nor answer. So Firefox is told not to ask, and the request is stopped here instead.

// IntentsChannel is where page/intents.entry.ts tells what a page is about to do, unless the inspector does.
const IntentsChannel = "intents"

type intent string

const (
	intentUnknown intent = "" // a document with an opaque origin has no navigate event
	intentReload  intent = "reload"
	intentOther   intent = "other"
)

func (f *Frame) trackIntent(told string) Change {
	switch told {
	case "print":
		return PrintAsked
	case string(intentReload):
		f.intent = intentReload
	default:
		f.intent = intentOther
	}
	return ""
}

// IntendReload announces a reload, unless that would send a form a second time.
func (t *Tab) IntendReload() (allowed bool) {
	if !t.posted {
		t.intent = intentReload
	}
	return !t.posted
}

// stopResend marks a held request that would send a form a second time. The frame then keeps its page.
func (f *Frame) stopResend(event *bidi.NetworkEvent) (stopped bool) {
	n := &f.Navigation
	if event.RedirectCount > 0 {
		return false
	}
	n.intent, f.intent = cmp.Or(f.intent, n.intent), intentUnknown
	if n.Arrived { // to Firefox, the reload of a page that is still loading is the same navigation
		f.shown = *n
	}
	if event.Request.Method != http.MethodPost || !event.IsBlocked || f.tab.AsksBeforeResending || !f.isResending(event.Request) {
		return false
	}
	*n = f.shown
	n.ended, n.intent = true, intentUnknown
	f.resends = append(f.resends, event.Request.ID)
	return true
}

// TakeResend reports, once, whether a held request must be failed because it would send a form again.
func (f *Frame) TakeResend(request string) bool {
	marked := slices.Contains(f.resends, request)
	f.resends = slices.DeleteFunc(f.resends, func(id string) bool { return id == request })
	return marked
}

func (f *Frame) isResending(request bidi.RequestData) bool {
	switch {
	case isFreshlySubmitted(request.Headers):
		return false
	case f.Navigation.intent != intentUnknown:
		return f.Navigation.intent == intentReload
	case f.shown.Requested:
		return f.shown.posted && f.shown.URL == request.URL
	}
	// A page that reloads also reloads what its frames showed.
	for around := f.parent; around != nil; around = around.parent {
		if n := around.Navigation; n.intent == intentReload && !n.ended {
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
