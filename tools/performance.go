package tools

import (
	"context"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/toolkit"
)

var _ = define(toolkit.Spec{
	Name: "devtools_performance", Set: toolkit.Standard, Effect: toolkit.Reads,
	Description: "Load timings, FCP, LCP and INP.",
	Details: "`navigation` has `ttfb_ms` and `request_ms` (from the start of the request), `dom_loaded_ms`, `load_ms`, `dns_ms`, `connect_ms`, `transfer_size` and `url`. " +
		"`vitals` has `fcp_ms`, `lcp_ms` and `inp_ms`, with the elements responsible. A figure that was not measured is absent, never 0: Firefox has no CLS, and there is no INP before an interaction. " +
		"Firefox keeps the times only of interactions of 104 ms or more, so quicker ones give `inp_below_ms`. It keeps 250 resources, and `resources_cut` says when that list is full.",
}, func(ctx context.Context, c *toolkit.Call, in struct {
	IncludeResources bool `json:"include_resources"`
	reply.Paging
}) error {
	measured, err := devtools.MeasurePerformance(ctx, c.Frame, in.IncludeResources)
	if err != nil {
		return err
	}
	return c.PageJSON(measured)
})
