package tools

import (
	"context"
	"fmt"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/toolkit"
)

var _ = define(toolkit.Spec{
	Name: "devtools_accessibility", Set: toolkit.Standard, Effect: toolkit.Reads,
	Description: "axe-core violations, with refs.",
	Details: fmt.Sprintf("Runs axe-core's default rules on the page or on one element, with frames of any origin and open and closed shadow roots. "+
		"Lists each broken rule, gravest first, with up to ten elements. `undecided` counts elements that a person must judge, such as text on an image. "+
		"The page is blocked while axe-core works, so a scope of over %d elements is examined %d at a time: the reply gives the `skip` for the next part. "+
		"Rules that compare elements, such as `landmark-unique`, do so within a part. A check that has taken 4 s stops, which the reply says.", limit.AuditedElements, devtools.AuditedPart),
}, func(ctx context.Context, c *toolkit.Call, in struct {
	Selector string `json:"selector" audit:"shown"`
	Skip     int    `json:"skip" min:"0"`
	reply.Paging
}) error {
	found, err := devtools.AuditAccessibility(ctx, c.Element(in.Selector), in.Skip)
	if err != nil {
		return err
	}
	c.OwnText("axe-core found %s.", reply.Counted(len(found.Violations), "broken rule", "broken rules"))
	if found.Next > 0 {
		c.OwnText("Only elements %d to %d of %d were examined. Go on with skip=%d, or give a selector.", in.Skip+1, found.Next, found.Elements, found.Next)
	}
	if len(found.Skipped) > 0 {
		c.OwnText("The audit is incomplete: see the last lines.")
	}
	if text := found.String(); text != "" {
		c.PageText(text)
	}
	return nil
})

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
