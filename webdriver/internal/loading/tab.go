// Package loading decides what a tab is waiting for: navigations, requests and downloads. Events
// and the time go in, and decisions come out. It has no I/O, clock, lock or goroutine.
package loading

import (
	"encoding/json"
	"time"

	"mcp-server-webdriver/internal/inspector"
	"mcp-server-webdriver/webdriver/bidi"
)

// Sequence orders the actions, navigations and requests of one browser.
type Sequence uint64

// Next returns a number higher than all before it.
func (s *Sequence) Next() uint64 {
	*s++
	return uint64(*s)
}

// Tab is the state of a tab, and of its top frame.
type Tab struct {
	*Frame
	Documents int       // how many it has shown
	LastUsed  time.Time // when its last action began

	// What its driver tells it.
	Acting, HasDialog      bool
	AsksBeforeResending    bool // Firefox does, so what it sends has the user's consent
	OnlyRequestedDownloads bool

	sequence     *Sequence
	opener       *Tab
	opened       uint64
	frames       map[*Frame]bool // its own, and the top frames of its pop-ups
	posted       bool            // the document is the answer to a POST
	postedURLs   []string        // of the latest such documents
	traffic      traffic
	downloads    int // under way
	lastDownload uint64
	allowance    allowance
}

// Frame is the state of a tab's top frame, or of an iframe.
type Frame struct {
	URL        string
	Navigation Navigation
	tab        *Tab
	parent     *Frame
	id         string
	shown      Navigation // the one that brought the present document, once another has begun
	intent     intent     // for the next navigation
	resends    []string   // held requests that are to be failed
}

// NewTab begins to follow a tab.
func NewTab(sequence *Sequence, id, url string) *Tab {
	t := &Tab{sequence: sequence, opened: sequence.Next(), traffic: traffic{inFlight: map[string]request{}}}
	t.traffic.forgetHabits()
	t.Frame = &Frame{URL: url, tab: t, id: id}
	t.frames = map[*Frame]bool{t.Frame: true}
	return t
}

// OpenedBy makes the tab a pop-up.
func (t *Tab) OpenedBy(opener *Tab) { t.opener, opener.frames[t.Frame] = opener, true }

// NewChild begins to follow an iframe.
func (f *Frame) NewChild(id string) *Frame {
	child := &Frame{tab: f.tab, parent: f, id: id}
	f.tab.frames[child] = true
	return child
}

// Remove stops anything from waiting for the frame.
func (f *Frame) Remove() {
	if delete(f.tab.frames, f); f.tab.opener != nil {
		delete(f.tab.opener.frames, f)
	}
}

// Change is what an event means for the driver, or "".
type Change string

// The kinds of [Change].
const (
	Arrived       Change = "arrived" // the frame has a new document
	Crashed       Change = "crashed"
	HandedOn      Change = "handed on" // to another program
	ResendStopped Change = "resend stopped"
	PrintAsked    Change = "print asked"
)

// Apply takes in an event of the frame. For those of downloads, see [Frame.BeginDownload].
func (f *Frame) Apply(event bidi.Event, now time.Time) Change {
	switch params := event.Params.(type) {
	case *bidi.NavigationInfo:
		return f.trackNavigation(event.Method, params, now)
	case *bidi.ChannelMessage:
		if params.Channel == IntentsChannel {
			return f.trackIntent(params.Data.Text())
		}
	case *bidi.ExtensionEvent:
		var told inspector.Intent
		if event.Method == inspector.IntentEvent && json.Unmarshal(params.Body, &told) == nil {
			return f.trackIntent(told.Intent)
		}
	case *bidi.NetworkEvent:
		if f.parent == nil && event.Method == bidi.BeforeRequestSent {
			f.tab.allowance.follow(params)
		}
		f.tab.traffic.track(event.Method, params, f.tab.sequence.Next(), f.tab.Acting)
		return f.trackDocumentRequest(event.Method, params, now)
	}
	return ""
}

// Busy reports whether the tab is loading or has requests in flight, streams and polling aside, and names those.
func (t *Tab) Busy() (busy bool, pending []string) {
	isLoading := t.Navigation.Requested && !t.Navigation.ended
	pending = t.traffic.pending(0, isLoading)
	return isLoading || len(pending) > 0, pending
}
