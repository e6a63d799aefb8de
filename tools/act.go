package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver"
)

// target is embedded in the arguments of a tool that works on one element.
type target struct {
	Selector string `json:"selector" required:""`
}

var buttons = map[string]webdriver.Button{"middle": webdriver.MiddleButton, "right": webdriver.RightButton}

var _ = define(spec{
	Name: "browser_click", Set: Core, Effect: writes,
	Description: "Click an element, once it is visible, enabled and uncovered. Reports what changed.",
	Details:     "It waits up to 3 s for the element, and otherwise names the obstacle. `count` is 2 for a double click.",
}, func(ctx context.Context, c *call, in struct {
	Selector  string   `json:"selector"`
	Button    string   `json:"button" enum:"left,middle,right"`
	Count     int      `json:"count" min:"0" max:"3"`
	Modifiers []string `json:"modifiers" help:"ctrl, shift, alt, meta"`
	X         *float64 `json:"x" help:"With y: a point in the element, or without selector in the viewport"`
	Y         *float64 `json:"y"`
}) error {
	options := webdriver.ClickOptions{Button: buttons[in.Button], Count: in.Count, Modifiers: in.Modifiers, At: clickPoint(in.Selector, in.X, in.Y)}
	switch {
	case (in.X == nil) != (in.Y == nil):
		return problem("Give both x and y, or neither")
	case in.X == nil && in.Selector == "":
		return problem("Argument selector is required, unless x and y are given")
	}
	outcome, err := c.Element(in.Selector).Click(ctx, options)
	return c.Tell(ctx, outcome, err, "Clicked.")
})

func clickPoint(selector string, x, y *float64) *webdriver.Point {
	if x == nil || y == nil || (selector != "" && *x == 0 && *y == 0) { // some clients send 0 for "not given"
		return nil
	}
	return &webdriver.Point{X: *x, Y: *y}
}

var _ = define(spec{
	Name: "browser_hover", Set: Standard, Effect: browses,
	Description: "Move the pointer onto an element. Reports what appeared.",
}, func(ctx context.Context, c *call, in target) error {
	outcome, err := c.Frame.Locate(in.Selector).Hover(ctx)
	return c.Tell(ctx, outcome, err, "Hovering.")
})

var _ = define(spec{
	Name: "browser_drag", Set: Standard, Effect: writes,
	Description: "Drag an element onto another (pointer or HTML5 drag and drop).",
	Details:     "Both must be in one frame. HTML5 drag events are synthetic, since Firefox starts no drag session for WebDriver.",
}, func(ctx context.Context, c *call, in struct {
	target
	To string `json:"to" required:"" help:"A selector"`
}) error {
	outcome, err := c.Frame.Locate(in.Selector).DragTo(ctx, c.Frame.Locate(in.To))
	return c.Tell(ctx, outcome, err, "Dragged.")
})

var _ = define(spec{
	Name: "browser_press_key", Set: Core, Effect: writes,
	Description: "Press a key (enter, tab, escape, arrowdown, f5, a) or a chord (ctrl+a), on an element or the focused one.",
}, func(ctx context.Context, c *call, in struct {
	Key      string `json:"key" required:"" max:"100"`
	Selector string `json:"selector"`
}) error {
	outcome, err := c.Element(in.Selector).Press(ctx, in.Key)
	return c.Tell(ctx, outcome, err, "Pressed %s.", own(in.Key))
})

var _ = define(spec{
	Name: "browser_scroll", Set: Standard, Effect: browses,
	Description: "Scroll the page to x,y (by=true: relative), or centre selector. With a scrollable element and x or y, scrolls inside it.",
	Details:     "With no arguments it goes to the top. Where the page itself does not scroll, its main pane does.",
}, func(ctx context.Context, c *call, in struct {
	Selector string `json:"selector"`
	X        int    `json:"x"`
	Y        int    `json:"y"`
	By       bool   `json:"by"`
}) error {
	at, outcome, err := c.Element(in.Selector).Scroll(ctx, webdriver.Point{X: float64(in.X), Y: float64(in.Y)}, in.By)
	return c.Tell(ctx, outcome, err, "Scrolled to x=%d y=%d of %d.", at.X, at.Y, at.MaxY)
})

const highlightTime = 5 * time.Second

var _ = define(spec{
	Name: "browser_highlight", Set: Full, Effect: browses,
	Description: "Scroll to an element and outline it for 5 s, for a person who is watching.",
}, func(ctx context.Context, c *call, in target) error {
	described, err := c.Frame.Locate(in.Selector).Highlight(ctx, highlightTime)
	return c.Tell(ctx, webdriver.Outcome{Target: described}, err, "Highlighted.")
})

