package tools

import (
	"context"
	"fmt"
	"slices"

	"mcp-server-webdriver/devtools"
)

const maxMarks = 10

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
