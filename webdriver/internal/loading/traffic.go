package loading

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
)

const (
	// A request that was made this often with no action to prompt it is polling.
	pollingUnprompted = 2
	// So is one that an action makes this often.
	pollingPrompted    = 4
	maxRequestsTracked = 50_000
	maxHabits          = 2000
)

// traffic knows which of a tab's requests are in flight, and which of them an action should wait for.
type traffic struct {
	// lastBegan is when the last request began.
	lastBegan uint64

	inFlight   map[string]request
	unprompted map[string]int // by pattern
	prompted   map[string]int // by URL, in the present action
	// lastEnded is the awaited request that ended last, at the time ended.
	lastEnded request
	ended     uint64
}

type request struct {
	started uint64
	label   string
	pattern string
	// url and context let the page tell whether the answer has reached it.
	url, context string
	// awaited requests change the page when they end; the others only delay its load event.
	awaited bool
}

func (t *traffic) track(method string, event *bidi.NetworkEvent, now uint64, acting bool) {
	id := event.Request.ID
	switch method {
	case bidi.BeforeRequestSent:
		if _, known := t.inFlight[id]; !known && strings.HasPrefix(event.Request.URL, "http") && len(t.inFlight) < maxRequestsTracked {
			t.begin(event, now, acting)
		}
	case bidi.ResponseStarted:
		if event.Response != nil && isStream(event.Response.MimeType) {
			delete(t.inFlight, id)
		}
	case bidi.ResponseCompleted:
		if event.Response == nil || event.Response.Status/100 != 3 || event.Response.Headers.Get("Location") == "" {
			t.end(id, now)
		}
	case bidi.FetchError:
		awaited := t.inFlight[id].awaited
		t.end(id, now)
		if awaited {
			t.lastEnded.url = "" // the page may keep no timing of a failure
		}
	}
}

func (t *traffic) end(id string, now uint64) {
	if r := t.inFlight[id]; r.awaited {
		t.lastEnded, t.ended = r, now
	}
	delete(t.inFlight, id)
}

func (t *traffic) begin(event *bidi.NetworkEvent, now uint64, acting bool) {
	data := event.Request
	t.lastBegan = now
	if data.Headers.Get("Sec-WebSocket-Version") != "" || isStream(data.Headers.Get("Accept")) {
		return
	}
	if len(t.unprompted)+len(t.prompted) > maxHabits {
		t.forgetHabits()
	}
	// Polls differ in their query, if only by a timestamp. Calls to one RPC endpoint differ in size.
	address, _, _ := strings.Cut(data.URL, "?")
	pattern := fmt.Sprint(data.Method, address, data.BodySize)
	if !acting {
		t.unprompted[pattern]++
	} else if data.Method == http.MethodGet {
		t.prompted[data.URL]++
	}
	changesPage := data.InitiatorType == "fetch" || data.InitiatorType == "xmlhttprequest" || data.Destination == "script" || data.Destination == "style"
	polling := t.unprompted[pattern] >= pollingUnprompted || t.prompted[data.URL] >= pollingPrompted
	t.inFlight[data.ID] = request{
		started: now, label: data.Method + " " + data.URL, pattern: pattern, url: data.URL, context: event.Context, awaited: changesPage && !polling,
	}
}

func isStream(mimeType string) bool {
	return slices.ContainsFunc([]string{"text/event-stream", "application/x-ndjson", "multipart/x-mixed-replace"},
		func(stream string) bool { return strings.HasPrefix(mimeType, stream) })
}

func (t *traffic) forgetHabits() {
	t.unprompted, t.prompted = map[string]int{}, map[string]int{}
}

// beginAction takes a GET that is still open from before for a long poll.
func (t *traffic) beginAction() {
	clear(t.prompted)
	for _, r := range t.inFlight {
		if r.awaited && strings.HasPrefix(r.label, http.MethodGet) {
			t.unprompted[r.pattern]++
		}
	}
}

// leavePage forgets the requests that began before the navigation to the next page did.
func (t *traffic) leavePage(navigationStarted uint64) {
	maps.DeleteFunc(t.inFlight, func(_ string, r request) bool { return r.started < navigationStarted })
	t.forgetHabits()
}

func (t *traffic) awaits(since uint64) bool {
	for _, r := range t.inFlight {
		if r.awaited && r.started > since {
			return true
		}
	}
	return false
}

func (t *traffic) pending(since uint64, all bool) []string {
	var labels []string
	for _, r := range t.inFlight {
		if r.started > since && (r.awaited || all) {
			labels = append(labels, r.label)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}
