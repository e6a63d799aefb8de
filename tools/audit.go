package tools

import (
	"context"
	"fmt"
	"slices"

	"mcp-server-webdriver/devtools"
)

const maxMarks = 10

var _ = define(spec{
	Name: "devtools_performance", Set: Standard,
	Description: "Load timings, FCP, LCP and INP.",
	Details: "`navigation` has `ttfb_ms` and `request_ms` (from the start of the request), `dom_loaded_ms`, `load_ms`, `dns_ms`, `connect_ms`, `transfer_size` and `url`. " +
		"`vitals` has `fcp_ms`, `lcp_ms` and `inp_ms`, with the elements responsible. A figure that was not measured is absent, never 0: Firefox has no CLS, and there is no INP before an interaction. " +
		"Firefox keeps the times only of interactions of 104 ms or more, so quicker ones give `inp_below_ms`. It keeps 250 resources, and `resources_cut` says when that list is full.",
}, func(ctx context.Context, c *call, in struct {
	IncludeResources bool `json:"include_resources"`
	paging
}) error {
	measured, err := devtools.MeasurePerformance(ctx, c.Frame, in.IncludeResources)
	if err != nil {
		return err
	}
	return c.JSON(measured)
})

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

// namedMark is a mark of devtools_compare. It belongs to the caller, and so outlives tabs and browsers.
type namedMark struct {
	name string
	*devtools.Mark
}

var _ = define(spec{
	Name: "devtools_compare", Set: Full,
	Description: "The first call with a name marks the page; later ones give the pixel, content and problem differences from it.",
	Details: fmt.Sprintf("A mark stays as it was made, through reloads and in any tab; use a new name to start again. The %d most recently used are kept. "+
		"The reply has the regions that changed, in CSS pixels, a picture with the changes in red, the findings that came and went, and the snapshot lines that went (`-`) and came (`+`). "+
		"Pixels are compared from the top of the page, up to %d million.", maxMarks, devtools.MaxComparedPixels/1_000_000),
}, func(ctx context.Context, c *call, in struct {
	Name string `json:"name" default:"default" max:"100"`
	paging
}) error {
	now, err := c.Recorder.Mark(ctx, c.Tab)
	if err != nil {
		return err
	}
	marked, forgotten := c.markOr(in.Name, now)
	if marked == now {
		c.Say("Marked %q. Call again with that name to compare.", own(in.Name))
		if forgotten != "" {
			c.Say("Mark %q made way for it.", own(forgotten))
		}
		return nil
	}
	comparison, err := devtools.Compare(marked, now)
	if err != nil {
		return err
	}
	return c.tellComparison(in.Name, comparison)
})

// markOr returns the mark of that name, which is fresh if there was none, and names any that was dropped.
func (c *caller) markOr(name string, fresh *devtools.Mark) (mark *devtools.Mark, forgotten string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	mark = fresh
	if i := slices.IndexFunc(c.marks, func(m namedMark) bool { return m.name == name }); i >= 0 {
		mark = c.marks[i].Mark
		c.marks = slices.Delete(c.marks, i, i+1)
	} else if len(c.marks) == maxMarks {
		forgotten = c.marks[0].name
		c.marks = slices.Delete(c.marks, 0, 1)
	}
	c.marks = append(c.marks, namedMark{name, mark})
	return mark, forgotten
}

func (c *call) tellComparison(name string, comparison devtools.Comparison) error {
	if comparison.Same() {
		c.Say("No differences from %q.", own(name))
	} else {
		c.Say("Differs from %q.", own(name))
		c.Show(comparison.String())
	}
	if cut := comparison.Pixels.CutAt; cut > 0 {
		c.Say("Only the top %d px were compared as pixels.", cut)
	}
	if comparison.Pixels.Picture == nil {
		return nil
	}
	fitted, err := fitImage(comparison.Pixels.Picture, nil)
	c.Image(fitted.data, fitted.mimeType)
	return err
}
