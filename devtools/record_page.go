package devtools

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/bidi"
)

const (
	observerName = "observer"
	// maxWaitingReports bounds the reports of errors that the page went on to handle, which no log entry follows.
	maxWaitingReports = 64
	maxStackFrames    = 30
	maxFrameBytes     = 1 << 10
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

var stackLine = regexp.MustCompile(`(?m)^([^@\n]*)@(.*):(\d+):(\d+)$`)

// parseStack reads the stack property of an Error.
func parseStack(stack string) (frames []Position) {
	for _, match := range stackLine.FindAllStringSubmatch(stack, maxStackFrames) {
		line, _ := strconv.Atoi(match[3])
		column, _ := strconv.Atoi(match[4])
		frames = appendFrame(frames, Position{Function: match[1], URL: match[2], Line: line, Column: column})
	}
	return frames
}

func framesOf(trace bidi.StackTrace) (frames []Position) {
	for _, f := range trace.CallFrames[:min(len(trace.CallFrames), maxStackFrames)] {
		frames = appendFrame(frames, Position{Function: f.FunctionName, URL: f.URL, Line: f.LineNumber + 1, Column: f.ColumnNumber + 1})
	}
	return frames
}

// appendFrame leaves out frames that are not the page's: ours, and Firefox's own.
func appendFrame(frames []Position, p Position) []Position {
	if p.Line < 1 || len(p.URL)+len(p.Function) > maxFrameBytes || !strings.Contains(p.URL, "/") || isBrowserURL(p.URL) {
		return frames
	}
	p.URL, p.Function = strings.Clone(p.URL), strings.Clone(plainFunctionName(p.Function))
	return append(frames, p)
}

// plainFunctionName turns Firefox's "async*outer/inner/<" into "inner".
func plainFunctionName(name string) string {
	name = strings.TrimRight(name[strings.LastIndex(name, "*")+1:], "/<")
	return name[strings.LastIndex(name, "/")+1:]
}

func isBrowserURL(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	return slices.Contains([]string{"chrome", "resource", "about", "data"}, scheme)
}