var _ = define(spec{
	Name: "browser_fill", Set: Standard, Effect: writes,
	Description: "Fill one field of any kind (text, checkbox as true/false, date, select, combo box, rich editor) and check that it held.",
	Details: "Text gets real keystrokes; of a value over 64 characters, or with line breaks, all but the end is inserted at once. " +
		"Dates, times and colours take their HTML formats. The selector may be a label, wrapper or web component that holds one field.",
}, func(ctx context.Context, c *call, in struct {
	target
	Value      string `json:"value" required:""`
	ClearFirst bool   `json:"clear_first" default:"true"`
}) error {
	fill := c.Frame.Locate(in.Selector).Append
	if in.ClearFirst {
		fill = c.Frame.Locate(in.Selector).Fill
	}
	outcome, err := fill(ctx, in.Value)
	c.filled = []webdriver.FieldResult{{Purpose: outcome.Purpose, Err: err}}
	return c.Tell(ctx, outcome, err, "Filled.")
})

var _ = define(spec{
	Name: "browser_select", Set: Standard, Effect: writes,
	Description: "Choose an option by its text, else its value, else its index from 0.",
	Details:     "It also takes ARIA combo boxes, list boxes and radio groups. A multiple select keeps its other choices.",
}, func(ctx context.Context, c *call, in struct {
	target
	Value string `json:"value" required:""`
}) error {
	outcome, err := c.Frame.Locate(in.Selector).Select(ctx, in.Value)
	return c.Tell(ctx, outcome, err, "Selected.")
})

var _ = define(spec{
	Name: "browser_fill_form", Set: Core, Effect: writes,
	Description: "Fill fields of any kind (text, checkbox as true/false, date, select, combo box, rich editor), then click submit only if all held.",
	Details:     "Each field is filled as `browser_fill` does it, and checked again before submitting. A value over 20 characters is inserted at once, but for its last key.",
}, func(ctx context.Context, c *call, in struct {
	Fields []struct {
		Selector string `json:"selector" required:""`
		Value    string `json:"value" required:""`
	} `json:"fields" required:""`
	Submit string `json:"submit" help:"A selector"`
}) error {
	if len(in.Fields) == 0 {
		return problem("Argument fields is empty. Give at least one {selector, value}")
	}
	fields := make([]webdriver.Field, len(in.Fields))
	for i, field := range in.Fields {
		fields[i] = webdriver.Field(field)
	}
	results, outcome, err := c.Frame.FillForm(ctx, fields, in.Submit)
	c.filled = results
	for i, result := range results {
		line := fieldLine(result.Target, result.Value, result.Note)
		isAmongChanges := slices.ContainsFunc(outcome.Changes, func(change string) bool { return strings.HasPrefix(change, "+ "+line+" ") })
		if result.Err != nil {
			c.tell(fmt.Sprintf("%s failed: %v", fields[i].Selector, result.Err))
		} else if err != nil || !isAmongChanges {
			c.tell("ok " + line)
		}
	}
	if err != nil {
		c.tellOutcome(outcome)
	}
	if in.Submit == "" {
		return c.Tell(ctx, outcome, err, "Filled %d fields.", len(fields))
	}
	return c.Tell(ctx, outcome, err, "Filled %d fields and submitted.", len(fields))
})

var _ = define(spec{
	Name: "browser_upload_file", Set: Standard, Effect: writes,
	Description: "Choose a file in a file input, or through the label or button that opens the picker.",
	Details:     "The file must be in the output, working or temporary directory, or below an `--allow-dir`.",
}, func(ctx context.Context, c *call, in struct {
	target
	Path string `json:"path" required:"" max:"4096"`
}) error {
	path, err := c.host.policy.CheckUpload(in.Path)
	if err != nil {
		return err
	}
	outcome, err := c.Frame.Locate(in.Selector).Upload(ctx, path)
	return c.Tell(ctx, outcome, err, "Chose the file %s.", own(in.Path))
})

var _ = define(spec{
	Name: "browser_accept_dialog", Set: Core, Effect: writes, Needs: needsTabNow,
	Description: "Press OK in the open dialog; text answers a prompt.",
}, func(ctx context.Context, c *call, in struct {
	Text string `json:"text"`
}) error {
	var text *string
	if in.Text != "" {
		text = &in.Text
	}
	outcome, err := c.Tab.AcceptDialog(ctx, text)
	return c.Tell(ctx, outcome, err, "Accepted the dialog.")
})

var _ = define(spec{
	Name: "browser_dismiss_dialog", Set: Core, Effect: writes, Needs: needsTabNow,
	Description: "Press Cancel in the open dialog.",
}, func(ctx context.Context, c *call, _ none) error {
	outcome, err := c.Tab.DismissDialog(ctx)
	return c.Tell(ctx, outcome, err, "Dismissed the dialog.")
})

var _ = define(spec{
	Name: "browser_execute_js", Set: Core, Effect: writes,
	Description: "Run a function body in the page (use return; await works). Gives the result as JSON.",
	Details:     "The result is not masked. Elements come back as their opening tags.",
}, func(ctx context.Context, c *call, in struct {
	Script string `json:"script" required:""`
	paging
}) error {
	result, err := c.Frame.Execute(ctx, in.Script)
	if err == nil {
		c.ShowScriptResult(result)
	}
	return err
})
