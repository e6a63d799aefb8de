package tools

import (
	"context"
	"strings"

	"mcp-server-webdriver/webdriver"
)

var _ = define(spec{
	Name: "browser_arrange_tabs", Set: Full, Effect: writes, Needs: needsNothing,
	Description: "Group, pin or move tabs. Returns where each one is afterwards.",
	Details: "A group is made unless one has that title. Pinned tabs come first and a group stays together, so a tab may not land at `index`. " +
		"With only `tabs`, nothing changes.",
}, func(ctx context.Context, c *call, in struct {
	Tabs    string `json:"tabs" required:"" help:"t2, or t2,t3"`
	Group   string `json:"group" max:"200" help:"A title"`
	Ungroup bool   `json:"ungroup"`
	Color   string `json:"color" enum:"blue,cyan,grey,green,orange,pink,purple,red,yellow"`
	Pinned  *bool  `json:"pinned"`
	Index   *int   `json:"index" min:"0" max:"100000" help:"From 0"`
}) error {
	browser, err := c.resume(ctx)
	if err != nil {
		return err
	}
	tabs, err := c.tabsNamed(browser, in.Tabs)
	if err != nil {
		return err
	}
	places, err := browser.browser.ArrangeTabs(ctx, tabs, webdriver.Arrangement{
		Group: strings.TrimSpace(in.Group), Ungroup: in.Ungroup, Color: in.Color, Pinned: in.Pinned, Index: in.Index,
	})
	if err != nil {
		return err
	}
	type entry struct {
		Tab string `json:"tab"`
		webdriver.Place
	}
	entries := make([]entry, len(places))
	for i, place := range places {
		entries[i] = entry{tabs[i].Name(), place}
	}
	return c.JSON(entries)
})
