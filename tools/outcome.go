package tools

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/webdriver"
)

const (
	maxPendingTold = 3
	maxToldChars   = 500
)

// Tell reports an action or a navigation: what was done, unless err says that
// it was not, and what followed. It returns err.
func (c *call) Tell(ctx context.Context, o webdriver.Outcome, err error, done string, args ...any) error {
	if err == nil {
		c.Say(done, args...)
		c.tellOutcome(o)
	}
	c.tellNews(ctx, o.Blank && len(o.Pending) == 0)
	return err
}

// tell shows one line of a report, which a page must not be able to make long.
func (c *call) tell(line string) { c.Show(clip(c.masker.Text(line), maxToldChars)) }

func (c *call) tellOutcome(o webdriver.Outcome) {
	if o.Target != "" {
		c.tell(fieldLine(o.Target, o.Value, o.Note))
	}
	switch {
	case o.LoadError != nil:
		c.explain(o.LoadError)
	case o.Stayed:
		c.Say("The page stayed as it was: the answer (HTTP %d) was a download or had no content.", o.Status)
	case o.Moved:
		c.tell(locationLine(o))
		if o.Status >= http.StatusBadRequest {
			c.Say("The server answered HTTP %d.", o.Status)
		}
	}
	if len(o.Changes) > 0 {
		c.Show(strings.Join(o.Changes, "\n"))
	}
	if len(o.Pending) > 0 {
		c.Say("Still loading: %d pending. browser_wait can wait for more.", len(o.Pending))
		for _, pending := range o.Pending[:min(len(o.Pending), maxPendingTold)] {
			c.tell("pending: " + pending)
		}
	}
	if o.Closed {
		c.Say("Tab %s closed itself.", own(c.Tab.Name()))
		c.tellSelection(c.Browser)
	}
}

func fieldLine(target, value, note string) string {
	if value != "" {
		target += fmt.Sprintf(" now holds %q", value)
	}
	if note != "" {
		target += " (" + note + ")"
	}
	return target
}

func locationLine(o webdriver.Outcome) string {
	line := o.URL
	if o.Status != 0 {
		line += fmt.Sprint(" ", o.Status)
	}
	if o.Title != "" {
		line += fmt.Sprintf(" %q", o.Title)
	}
	return line
}

// tellSelection says which tab is selected, if the one before has closed.
func (c *call) tellSelection(in *instance) {
	if selected, closed := c.selectedTab(in); closed != nil && selected != nil {
		c.Say("%s is selected now.", own(selected.Name()))
	}
}

// tellNews tells what has gone wrong or happened in the tab since the last reply that did.
func (c *call) tellNews(ctx context.Context, isBlank bool) {
	var since devtools.Cursor
	c.withView(c.Tab, func(v *view) { since = v.told })
	findings, told := c.Recorder.BriefFindingsSince(ctx, c.Tab, since)
	c.withView(c.Tab, func(v *view) { v.told = max(v.told, told) })
	for _, finding := range findings {
		if finding.Kind == devtools.MoreFindings {
			c.Say("devtools_report has %d more findings.", finding.Count)
		} else {
			c.Show(finding.String())
		}
	}
	// With nothing wrong to account for it, the page may yet draw itself.
	if isBlank && len(findings) == 0 {
		c.Say("The page is blank so far.")
	}
	for _, notice := range c.Tab.TakeNotices() {
		c.tell(notice.String())
		switch notice.Kind {
		case webdriver.TabOpened:
			if !notice.Tab.Closed() {
				c.Say("A new tab opened: pass tab=%s, or select it with browser_tabs.", own(notice.Tab.Name()))
			}
		case webdriver.FormNotResent:
			c.Say("A reload would have sent a form a second time, and was stopped. Navigate to the URL to load it without the form.")
		case webdriver.NotPrinted:
			c.Say("Printing was asked for, and there is no printer. browser_pdf saves the page as it would print.")
		case webdriver.ExternalLink:
			c.Say("Nothing was opened here: that address is for a mail, phone or other program. Pass it to the user if it is needed.")
		case webdriver.ShortcutIgnored:
			c.Say("The page got the key, but Firefox's window does not. Use a tool instead, such as browser_tabs, browser_navigate or browser_set_viewport.")
		case webdriver.LoginRequired:
			c.Say("HTTP authentication needs the operator's --http-auth-file.")
		}
	}
	c.tellDialog()
}

func (c *call) tellDialog() {
	if dialog := c.Tab.Dialog(); dialog != nil {
		c.Say("A dialog is open: answer it with browser_accept_dialog or browser_dismiss_dialog.")
		c.tell("dialog: " + dialog.String())
	}
}

// Save writes a file below the output directory, and says where.
func (c *call) Save(path string, data []byte) error {
	absolute, err := c.host.policy.Save(path, data)
	if err == nil {
		c.Say("Saved %d bytes to %s", len(data), own(absolute))
	}
	return err
}
