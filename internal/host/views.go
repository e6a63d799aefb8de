package host

import (
	"cmp"
	"maps"
	"slices"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/webdriver"
)

// view is a client's state in one tab.
type view struct {
	frame *webdriver.Frame // switched to; nil for the top
	// frameDocument is the tab's document count when frame was chosen.
	frameDocument int
	reported      devtools.Cursor
}

// setView needs the lock held.
func (c *Client) setView(tab *webdriver.Tab, v view) {
	if _, known := c.views[tab]; !known {
		maps.DeleteFunc(c.views, func(other *webdriver.Tab, _ view) bool { return other.Closed() })
	}
	c.views[tab] = v
}

// SwitchFrame makes a frame current until its tab navigates. nil is the top one.
func (c *Client) SwitchFrame(tab *webdriver.Tab, frame *webdriver.Frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setView(tab, view{frame, tab.Info().Documents, c.views[tab].reported})
}

// FrameIn returns the tab's current frame.
func (c *Client) FrameIn(tab *webdriver.Tab) (frame *webdriver.Frame, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.views[tab]
	if v.frame != nil && v.frame.Removed() {
		if v.frameDocument == tab.Info().Documents {
			err = reply.Problem("The frame that was switched to has left the page, and nothing was done. The top document is current now")
		}
		v.frame = nil
		c.setView(tab, v)
	}
	return cmp.Or(v.frame, tab.Frame), err
}

// Reported is how far the client has been given the tab's findings.
func (c *Client) Reported(tab *webdriver.Tab) devtools.Cursor {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.views[tab].reported
}

// AdvanceReported moves Reported on, and never back.
func (c *Client) AdvanceReported(tab *webdriver.Tab, to devtools.Cursor) {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.views[tab]
	v.reported = max(v.reported, to)
	c.setView(tab, v)
}

// MaxMarks is how many marks a client keeps.
const MaxMarks = 10

// namedMark is a mark of devtools_compare. It belongs to the client, and so outlives tabs and browsers.
type namedMark struct {
	name string
	*devtools.Mark
}

// MarkOr returns the mark of that name, which is fresh if there was none, and names any that was dropped.
func (c *Client) MarkOr(name string, fresh *devtools.Mark) (mark *devtools.Mark, forgotten string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	mark = fresh
	if i := slices.IndexFunc(c.marks, func(m namedMark) bool { return m.name == name }); i >= 0 {
		mark = c.marks[i].Mark
		c.marks = slices.Delete(c.marks, i, i+1)
	} else if len(c.marks) == MaxMarks {
		forgotten = c.marks[0].name
		c.marks = slices.Delete(c.marks, 0, 1)
	}
	c.marks = append(c.marks, namedMark{name, mark})
	return mark, forgotten
}
