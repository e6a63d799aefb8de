package loading

import (
	"cmp"
	"net/http"
	neturl "net/url"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver/bidi"
)

const (
	crashPage         = "about:tabcrashed"
	maxHistoryEntries = 50 // as many as Firefox keeps for a tab
)

var (
	errorPages     = []string{"about:neterror", "about:certerror", "about:httpsonlyerror", "about:blocked"}
	firefoxSchemes = []string{"http", "https", "file", "about", "blob", "data", "javascript", "view-source", "moz-extension", "resource", "chrome", "jar"}
)

// Navigation is the latest attempt to load a document in a frame.
type Navigation struct {
	ID, URL            string
	Status             int
	Requested, Arrived bool
	Failure            string // Firefox's name for a network error
	ErrorPage          string
	Refusal            error // set by the driver, if it fails the request

	started                   uint64
	requests                  []string // under way: going to the same URL again is the same navigation to Firefox
	intent                    intent
	deadline                  time.Time
	posted, ended, isDownload bool
	restored                  bool // from the back-forward cache
}

// AwaitsServer reports whether the request is out, and nothing has come of it.
func (n Navigation) AwaitsServer() bool {
	return n.Requested && n.Status == 0 && n.Failure == "" && !n.Arrived && !n.ended
}

// Stayed reports whether the request is over, and has left the frame its page.
func (n Navigation) Stayed() bool { return n.Requested && n.ended && !n.Arrived }

// LostFormAnswer reports whether Firefox went back to the answer to a form, and had not kept it.
func (n Navigation) LostFormAnswer() bool {
	return n.posted && n.Failure == "NS_ERROR_DOCUMENT_NOT_CACHED"
}

// Fault gives Firefox's name for why no page came, or "", and whether the site's certificate is to blame.
func (n Navigation) Fault() (name string, isUntrusted bool) {
	// Firefox shows an error page for an HTTP error with no body, but the status says it all.
	if n.Status == http.StatusNoContent || n.Status == http.StatusResetContent || n.Status >= http.StatusBadRequest {
		return "", false
	}
	page, query, _ := strings.Cut(n.ErrorPage, "?")
	details, _ := neturl.ParseQuery(query)
	return cmp.Or(n.Failure, details.Get("e"), page), page == "about:certerror"
}

// mayBeRepeated reports whether the request was called off as it is when another is about to replace it.
func (n Navigation) mayBeRepeated() bool {
	return web.IsCancellation(n.Failure) && n.Status == 0 && !n.Arrived && n.Refusal == nil
}

// Interpret turns the only sign that Firefox gives of a return to about:blank, or from the
// back-forward cache, into a committed navigation. It returns any other event as it is.
func (f *Frame) Interpret(event bidi.Event) bidi.Event {
	realm, ok := event.Params.(*bidi.RealmInfo)
	n := &f.Navigation
	isPending := n.ID != "" && !n.Requested && !n.Arrived && !n.ended && (strings.HasPrefix(n.URL, "http") || n.URL == "about:blank")
	if !ok || realm.Type != "window" || realm.Sandbox != "" || f.parent != nil || f.tab.Documents == 0 || !isPending {
		return event
	}
	n.restored = true
	return bidi.Event{Method: bidi.NavigationCommitted, Params: &bidi.NavigationInfo{InContext: realm.InContext, Navigation: n.ID, URL: n.URL}}
}

func (f *Frame) trackNavigation(method string, info *bidi.NavigationInfo, now time.Time) Change {
	n := &f.Navigation
	switch method {
	case bidi.FragmentNavigated, bidi.HistoryUpdated:
		f.URL = info.URL
		// A page may take over a navigation and stay in its document.
		n.ended = n.ended || (!n.Requested && !n.Arrived)
	case bidi.NavigationStarted:
		if n.Arrived {
			f.shown = *n
		}
		*n = Navigation{ID: info.Navigation, started: f.tab.sequence.Next(), URL: info.URL, intent: f.intent, deadline: now.Add(RequestTimeout)}
		f.intent = intentUnknown
		// Firefox hands such as mailto: and tel: on, and says no more of them.
		if scheme, _, found := strings.Cut(info.URL, ":"); found && !slices.Contains(firefoxSchemes, scheme) {
			n.ended = true
			return HandedOn
		}
	case bidi.NavigationCommitted:
		// A tab that crashes in the background turns blank, with no navigation begun.
		if f.parent == nil && n.Arrived && info.URL == "about:blank" && strings.Contains(f.URL, "://") {
			return f.commit(crashPage, now)
		}
		if n.ID != info.Navigation {
			*n = Navigation{ID: info.Navigation, started: f.tab.sequence.Next(), URL: info.URL}
		}
		return f.commit(info.URL, now)
	case bidi.DOMContentLoaded:
		n.ended = n.ended || (n.ID == info.Navigation && n.ErrorPage != "") // error pages have no load event
	case bidi.Load:
		n.ended = n.ended || (n.ID == info.Navigation && n.Arrived)
	case bidi.NavigationFailed:
		n.ended = n.ended || n.ID == info.Navigation
	}
	return ""
}

func (f *Frame) commit(url string, now time.Time) Change {
	n, t := &f.Navigation, f.tab
	page, query, _ := strings.Cut(url, "?")
	n.Arrived, n.ended, n.deadline = true, n.restored || page == crashPage, now.Add(LoadTimeout)
	if page == crashPage {
		return Crashed
	}
	if slices.Contains(errorPages, page) {
		if n.URL == url { // Firefox refused before any request
			details, _ := neturl.ParseQuery(query)
			n.URL = details.Get("u")
		}
		n.ErrorPage, url = url, n.URL
	}
	if f.URL, n.URL = url, url; f.parent == nil {
		t.Documents++
		t.posted = n.posted || (n.restored && slices.Contains(t.postedURLs, url))
		if n.posted {
			t.postedURLs = append(t.postedURLs[max(len(t.postedURLs)-maxHistoryEntries, 0):], url)
		}
		t.traffic.leavePage(n.started)
	}
	return Arrived
}

func (f *Frame) trackDocumentRequest(method string, event *bidi.NetworkEvent, now time.Time) Change {
	n := &f.Navigation
	if event.Navigation == "" || event.Navigation != n.ID {
		return ""
	}
	others := slices.DeleteFunc(slices.Clone(n.requests), func(id string) bool { return id == event.Request.ID })
	switch method {
	case bidi.BeforeRequestSent:
		if f.stopResend(event) {
			return ResendStopped
		}
		n.Requested, n.URL, n.Status, n.Failure = true, event.Request.URL, 0, ""
		n.requests, n.posted = append(others, event.Request.ID), event.Request.Method == http.MethodPost
		if !n.Arrived {
			n.ended, n.deadline = false, now.Add(documentTimeout)
		}
	case bidi.ResponseStarted, bidi.ResponseCompleted:
		if event.Response != nil && n.URL == event.Request.URL {
			n.Status = event.Response.Status
		}
	case bidi.FetchError:
		n.requests = others
		isReplaced := len(others) > 0 && web.IsCancellation(event.ErrorText)
		if isReplaced || n.isDownload || (n.Arrived && n.ErrorPage == "") {
			break
		}
		n.Failure, n.ended = event.ErrorText, n.ended || web.IsCancellation(event.ErrorText)
		if n.mayBeRepeated() {
			n.deadline = now.Add(repeatTimeout)
		} else if !n.Arrived {
			n.deadline = now.Add(errorPageTimeout)
		}
	}
	return ""
}
