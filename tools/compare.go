package tools

import (
	"context"
	"fmt"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/host"
	"mcp-server-webdriver/internal/imaging"
	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/toolkit"
)

var _ = define(toolkit.Spec{
	Name: "devtools_compare", Set: toolkit.Full, Effect: toolkit.Reads,
	Description: "The first call with a name marks the page; later ones give the pixel, content and problem differences from it.",
	Details: fmt.Sprintf("A mark stays as it was made, through reloads and in any tab; use a new name to start again. The %d most recently used are kept. "+
		"The reply has the regions that changed, in CSS pixels, a picture with the changes in red, the findings that came and went, and the snapshot lines that went (`-`) and came (`+`). "+
		"Pixels are compared from the top of the page, up to %d million.", host.MaxMarks, limit.ComparedPixels/1_000_000),
}, func(ctx context.Context, c *toolkit.Call, in struct {
	Name string `json:"name" audit:"shown" default:"default" max:"100"`
	reply.Paging
}) error {
	now, err := c.Recorder.Mark(ctx, c.Tab)
	if err != nil {
		return err
	}
	marked, forgotten := c.Client.MarkOr(in.Name, now)
	if marked == now {
		c.OwnText("Marked %q. Call again with that name to compare.", reply.Own(in.Name))
		if forgotten != "" {
			c.OwnText("Mark %q made way for it.", reply.Own(forgotten))
		}
		return nil
	}
	comparison, err := devtools.Compare(marked, now)
	if err != nil {
		return err
	}
	return reportComparison(c, in.Name, comparison)
})

func reportComparison(c *toolkit.Call, name string, comparison devtools.Comparison) error {
	if comparison.Same() {
		c.OwnText("No differences from %q.", reply.Own(name))
	} else {
		c.OwnText("Differs from %q.", reply.Own(name))
		c.PageText(comparison.String())
	}
	if cut := comparison.Pixels.CutAt; cut > 0 {
		c.OwnText("Only the top %d px were compared as pixels.", cut)
	}
	if comparison.Pixels.Picture == nil {
		return nil
	}
	fitted, err := imaging.Fit(comparison.Pixels.Picture, nil)
	c.Image(fitted.Data, fitted.MIMEType)
	return err
}
