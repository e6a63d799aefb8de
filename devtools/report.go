package devtools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver"
)

const maxReportFindings = 30

// Report is all that has gone wrong in a tab.
type Report struct {
	// Findings tell each failure once, causes first. The lists below are what they were made from.
	Findings []Finding    `json:"findings"`
	Errors   []ErrorEntry `json:"js_errors"`
	// ConsoleErrors has the errors, and then the warnings.
	ConsoleErrors []ConsoleEntry `json:"console_errors"`
	Failed        []Request      `json:"failed_resources"`
	Slow          []Request      `json:"slow_resources"`
	// BrowserWarnings are Firefox's own, as about quirks mode or autoplay. They need the inspector.
	BrowserWarnings []string `json:"browser_warnings,omitempty"`
	// Older counts the errors, warnings and failed requests from before the time that the report covers.
	Older Counts `json:"older,omitzero"`
	// Dropped counts the entries that made way for newer ones.
	Dropped Counts `json:"dropped,omitzero"`
	// Unavailable says why the report may be incomplete.
	Unavailable string `json:"network_capture_unavailable,omitempty"`
}

// String gives the findings, one to a line or two.
func (r Report) String() string {
	lines := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Report covers what happened after since, or the tab's present page if that is zero.
func (r *Recorder) Report(ctx context.Context, tab *webdriver.Tab, since time.Time) (Report, error) {
	return r.report(ctx, tab, since, allFindings)
}

// BriefReport is [Recorder.Report] for a reader: its findings name the chief problems, and count the rest.
func (r *Recorder) BriefReport(ctx context.Context, tab *webdriver.Tab, since time.Time) (Report, error) {
	return r.report(ctx, tab, since, maxReportFindings)
}

func (r *Recorder) report(ctx context.Context, tab *webdriver.Tab, since time.Time, limit int) (Report, error) {
	if tab.Closed() {
		return Report{}, &webdriver.Error{Kind: webdriver.ErrTabClosed, Message: "Tab " + tab.Name() + " has closed"}
	}
	report := Report{Failed: []Request{}, Slow: []Request{}, Dropped: r.Dropped(tab)}
	if !r.Capturing() {
		report.Unavailable = "capture is switched off, so nothing new is recorded"
	}
	var seen evidence
	var errors, complaints, warnings []message
	coversMessage := func(m *message) bool { return m.time.After(since) && (!since.IsZero() || m.cursor >= seen.page.start) }
	coversRequest := func(e *exchange) bool {
		return cmp.Or(e.end, time.Now()).After(since) && (!since.IsZero() || seen.page.holds(e))
	}
	r.inspect(tab, func(t *tabRecord) {
		seen = t.evidence()
		errors, complaints = copies(t.errors.items, coversMessage), copies(t.complaints.items, coversMessage)
		warnings = copies(t.warnings.items, coversMessage)
		report.Older = Counts{Console: len(t.complaints.items) - len(complaints), Errors: len(t.errors.items) - len(errors)}
	})
	for i := range seen.exchanges {
		e := &seen.exchanges[i]
		switch {
		case e.wentWrong() && coversRequest(e):
			report.Failed = append(report.Failed, r.summarize(e, seen.page))
		case e.wentWrong():
			report.Older.Requests++
		}
		if e.isSlow(seen.page) && coversRequest(e) {
			report.Slow = append(report.Slow, r.summarize(e, seen.page))
		}
	}
	slices.SortStableFunc(complaints, func(a, b message) int { return strings.Compare(a.level, b.level) })

	l, done := r.newLocator(ctx, tab, reportPatience)
	defer done()
	var symptom Finding
	if report.Findings, symptom = l.findings(seen.problems(coversMessage, coversRequest), seen.page, limit); symptom.Text != "" {
		report.Findings = append(report.Findings, symptom)
	}
	report.Errors, report.ConsoleErrors = l.errorEntries(errors), l.consoleEntries(complaints)
	report.BrowserWarnings = r.browserWarnings(warnings)
	return report, context.Cause(ctx)
}
