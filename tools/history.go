package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver"
)

const (
	historyName   = "browser_history"
	defaultVisits = 50
)

var _ = define(spec{
	Name: historyName, Set: Full, Needs: needsNothing,
	Description: "Search the profile's browsing history by words of a URL or title, latest first.",
	Details:     "It needs the operator's `--allow-history`. Only http and https pages are listed. `limit` is 50 by default.",
}, func(ctx context.Context, c *call, in struct {
	Query string `json:"query" max:"1000"`
	Limit int    `json:"limit" min:"0" max:"5000"`
	recorded
}) error {
	since, err := parseSince(in.Since)
	if err != nil {
		return err
	}
	browser, err := c.resume(ctx)
	if err != nil {
		return err
	}
	visits, err := browser.browser.History(ctx, in.Query, since, cmp.Or(in.Limit, defaultVisits))
	if err != nil {
		return err
	}
	return c.JSON(slices.DeleteFunc(visits, func(v webdriver.Visit) bool { return !strings.HasPrefix(v.URL, "http") }))
})
