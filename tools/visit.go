package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/webdriver"
)

// Visit says which page to diagnose, and how.
type Visit struct {
	URL string
	// Timeout bounds the loading, and then the examination.
	Timeout time.Duration
	// Linger is how long to go on watching once the page has loaded.
	Linger     time.Duration
	Screenshot bool
}

// Diagnosis is what one visit found. Its text is masked, but comes from the page.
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
func (h *Host) Diagnose(ctx context.Context, v Visit) (Diagnosis, error) {
	d, err := h.diagnose(ctx, v)
	d.ScreenshotErr = h.maskedError(d.ScreenshotErr)
	return d, h.maskedError(err)
}

func (h *Host) maskedError(err error) error {
	if err == nil {
		return nil
	}
	text := h.masker.Text(err.Error())
	if errors.Is(err, webdriver.ErrCertificate) {
		text += "\n--accept-insecure-certs allows it."
	}
	return errors.New(text)
}

func (h *Host) diagnose(ctx context.Context, v Visit) (d Diagnosis, err error) {
	// A bad or refused address needs no browser.
	if v.URL, err = webdriver.ResolveURL(v.URL, ""); err != nil {
		return d, err
	}
	if err := h.policy.CheckURL(ctx, v.URL); err != nil {
		return d, err
	}
	in, err := h.browser(ctx, h.settings.Firefox.Headed)
	if err != nil {
		return d, err
	}
	tab := in.browser.Tabs()[0]
	outcome, err := v.load(ctx, tab)
	fatal := fatalFinding(err)
	if err != nil && fatal == nil {
		return d, err
	}
	outcome.URL = cmp.Or(outcome.URL, v.URL)
	ctx, cancel := v.bounded(ctx)
	defer cancel()
	// From any time, so that errors count also on a page that moved on to another.
	report, err := in.recorder.BriefReport(ctx, tab, time.Unix(0, 0))
	if err != nil {
		return d, err
	}
	report.Findings = append(fatal, report.Findings...)
	d.Page, d.Requests = h.masker.Text(locationLine(outcome)), in.recorder.Counts(tab).Requests
	for _, finding := range report.Findings {
		d.Findings = append(d.Findings, DiagnosedFinding{finding.Kind, h.masker.Text(finding.String())})
	}
	for _, notice := range tab.TakeNotices() {
		d.Notices = append(d.Notices, clip(h.masker.Text(notice.String()), maxToldChars))
	}
	encoded, err := encodeJSON(struct {
		webdriver.Location
		Status  int      `json:"status"`
		Notices []string `json:"notices,omitempty"`
		devtools.Report
	}{outcome.Location, outcome.Status, d.Notices, report})
	d.JSON = []byte(h.masker.Text(string(encoded)))
	if v.Screenshot {
		d.Screenshot, d.ScreenshotErr = wholePage(ctx, tab)
	}
	return d, err
}

func (v Visit) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	late := &webdriver.Error{Kind: webdriver.ErrTimeout, Message: fmt.Sprintf("Timeout after %s (WEBDRIVER_COMMAND_TIMEOUT)", v.Timeout)}
	return context.WithTimeoutCause(ctx, v.Timeout, late)
}

func (v Visit) load(ctx context.Context, tab *webdriver.Tab) (webdriver.Outcome, error) {
	tab.DismissDialogs(true)
	loading, cancel := v.bounded(ctx)
	defer cancel()
	outcome, err := tab.Navigate(loading, v.URL)
	if err != nil {
		return outcome, err
	}
	if outcome.Stayed {
		return outcome, problemf("There is no page to diagnose: the answer (HTTP %d) was a download or had no content", outcome.Status)
	}
	select {
	case <-time.After(v.Linger):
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
