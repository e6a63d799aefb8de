package webdriver

import (
	"context"
	"net/http"
	neturl "net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// How long a navigation is waited for, from each of its stages.
const (
	patienceForRequest   = 2 * time.Second
	patienceForDocument  = 10 * time.Second
	patienceForLoad      = 5 * time.Second
	patienceForErrorPage = time.Second
	patienceForRepeat    = 250 * time.Millisecond
)

const crashPage = "about:tabcrashed"

// maxHistoryEntries is how many Firefox keeps for a tab.
const maxHistoryEntries = 50

// navigation is the latest attempt to load a document in a frame.
type navigation struct {
	id        string
	started   uint64
	requests  []string // under way: going to the same URL again is the same navigation to Firefox
	url       string
	status    int
	failure   string // Firefox's name for a network error
	refusal   error
	verdict   func() error // as the frame's
	intent    intent
	patience  time.Time
	requested bool
	posted    bool
	arrived   bool
	errorPage string
	ended     bool

	restored   bool // from the back-forward cache
	isDownload bool
}

func (n *navigation) waitFor(d time.Duration) { n.patience = time.Now().Add(d) }

func (n *navigation) awaitsServer() bool {
	return n.requested && n.status == 0 && n.failure == "" && !n.arrived && !n.ended
}

// mayBeRepeated reports whether the request was called off as it is when another is about to replace it.
func (n *navigation) mayBeRepeated() bool {
	return IsCancellation(n.failure) && n.status == 0 && !n.arrived && n.refusal == nil
}

// isRestoredBy reports whether the event is the only sign that Firefox gives of a return to about:blank, or from the back-forward cache.
func (f *Frame) isRestoredBy(event bidi.Event) bool {
	realm, ok := event.Params.(*bidi.RealmInfo)
	n := f.navigation
	return ok && realm.Type == "window" && realm.Sandbox == "" && f.parent == nil && f.tab.documents > 0 &&
		n.id != "" && !n.requested && !n.arrived && !n.ended && (strings.HasPrefix(n.url, "http") || n.url == "about:blank")
}

func (f *Frame) trackNavigation(method string, info *bidi.NavigationInfo) {
	n := &f.navigation
	switch method {
	case bidi.FragmentNavigated, bidi.HistoryUpdated:
		f.url = info.URL
		// A page may take over a navigation and stay in its document.
		n.ended = n.ended || (!n.requested && !n.arrived)
	case bidi.NavigationStarted:
		if n.arrived {
			f.shown = *n
		}
		*n = navigation{id: info.Navigation, started: f.browser().tick(), url: info.URL, intent: f.intent}
		f.intent = intentUnknown
		n.waitFor(patienceForRequest)
		if isForAnotherProgram(info.URL) {
			f.noteExternalLink(info.URL)
		}
	case bidi.NavigationCommitted:
		// A tab that crashes in the background turns blank, with no navigation begun.
		if f.parent == nil && n.arrived && info.URL == "about:blank" && strings.Contains(f.url, "://") {
			f.commit(crashPage)
			return
		}
		if n.id != info.Navigation {
			*n = navigation{id: info.Navigation, started: f.browser().tick(), url: info.URL}
		}
		f.commit(info.URL)
	case bidi.DOMContentLoaded:
		n.ended = n.ended || (n.id == info.Navigation && n.errorPage != "") // error pages have no load event
	case bidi.Load:
		n.ended = n.ended || (n.id == info.Navigation && n.arrived)
	case bidi.NavigationFailed:
		n.ended = n.ended || n.id == info.Navigation
	}
}

func (f *Frame) commit(url string) {
	n, t := &f.navigation, f.tab
	n.arrived, n.ended = true, n.restored
	n.waitFor(patienceForLoad)
	f.installed, f.document, f.verdict = nil, document{}, nil
	for _, child := range f.children {
		child.remove()
	}
	page, query, _ := strings.Cut(url, "?")
	if page == crashPage {
		n.ended = true
		t.crash(failure(ErrCrashed, "Tab %s has crashed. Navigate or reload to use it again", t.name))
		return
	}
	if slices.Contains([]string{"about:neterror", "about:certerror", "about:httpsonlyerror", "about:blocked"}, page) {
		if n.url == url { // Firefox refused before any request
			details, _ := neturl.ParseQuery(query)
			n.url = details.Get("u")
		}
		n.errorPage, url = url, n.url
	}
	f.url, n.url = url, url
	f.noteVisit()
	// Interception never sees file: loads, so such a document is shut off once it is there.
	if policy := f.browser().options.Policy; policy != nil && strings.HasPrefix(url, "file:") {
		verdict := sync.OnceValue(func() error { return policy.CheckURL(t.life, url) })
		f.verdict, n.verdict = verdict, verdict
		go func() { _ = verdict() }() // now, while the file is as it was loaded, but not under the lock
	}
	if f.parent != nil {
		return
	}
	t.documents++
	t.title = ""
	t.posted = n.posted || (n.restored && slices.Contains(t.postedURLs, url))
	if n.posted {
		t.postedURLs = append(t.postedURLs[max(len(t.postedURLs)-maxHistoryEntries, 0):], url)
	}
	t.traffic.leavePage(n.started)
	if t.process.Err() != nil {
		t.process, t.crash = context.WithCancelCause(t.life)
	}
	if t.action != nil {
		go t.watchLoading()
	}
}

func (f *Frame) trackDocumentRequest(method string, event *bidi.NetworkEvent) {
	n := &f.navigation
	if event.Navigation == "" || event.Navigation != n.id {
		return
	}
	others := slices.DeleteFunc(slices.Clone(n.requests), func(id string) bool { return id == event.Request.ID })
	switch method {
	case bidi.BeforeRequestSent:
		if f.stopResend(event) {
			return
		}
		n.requested, n.url, n.status, n.failure = true, event.Request.URL, 0, ""
		n.requests, n.posted = append(others, event.Request.ID), event.Request.Method == http.MethodPost
		if !n.arrived {
			n.ended = false
			n.waitFor(patienceForDocument)
		}
	case bidi.ResponseStarted, bidi.ResponseCompleted:
		if event.Response != nil && n.url == event.Request.URL {
			n.status = event.Response.Status
		}
	case bidi.FetchError:
		n.requests = others
		isReplaced := len(others) > 0 && IsCancellation(event.ErrorText)
		if isReplaced || n.isDownload || (n.arrived && n.errorPage == "") {
			return
		}
		n.failure = event.ErrorText
		n.ended = n.ended || IsCancellation(event.ErrorText)
		if n.mayBeRepeated() {
			n.waitFor(patienceForRepeat)
		} else if !n.arrived {
			n.waitFor(patienceForErrorPage)
		}
	}
}
