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

// A diagnosis has text that is masked, but comes from the page.
type diagnosis struct {
	// page has the final URL, the status and the title.
	page     string
	findings []maskedFinding
	// total includes the findings that the list leaves out.
	total int
	// notices tell of dialogs, pop-ups and refusals.
	notices  []string
	requests int
	// json is the whole report, as devtools_report gives it, with the page's URL, title and status.
	json []byte
	// screenshot is a PNG of the whole page, unless screenshotErr says why there is none.
	screenshot    []byte
	screenshotErr error
}

type maskedFinding struct {
	kind devtools.FindingKind
	text string
}

func shownError(h *host.Host, err error) error {
	if err == nil {
		return nil
	}
	text := h.Masker.Text(err.Error())
	if errors.Is(err, webdriver.ErrCertificate) {
		text += "\n--accept-insecure-certs allows it."
	}
	return errors.New(inert(text))
}

func (o Options) diagnose(ctx context.Context, h *host.Host) (d diagnosis, err error) {
	// A bad or refused address needs no browser.
	if o.Page, err = webdriver.ResolveURL(o.Page, ""); err != nil {
		return d, err
	}
	if err := h.Policy.CheckURL(ctx, o.Page); err != nil {
		return d, err
	}
	in, err := h.Start(ctx, h.Settings.Firefox.Headed)
	if err != nil {
		return d, err
	}
	tab := in.Browser.Tabs()[0]
	outcome, err := o.load(ctx, tab)
	fatal := fatalFinding(err)
	if err != nil && fatal == nil {
		return d, err
	}
	outcome.URL = cmp.Or(outcome.URL, o.Page)
	ctx, cancel := o.bounded(ctx)
	defer cancel()
	// From any time, so that errors count also on a page that moved on to another.
	report, err := in.Recorder.BriefReport(ctx, tab, time.Unix(0, 0))
	if err != nil {
		return d, err
	}
	report.Findings = append(fatal, report.Findings...)
	d.page, d.requests = h.Masker.Text(reply.LocationLine(outcome)), in.Recorder.Counts(tab).Requests
	for _, finding := range report.Findings {
		d.findings = append(d.findings, maskedFinding{finding.Kind, h.Masker.Text(finding.String())})
		if d.total++; finding.Kind == devtools.MoreFindings {
			d.total += finding.Count - 1
		}
	}
	for _, notice := range tab.TakeNotices() {
		d.notices = append(d.notices, reply.Clip(h.Masker.Text(notice.String()), reply.MaxLineChars))
	}
	encoded, err := reply.EncodeJSON(struct {
		webdriver.Location
		Status  int      `json:"status"`
		Notices []string `json:"notices,omitempty"`
		devtools.Report
	}{outcome.Location, outcome.Status, d.notices, report})
	d.json = []byte(h.Masker.Text(string(encoded)))
	if o.Screenshot != "" {
		d.screenshot, d.screenshotErr = wholePage(ctx, tab)
	}
	return d, err
}

func (o Options) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	late := &webdriver.Error{Kind: webdriver.ErrTimeout, Message: fmt.Sprintf("Timeout after %s (WEBDRIVER_COMMAND_TIMEOUT)", o.Timeout)}
	return context.WithTimeoutCause(ctx, o.Timeout, late)
}

func (o Options) load(ctx context.Context, tab *webdriver.Tab) (webdriver.Outcome, error) {
	tab.DismissDialogs(true)
	loading, cancel := o.bounded(ctx)
	defer cancel()
	outcome, err := tab.Navigate(loading, o.Page)
	if err != nil {
		return outcome, err
	}
	if outcome.Stayed {
		return outcome, reply.Problemf("There is no page to diagnose: the answer (HTTP %d) was a download or had no content", outcome.Status)
	}
	select {
	case <-time.After(o.Linger):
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
