package devtools

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/bidi"
)

const (
	observerName = "observer"
	// maxWaitingReports bounds the reports of errors that the page went on to handle, which no log entry follows.
	maxWaitingReports = 64
)

//go:embed page/dist/observer.js
var observerSource string

var observerScript = webdriver.NewScript(observerName, observerSource)

// The kinds of pageReport.
const (
	reportUncaught = "uncaught"
	reportLogged   = "logged"
	reportSent     = "sent"
	reportReceived = "received"
)

// pageReport is what page/observer.entry.ts knows and Firefox's events leave out.
type pageReport struct {
	Kind string
	// Match is a part of the text that Firefox's own entry will have.
	Match string
	// Chain is a thrown value, its cause, that one's cause and so on.
	Chain []struct{ Text, Stack string }
	At    Position

	// Of a message on a WebSocket or an event stream.
	Stream, Event, Data string
	Ordinal, Size       int
	Time                bidi.Timestamp

	context string
}

func (t *tabRecord) recordReport(event *bidi.ChannelMessage) {
	report := pageReport{context: event.ContextID()}
	if json.Unmarshal([]byte(event.Data.Text()), &report) != nil {
		return
	}
	if report.Kind == reportSent || report.Kind == reportReceived {
		t.recordStreamMessage(report)
		return
	}
	if len(t.reports) == maxWaitingReports {
		t.reports = slices.Delete(t.reports, 0, 1)
	}
	t.reports = append(t.reports, report)
}

// takeReport finds the report that was sent ahead of a log entry.
func (t *tabRecord) takeReport(entry *bidi.LogEntry) (pageReport, bool) {
	i := slices.IndexFunc(t.reports, func(report pageReport) bool {
		return report.context == entry.ContextID() && (report.Kind == reportLogged) == (entry.Type == "console") && strings.Contains(entry.Text, report.Match)
	})
	if i < 0 {
		return pageReport{}, false
	}
	report := t.reports[i]
	t.reports = slices.Delete(t.reports, i, i+1)
	return report, true
}
