package devtools

import (
	"regexp"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// firstErrorsKept is how many of a page's first errors outlast a flood of later ones, which they are likely to have caused.
const firstErrorsKept = 20

// message is a console call, an uncaught error, or an error that Firefox raised about the page.
type message struct {
	cursor Cursor
	// step is where the action that the message belongs to began.
	step  Cursor
	time  time.Time
	kind  FindingKind
	level string
	thrown
	causes []thrown
	early  bool
	// hasStack is unset where the stack is only a position.
	hasStack bool
	// hasError is set for a console call that was given an Error.
	hasError bool
	// ownStack is set where the stack is that Error's, and not the console call's.
	ownStack bool
	// merged is set when a request's finding tells the same.
	merged bool
}

type thrown struct {
	text  excerpt
	stack []Position
}

func (m *message) precious() bool { return m.early }

func (m *message) size() (bytes int) {
	for _, t := range append([]thrown{m.thrown}, m.causes...) {
		bytes += len(t.text.text)
		for _, frame := range t.stack {
			bytes += len(frame.URL) + len(frame.Function) + 64
		}
	}
	return bytes
}

// isParseError reports whether the message is about a script that did not get to run.
func (m *message) isParseError() bool {
	return strings.HasPrefix(m.text.text, "SyntaxError") && !m.hasStack && len(m.stack) == 1
}

var errorName = regexp.MustCompile(`^(\w*(?:Error|Exception))\b`)

func (t *tabRecord) recordLog(entry *bidi.LogEntry, now Cursor) {
	m := &message{cursor: now, step: t.latestAsked, time: entry.Timestamp.Time(), level: entry.Level, kind: ConsoleError}
	m.stack = framesOf(entry.StackTrace)
	m.hasStack = len(m.stack) > 0
	if m.level == "info" && entry.Method != "info" {
		m.level = "log"
	}
	buffer := &t.logs
	if entry.Type == "console" {
		m.text = excerptOf(consoleText(entry), maxKeptText)
		if m.level == "warn" || m.level == "error" {
			buffer = &t.complaints
		}
		m.hasError = t.complete(m, entry)
	} else {
		buffer, m.kind, m.text = &t.errors, BrowserError, excerptOf(entry.Text, maxKeptText)
		if errorName.MatchString(entry.Text) || strings.HasPrefix(entry.Text, "uncaught exception") {
			m.kind = Exception
		}
		t.complete(m, entry)
		if m.kind == BrowserError && t.explainRequest(m.text.text, now) {
			return // the request has the true reason, which the message often lacks
		}
		m.merged = m.isParseError() && t.explainScript(m.stack[0].URL, now)
	}
	if m.level == "error" && !m.merged {
		t.errorsOnPage++
		m.early, t.latestTrouble = t.errorsOnPage <= firstErrorsKept, now
	}
	buffer.add(m)
}

// complete adds what the page's observer knows of the error, and reports whether it knew anything.
func (t *tabRecord) complete(m *message, entry *bidi.LogEntry) bool {
	report, found := t.takeReport(entry)
	if !found {
		return false
	}
	for i, link := range report.Chain {
		value := thrown{text: excerptOf(link.Text, maxKeptText), stack: parseStack(link.Stack)}
		if len(link.Text) >= maxKeptText+cutMargin { // the observer has cut it
			value.text.total = max(len(entry.Text), len(link.Text)+1)
		}
		if i > 0 {
			m.causes = append(m.causes, value)
			continue
		}
		if len(value.stack) > 0 {
			m.stack, m.ownStack = value.stack, true
		}
		if strings.HasPrefix(entry.Text, "uncaught exception") {
			m.text = excerpt{"Uncaught " + value.text.text, len("Uncaught ") + value.text.total}
		}
	}
	if report.Kind == reportUncaught {
		m.kind = Exception
	}
	if m.hasStack = len(m.stack) > 0; !m.hasStack {
		m.stack = appendFrame(nil, report.At)
	}
	return true
}
