package tools

import (
	"context"
	"fmt"

	"mcp-server-webdriver/devtools"
)

var _ = define(spec{
	Name: "devtools_accessibility", Set: Standard,
	Description: "axe-core violations, with refs.",
	Details: fmt.Sprintf("Runs axe-core's default rules on the page or on one element, with frames of any origin and open and closed shadow roots. "+
		"Lists each broken rule, gravest first, with up to ten elements. `undecided` counts elements that a person must judge, such as text on an image. "+
		"The page is blocked while axe-core works, so a scope of over %d elements is examined %d at a time: the reply gives the `skip` for the next part. "+
		"Rules that compare elements, such as `landmark-unique`, do so within a part. A check that has taken 4 s stops, which the reply says.", devtools.MaxAuditedElements, devtools.AuditedPart),
}, func(ctx context.Context, c *call, in struct {
	Selector string `json:"selector"`
	Skip     int    `json:"skip" min:"0"`
	paging
}) error {
	found, err := devtools.AuditAccessibility(ctx, c.Element(in.Selector), in.Skip)
	if err != nil {
		return err
	}
	c.Say("axe-core found %s.", counted(len(found.Violations), "broken rule", "broken rules"))
	if found.Next > 0 {
		c.Say("Only elements %d to %d of %d were examined. Go on with skip=%d, or give a selector.", in.Skip+1, found.Next, found.Elements, found.Next)
	}
	if len(found.Skipped) > 0 {
		c.Say("The audit is incomplete: see the last lines.")
	}
	if text := found.String(); text != "" {
		c.Show(text)
	}
	return nil
})
