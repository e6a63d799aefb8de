// Package report diagnoses one page for a person, outside MCP.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/host"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/webdriver"
)

// Target says which page to diagnose, and how.
type Target struct {
	URL string
	// Timeout bounds the loading, and then the examination.
	Timeout time.Duration
	// Linger is how long to go on watching once the page has loaded.
	Linger     time.Duration
	Screenshot bool
}

// Diagnosis is what Diagnose found. Its text is masked, but comes from the page.
type Diagnosis struct {
	// Page has the final URL, the status and the title.
	Page     string
	Findings []DiagnosedFinding
	// Notices tell of dialogs, pop-ups and refusals.
	Notices  []string
	Requests int
	// JSON is the whole report, as devtools_report gives it, with the page's URL, title and status.
	JSON []byte
	// Screenshot is a PNG of the whole page, unless ScreenshotErr says why there is none.
	Screenshot    []byte
	ScreenshotErr error
}

// DiagnosedFinding is a finding as masked text.
type DiagnosedFinding struct {
	Kind devtools.FindingKind
	Text string
}

// Diagnose loads a page and reports on it, for a person rather than an MCP client.
func Diagnose(ctx context.Context, h *host.Host, target Target) (Diagnosis, error) {
	d, err := diagnose(ctx, h, target)
	d.ScreenshotErr = maskedError(h, d.ScreenshotErr)
	return d, maskedError(h, err)
}

func maskedError(h *host.Host, err error) error {
	if err == nil {
		return nil
	}
	text := h.Masker.Text(err.Error())
	if errors.Is(err, webdriver.ErrCertificate) {
		text += "\n--accept-insecure-certs allows it."
	}
	return errors.New(text)
}

func diagnose(ctx context.Context, h *host.Host, target Target) (d Diagnosis, err error) {
	// A bad or refused address needs no browser.
	if target.URL, err = webdriver.ResolveURL(target.URL, ""); err != nil {
		return d, err
	}
	if err := h.Policy.CheckURL(ctx, target.URL); err != nil {
		return d, err
	}
	in, err := h.Start(ctx, h.Settings.Firefox.Headed)
	if err != nil {
		return d, err
	}
	tab := in.Browser.Tabs()[0]
	outcome, err := target.load(ctx, tab)
	fatal := fatalFinding(err)
	if err != nil && fatal == nil {
		return d, err
	}
	outcome.URL = cmp.Or(outcome.URL, target.URL)
	ctx, cancel := target.bounded(ctx)
	defer cancel()
	// From any time, so that errors count also on a page that moved on to another.
	report, err := in.Recorder.BriefReport(ctx, tab, time.Unix(0, 0))
	if err != nil {
		return d, err
	}
	report.Findings = append(fatal, report.Findings...)
	d.Page, d.Requests = h.Masker.Text(reply.LocationLine(outcome)), in.Recorder.Counts(tab).Requests
	for _, finding := range report.Findings {
		d.Findings = append(d.Findings, DiagnosedFinding{finding.Kind, h.Masker.Text(finding.String())})
	}
	for _, notice := range tab.TakeNotices() {
		d.Notices = append(d.Notices, reply.Clip(h.Masker.Text(notice.String()), reply.MaxLineChars))
	}
	encoded, err := reply.EncodeJSON(struct {
		webdriver.Location
		Status  int      `json:"status"`
		Notices []string `json:"notices,omitempty"`
		devtools.Report
	}{outcome.Location, outcome.Status, d.Notices, report})
	d.JSON = []byte(h.Masker.Text(string(encoded)))
	if target.Screenshot {
		d.Screenshot, d.ScreenshotErr = wholePage(ctx, tab)
	}
	return d, err
}

func (target Target) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	late := &webdriver.Error{Kind: webdriver.ErrTimeout, Message: fmt.Sprintf("Timeout after %s (WEBDRIVER_COMMAND_TIMEOUT)", target.Timeout)}
	return context.WithTimeoutCause(ctx, target.Timeout, late)
}

func (target Target) load(ctx context.Context, tab *webdriver.Tab) (webdriver.Outcome, error) {
	tab.DismissDialogs(true)
	loading, cancel := target.bounded(ctx)
	defer cancel()
	outcome, err := tab.Navigate(loading, target.URL)
	if err != nil {
		return outcome, err
	}
	if outcome.Stayed {
		return outcome, reply.Problemf("There is no page to diagnose: the answer (HTTP %d) was a download or had no content", outcome.Status)
	}
	select {
	case <-time.After(target.Linger):
	case <-ctx.Done():
		return outcome, context.Cause(ctx)
	}
	// A page that has frozen meanwhile is as silent as one that is well.
	if _, err := tab.Location(ctx); fatalFinding(err) != nil {
		return outcome, err
	}
	return outcome, nil
}

// fatalFinding turns an error that is the page's own fault into a finding.
func fatalFinding(err error) []devtools.Finding {
	switch {
	case errors.Is(err, webdriver.ErrStuck):
		return []devtools.Finding{{Kind: "frozen", Text: "The page is frozen: a script runs without yielding"}}
	case errors.Is(err, webdriver.ErrCrashed):
		return []devtools.Finding{{Kind: "crash", Text: "The page crashed its tab"}}
	}
	return nil
}

func wholePage(ctx context.Context, tab *webdriver.Tab) ([]byte, error) {
	metrics, err := tab.Metrics(ctx)
	if err != nil {
		return nil, err
	}
	return tab.Screenshot(ctx, new(metrics.Capturable(metrics.Page)))
}
