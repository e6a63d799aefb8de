package tools

import (
	"context"
	"strconv"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver"
)

type placeEntry struct {
	Tab string `json:"tab"`
	*webdriver.Location
	LastUsed time.Time `json:"last_used,omitzero"`
	webdriver.Place
}

var _ = define(spec{
	Name: "browser_arrange_tabs", Set: Full, Effect: writes, Needs: needsNothing,
	Description: "Group, pin or move tabs, and say where each is then. With no arguments, list the person's unloaded tabs (u1…), which browser_tabs cannot see.",
	Details: "A group is made unless one has that title. Pinned tabs come first and a group stays together, so a tab may not land at `index`. " +
		"With only `tabs`, nothing changes. Unloaded tabs are those that an attached Firefox has restored but not yet shown; they can be arranged, but not read.",
}, func(ctx context.Context, c *call, in struct {
	Tabs    string `json:"tabs" help:"t2, or t2,t3,u5"`
	Group   string `json:"group" max:"200" help:"A title"`
	Ungroup bool   `json:"ungroup"`
	Color   string `json:"color" enum:"blue,cyan,grey,green,orange,pink,purple,red,yellow"`
	Pinned  *bool  `json:"pinned"`
	Index   *int   `json:"index" min:"0" max:"100000" help:"From 0"`
	paging
}) error {
	browser, err := c.resume(ctx)
	if err != nil {
		return err
	}
	change := webdriver.Arrangement{Group: strings.TrimSpace(in.Group), Ungroup: in.Ungroup, Color: in.Color, Pinned: in.Pinned, Index: in.Index}
	if in.Tabs == "" && change == (webdriver.Arrangement{}) && c.host.settings.Attach {
		return c.listUnloaded(ctx, browser)
	}
	var tabs []webdriver.Arrangeable
	for _, name := range tabNamesIn(in.Tabs) {
		tab, err := c.arrangeableNamed(browser, name)
		if err != nil {
			return err
		}
		tabs = append(tabs, tab)
	}
	places, err := browser.browser.ArrangeTabs(ctx, tabs, change)
	if err != nil {
		return err
	}
	entries := make([]placeEntry, len(places))
	for i, place := range places {
		entries[i] = placeEntry{Tab: tabs[i].Name(), Place: place}
	}
	return c.JSON(entries)
})

func (c *call) arrangeableNamed(browser *instance, name string) (webdriver.Arrangeable, error) {
	digits, unloaded := strings.CutPrefix(name, "u")
	if id, _ := strconv.Atoi(digits); unloaded && id > 0 && c.host.settings.Attach {
		return webdriver.UnloadedID(id), nil
	}
	return c.tabNamed(browser, name)
}

func (c *call) listUnloaded(ctx context.Context, browser *instance) error {
	tabs, err := browser.browser.UnloadedTabs(ctx)
	if err != nil {
		return err
	}
	entries := make([]placeEntry, len(tabs))
	for i, tab := range tabs {
		at := webdriver.Location{URL: tab.URL, Title: tab.Title}
		if !strings.HasPrefix(at.URL, "http") && c.host.policy.CheckURL(ctx, at.URL) != nil {
			at = withheld(at.URL)
		}
		entries[i] = placeEntry{tab.ID.Name(), &at, tab.LastUsed.Truncate(time.Second), tab.Place}
	}
	return c.JSON(entries)
}
