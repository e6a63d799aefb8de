package tools

import (
	"context"
	"time"

	"mcp-server-webdriver/webdriver"
)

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
