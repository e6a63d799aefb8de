package devtools

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver"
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

// ConsoleEntry is one call of the console.
type ConsoleEntry struct {
	Time Time `json:"ts"`
	// Level is log, info, warn, error or debug.
	Level string `json:"level"`
	Text  string `json:"text"`
	URL   string `json:"url"`
	Line  int    `json:"line"`
}

// ErrorEntry is an uncaught exception or rejection, or an error that Firefox raised about the page.
type ErrorEntry struct {
	Time Time `json:"ts"`
	// Type is the error's name, such as TypeError, or BrowserError.
	Type   string `json:"type"`
	Text   string `json:"text"`
	URL    string `json:"url"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Stack  string `json:"stack"`
}

// Console lists the tab's console calls after since, oldest first, at their places in the original sources.
func (r *Recorder) Console(ctx context.Context, tab *webdriver.Tab, since time.Time) []ConsoleEntry {
	var messages []message
	r.inspect(tab, func(t *tabRecord) {
		messages = copies(slices.Concat(t.logs.items, t.complaints.items), func(m *message) bool { return m.time.After(since) })
	})
	slices.SortFunc(messages, func(a, b message) int { return cmp.Compare(a.cursor, b.cursor) })
	l, done := r.newLocator(ctx, tab, reportPatience)
	defer done()
	return l.consoleEntries(messages)
}

// Errors lists the tab's errors after since, oldest first, at their places in the original sources.
func (r *Recorder) Errors(ctx context.Context, tab *webdriver.Tab, since time.Time) []ErrorEntry {
	var messages []message
	r.inspect(tab, func(t *tabRecord) {
		messages = copies(t.errors.items, func(m *message) bool { return m.time.After(since) })
	})
	l, done := r.newLocator(ctx, tab, reportPatience)
	defer done()
	return l.errorEntries(messages)
}

func (l *locator) consoleEntries(messages []message) []ConsoleEntry {
	entries := make([]ConsoleEntry, len(messages))
	for i, m := range messages {
		at := l.blame(m.stack)
		text := l.recorder.show(m.text, maxKeptText) + l.causes(m.causes, maxKeptText)
		entries[i] = ConsoleEntry{Time: Time{m.time}, Level: m.level, Text: text, URL: at.URL, Line: at.Line}
	}
	return entries
}

func (l *locator) errorEntries(messages []message) []ErrorEntry {
	entries := make([]ErrorEntry, len(messages))
	for i, m := range messages {
		at := l.blame(m.stack)
		name := "BrowserError"
		if m.kind == Exception {
			name = cmp.Or(errorName.FindString(m.text.text), "Error")
		}
		entries[i] = ErrorEntry{
			Time: Time{m.time}, Type: name, Text: l.recorder.show(m.text, maxKeptText),
			URL: at.URL, Line: at.Line, Column: at.Column, Stack: strings.TrimSpace(l.trace(m.stack) + l.causes(m.causes, maxKeptText)),
		}
	}
	return entries
}

// causes writes a line for each cause of an error.
func (l *locator) causes(causes []thrown, limit int) string {
	var lines strings.Builder
	for _, cause := range causes {
		lines.WriteString("\n  caused by " + oneLine(l.recorder.show(cause.text, limit)))
		if at := l.blame(cause.stack); at.URL != "" {
			lines.WriteString(", at " + at.Relative(l.pageURL).String())
		}
	}
	return lines.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
