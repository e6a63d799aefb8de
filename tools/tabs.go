package tools

import (
	"context"
	"sync"
	"time"

	"mcp-server-webdriver/webdriver"
)

var _ = define(spec{
	Name: closeName, Set: Core, Effect: browses, Needs: needsNothing,
	Description: "Close the browser, or only some tabs or a session. Works on a stuck tab.",
	Details: "Closing the browser empties the buffers; after it, only `browser_open` starts another. Closing the last tab leaves a blank one. " +
		"In a shared browser it closes only what is this client's, and from an attached one it only detaches.",
}, func(ctx context.Context, c *call, in struct {
	Tab     string `json:"tab" help:"t2, or t2,t3"`
	Session string `json:"session"`
}) error {
	if in.Tab == "" && in.Session == "" {
		return c.closeBrowser()
	}
	browser := c.running()
	if browser == nil {
		return problem("No browser is open: call browser_open first")
	}
	tabs, err := c.tabsNamed(browser, in.Tab)
	if err != nil {
		return err
	}
	for _, tab := range tabs {
		if err := c.checkMayChange(tab); err != nil {
			return err
		}
	}
	defer c.tellSelection(browser)
	if in.Session != "" {
		if err := c.closeSession(ctx, browser, in.Session); err != nil {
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

func (c *call) closeBrowser() (err error) {
	browser, settings := c.running(), c.host.settings
	c.mu.Lock()
	c.closedIt, c.instance = c.closedIt || c.instance != nil, nil
	c.mu.Unlock()
	if browser == nil {
		if !settings.Shared {
			c.host.closeBrowser() // one may be starting
		}
		c.Say("No browser was open.")
		return nil
	}
	counts, last := browser.recorder.Counts(c.tabs(browser)...), true
	if settings.Shared {
		last, err = c.leave(browser)
	} else {
		browser.stop()
	}
	if last && browser.closeErr != nil {
		return problemf("Firefox did not close cleanly: %v", browser.closeErr) // nothing from a page is in it
	}
	done := own("Browser closed.")
	switch {
	case settings.Attach:
		done = "Detached. Firefox stays open, with the pages that you opened outside sessions."
	case !last:
		done = "Closed your tabs and sessions. The browser stays open for its other clients."
	}
	c.Say("%s Discarded %d console entries, %d errors and %d requests.", done, counts.Console, counts.Errors, counts.Requests)
	return err
}

type tabEntry struct {
	Tab      string `json:"tab"`
	Selected bool   `json:"selected,omitempty"`
	Persons  bool   `json:"persons_own,omitempty"`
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
	c.settle(ctx)
	tabs := c.knownTabs(browser)
	entries := make([]tabEntry, len(tabs))
	var glances sync.WaitGroup
	for i, tab := range tabs {
		glances.Go(func() { entries[i] = c.describeTab(ctx, tab, tab == selected) })
	}
	glances.Wait()
	return c.JSON(entries)
})

func (c *caller) describeTab(ctx context.Context, tab *webdriver.Tab, selected bool) tabEntry {
	at, answered := glance(ctx, tab)
	entry := tabEntry{Tab: tab.Name(), Selected: selected, Persons: tab.IsPersons(), Session: c.sessionOf(tab), Location: at, Busy: !answered, LastUsed: tab.LastUsed().UTC().Truncate(time.Second)}
	if opener := tab.Opener(); opener != nil {
		entry.Opener = opener.Name()
	}
	if dialog := tab.Dialog(); dialog != nil && checkMayRead(ctx, tab) == nil {
		entry.Dialog = dialog.String()
	}
	return entry
}
