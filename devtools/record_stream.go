package devtools

import (
	"strings"
	"time"

	"mcp-server-webdriver/internal/inspector"
)

const (
	maxStreamMessages = 100
	maxEventName      = 100
	maxStreamText     = 2 << 10
)

type streamMessage struct {
	time  time.Time
	sent  bool
	event string
	data  excerpt
}

func (m streamMessage) size() int { return 64 + len(m.event) + len(m.data.text) }

// recordStreamMessage gives a message to the handshake of its WebSocket, or the request of its event stream.
func (t *tabRecord) recordStreamMessage(context string, report inspector.StreamMessage) {
	var candidates []*exchange
	for _, e := range t.requests.items {
		if (e.kind == "websocket" || e.kind == "eventsource") && e.context == context && t.page.holds(e) && sameResource(e.request.URL, report.Stream) {
			candidates = append(candidates, e)
		}
	}
	if len(candidates) == 0 {
		return
	}
	e := candidates[len(candidates)-1] // an event stream makes a new request when it reconnects
	if e.kind == "websocket" && report.Ordinal >= 0 && report.Ordinal < len(candidates) {
		e = candidates[report.Ordinal]
	}
	m := streamMessage{time: report.Time.Time(), sent: report.Sent, event: strings.Clone(report.Event[:min(len(report.Event), maxEventName)]), data: excerptOf(report.Data, maxStreamText)}
	m.data.total = max(m.data.total, report.Size)
	grown := m.size()
	if len(e.messages) == maxStreamMessages {
		grown -= e.messages[0].size()
		e.messages = e.messages[1:] // not in place, since copies of the exchange share the array
		e.droppedMessages++
	}
	e.messages = append(e.messages, m)
	t.grow(e, grown)
}
