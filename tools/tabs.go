package tools

import (
	"context"
	"strings"
	"sync"
	"time"

	"mcp-server-webdriver/webdriver"
)

var _ = define(spec{
	Name: "browser_close", Set: Core, Effect: browses, Needs: needsNothing,
	Description: "Close the browser, or only some tabs or a session. Works on a stuck tab.",
	Details:     "Closing the browser empties the buffers; after it, only `browser_open` starts another. Closing the last tab leaves a blank one.",
}, func(ctx context.Context, c *call, in struct {
	Tab     string `json:"tab" help:"t2, or t2,t3"`
	Session string `json:"session"`
}) error {
	if in.Tab == "" && in.Session == "" {
		c.closeBrowser()
		return nil
	}
	browser := c.host.running()
	if browser == nil {
		return problem("No browser is open: call browser_open first")
	}
	var tabs []*webdriver.Tab
	for name := range strings.FieldsFuncSeq(in.Tab, func(r rune) bool { return r == ',' || r == ' ' }) {
		tab, err := c.tabNamed(browser, name)
		if err != nil {
			return err
		}
		tabs = append(tabs, tab)
	}
	defer c.tellSelection(browser)
	if in.Session != "" {
		if err := browser.browser.CloseSession(ctx, in.Session); err != nil {
			return err
		}
		c.Say("Closed session %s.", own(in.Session))
	}
	for _, tab := range tabs {
		if err := tab.Close(ctx); err != nil {
			return err
		}
		c.Say("Closed tab %s.", own(tab.Name()))
	}
	return nil
})

func (c *call) closeBrowser() {
	browser := c.host.running()
	c.mu.Lock()
	c.closedIt, c.instance = c.closedIt || c.instance != nil, nil
	c.mu.Unlock()
	if browser == nil {
		c.Say("No browser was open.")
	} else {
		counts := browser.recorder.Counts()
		c.Say("Browser closed. Discarded %d console entries, %d errors and %d requests.", counts.Console, counts.Errors, counts.Requests)
	}
	c.host.closeBrowser("Firefox was closed")
}

type tabEntry struct {
	Tab      string `json:"tab"`
	Selected bool   `json:"selected,omitempty"`
	Session  string `json:"session,omitempty"`
	webdriver.Location
	Opener   string    `json:"opener,omitempty"`
	Dialog   string    `json:"dialog,omitempty"`
	Busy     bool      `json:"not_responding,omitempty"`
	LastUsed time.Time `json:"last_used,omitzero"`
}

var _ = define(spec{
	Name: "browser_tabs", Set: Core, Effect: browses, Needs: needsNothing,
	Description: "List tabs and their sessions, and optionally select one.",
}, func(ctx context.Context, c *call, in struct {
	Select string `json:"select" help:"A tab such as t2"`
	paging
}) error {
	browser, err := c.resume(ctx)
	if err != nil {
		return err
	}
	if in.Select != "" {
		tab, err := c.tabNamed(browser, in.Select)
		if err != nil {
			return err
		}
		c.selectTab(tab)
	}
	selected, _ := c.selectedTab(browser)
	tabs := c.tabs(browser)
	entries := make([]tabEntry, len(tabs))
	var glances sync.WaitGroup
	for i, tab := range tabs {
		glances.Go(func() { entries[i] = describeTab(ctx, tab, tab == selected) })
	}
	glances.Wait()
	return c.JSON(entries)
})

func describeTab(ctx context.Context, tab *webdriver.Tab, selected bool) tabEntry {
	at, answered := tab.Glance(ctx)
	entry := tabEntry{Tab: tab.Name(), Selected: selected, Session: tab.Session(), Location: at, Busy: !answered, LastUsed: tab.LastUsed().UTC().Truncate(time.Second)}
	if opener := tab.Opener(); opener != nil {
		entry.Opener = opener.Name()
	}
	if dialog := tab.Dialog(); dialog != nil {
		entry.Dialog = dialog.String()
	}
	return entry
}
