package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/devtools"
)

// recorded is embedded in the arguments of a tool that reads the recording.
type recorded struct {
	Since string `json:"since" help:"ISO 8601" max:"64"`
	paging
}

// sinceLayouts also read fractions of a second. A time without a zone is UTC, as the entries' are.
var sinceLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly}

// from gives the time after which entries are wanted. With capture off it fails, since an empty list would read as good news.
func (c *call) from(in recorded) (time.Time, error) {
	if !c.Recorder.Capturing() {
		return time.Time{}, problem("BiDi not active: capture is off. Call devtools_enable_bidi, then load the page again")
	}
	return parseSince(in.Since)
}

func parseSince(given string) (time.Time, error) {
	text := strings.Replace(strings.ToUpper(strings.TrimSpace(given)), " ", "T", 1)
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range sinceLayouts {
		if since, err := time.Parse(layout, text); err == nil {
			return since, nil
		}
	}
	return time.Time{}, problemf("since must be an ISO 8601 time, such as an entry's ts or 2026-01-31T09:30:00Z, not %q", given)
}

// list answers with entries, and says so if older ones of their kind are gone.
func (c *call) list(entries any, dropped int) error {
	if dropped > 0 {
		c.notes = append(c.notes, fmt.Sprintf("%d older entries were dropped from the full buffer.", dropped))
	}
	return c.JSON(entries)
}

var _ = define(spec{
	Name: "devtools_report", Set: Core, Needs: needsTabNow,
	Description: "Why the page is broken: findings (causes first, with original file and line), exceptions, console errors, failed and slow requests.",
	Details: "It covers the current page unless `since` is given. `older` counts the problems from before that, and `dropped` the entries that a full buffer lost. " +
		"[Diagnoses](diagnoses.md) has examples.",
}, func(ctx context.Context, c *call, in recorded) error {
	since, err := c.from(in)
	if err != nil {
		return err
	}
	report, err := c.Recorder.BriefReport(ctx, c.Tab, since)
	if err != nil {
		return err
	}
	return c.JSON(report)
})

var _ = define(spec{
	Name: "devtools_js_errors", Set: Standard, Needs: needsTabNow,
	Description: "Uncaught exceptions and rejections, with source-mapped stacks.",
	Details:     "Errors that Firefox itself raised about the page, such as a CSP violation, have the type `BrowserError`.",
}, func(ctx context.Context, c *call, in recorded) error {
	since, err := c.from(in)
	if err != nil {
		return err
	}
	return c.list(c.Recorder.Errors(ctx, c.Tab, since), c.Recorder.Dropped(c.Tab).Errors)
})

var _ = define(spec{
	Name: "devtools_console", Set: Standard, Needs: needsTabNow,
	Description: "Console messages, oldest first.",
	Details:     "`level` is the console's method, not a threshold.",
}, func(ctx context.Context, c *call, in struct {
	Level string `json:"level" enum:"log,info,warn,error,debug"`
	recorded
}) error {
	since, err := c.from(in.recorded)
	if err != nil {
		return err
	}
	entries := slices.DeleteFunc(c.Recorder.Console(ctx, c.Tab, since), func(e devtools.ConsoleEntry) bool { return in.Level != "" && e.Level != in.Level })
	return c.list(entries, c.Recorder.Dropped(c.Tab).Console)
})

var _ = define(spec{
	Name: "devtools_clear", Set: Standard, Effect: browses, Needs: needsNothing,
	Description: "Empty the console, error and network buffers.",
}, func(_ context.Context, c *call, _ none) error {
	var cleared devtools.Counts
	if browser := c.host.running(); browser != nil {
		for _, tab := range c.tabs(browser) {
			counts := browser.recorder.Clear(tab)
			cleared = devtools.Counts{Console: cleared.Console + counts.Console, Errors: cleared.Errors + counts.Errors, Requests: cleared.Requests + counts.Requests}
		}
	}
	c.Say("Cleared %d console entries, %d JS errors and %d requests.", cleared.Console, cleared.Errors, cleared.Requests)
	return nil
})

var _ = define(spec{
	Name: "devtools_enable_bidi", Set: Standard, Effect: browses, Needs: needsNothing,
	Description: "Resume capture after enable_bidi=false.",
}, func(ctx context.Context, c *call, _ none) error {
	browser, err := c.resume(ctx)
	if err == nil {
		browser.recorder.SetCapture(true)
		c.Say("BiDi active: console, errors and requests are captured.")
	}
	return err
})
