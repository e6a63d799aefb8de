package tools

import (
	"context"
	"strings"
	"time"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/testgen"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

var buttons = map[string]webdriver.Button{"middle": webdriver.MiddleButton, "right": webdriver.RightButton}

type clickArgs struct {
	Selector  string   `json:"selector" audit:"shown"`
	Button    string   `json:"button" enum:"left,middle,right"`
	Count     int      `json:"count" min:"0" max:"3"`
	Modifiers []string `json:"modifiers" audit:"shown" help:"ctrl, shift, alt, meta"`
	X         *float64 `json:"x" help:"With y: a point in the element, or without selector in the viewport"`
	Y         *float64 `json:"y"`
}

var _ = define(toolkit.Spec{
	Name: "browser_click", Set: toolkit.Core, Effect: toolkit.Writes,
	Description: "Click an element, once it is visible, enabled and uncovered. Reports what changed.",
	Details:     "It waits up to 3 s for the element, and otherwise names the obstacle. If nothing comes of the click, it says so, and what listens. `count` is 2 for a double click.",
}, func(ctx context.Context, c *toolkit.Call, in clickArgs) error {
	options := webdriver.ClickOptions{Button: buttons[in.Button], Count: in.Count, Modifiers: in.Modifiers, At: clickPoint(in.Selector, in.X, in.Y)}
	switch {
	case (in.X == nil) != (in.Y == nil):
		return reply.Problem("Give both x and y, or neither")
	case in.X == nil && in.Selector == "":
		return reply.Problem("Argument selector is required, unless x and y are given")
	}
	outcome, err := c.Element(in.Selector).Click(ctx, options)
	reported := c.Client.Reported(c.Tab)
	if err := reportAction(ctx, c, outcome, err, "Clicked."); err != nil || outcome.Unanswered == nil {
		return err
	}
	// An exception is an answer too.
	if findings, _ := c.Recorder.BriefFindingsSince(ctx, c.Tab, reported); len(findings) == 0 {
		reportUnanswered(ctx, c, outcome.Unanswered)
	}
	return nil
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, in clickArgs) {
	var options []string
	var args []any
	if button := map[string]string{"middle": "webdriver.MiddleButton", "right": "webdriver.RightButton"}[in.Button]; button != "" {
		options = append(options, "Button: "+button)
	}
	if in.Count > 1 {
		options, args = append(options, "Count: %d"), append(args, in.Count)
	}
	if len(in.Modifiers) > 0 {
		options, args = append(options, "Modifiers: %#v"), append(args, in.Modifiers)
	}
	if at := clickPoint(in.Selector, in.X, in.Y); at != nil {
		options, args = append(options, "At: &webdriver.Point{X: %g, Y: %g}"), append(args, at.X, at.Y)
	}
	if options == nil {
		d.On(in.Selector, "Click(%s)")
	} else {
		d.On(in.Selector, "ClickWith(%s, webdriver.ClickOptions{"+strings.Join(options, ", ")+"})", args...)
	}
})

// reportUnanswered says who listens only if the inspector can tell. The click has been made either way.
func reportUnanswered(ctx context.Context, c *toolkit.Call, clicked *webdriver.Element) {
	c.OwnText("No change was seen.")
	if listeners, err := c.Recorder.ClickListeners(ctx, clicked); err == nil && listeners.String() != "" {
		c.PageText(listeners.String())
	}
}

func clickPoint(selector string, x, y *float64) *webdriver.Point {
	if x == nil || y == nil || (selector != "" && *x == 0 && *y == 0) { // some clients send 0 for "not given"
		return nil
	}
	return &webdriver.Point{X: *x, Y: *y}
}

var _ = define(toolkit.Spec{
	Name: "browser_hover", Set: toolkit.Standard, Effect: toolkit.Browses,
	Description: "Move the pointer onto an element. Reports what appeared.",
}, func(ctx context.Context, c *toolkit.Call, in target) error {
	outcome, err := c.Frame.Locate(in.Selector).Hover(ctx)
	return reportAction(ctx, c, outcome, err, "Hovering.")
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, in target) { d.On(in.Selector, "Hover(%s)") })

type dragArgs struct {
	target
	To string `json:"to" audit:"shown" required:"" help:"A selector"`
}

var _ = define(toolkit.Spec{
	Name: "browser_drag", Set: toolkit.Standard, Effect: toolkit.Writes,
	Description: "Drag an element onto another (pointer or HTML5 drag and drop).",
	Details:     "Both must be in one frame. HTML5 drag events are synthetic, since Firefox starts no drag session for WebDriver.",
}, func(ctx context.Context, c *toolkit.Call, in dragArgs) error {
	outcome, err := c.Frame.Locate(in.Selector).DragTo(ctx, c.Frame.Locate(in.To))
	return reportAction(ctx, c, outcome, err, "Dragged.")
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, in dragArgs) { d.OnBoth(in.Selector, in.To, "Drag(%s, %s)") })

type keyArgs struct {
	Key      string `json:"key" audit:"keys" required:"" max:"100"`
	Selector string `json:"selector" audit:"shown"`
}

var _ = define(toolkit.Spec{
	Name: "browser_press_key", Set: toolkit.Core, Effect: toolkit.Writes,
	Description: "Press a key (enter, tab, escape, arrowdown, f5, a) or a chord (ctrl+a), on an element or the focused one.",
}, func(ctx context.Context, c *toolkit.Call, in keyArgs) error {
	outcome, err := c.Element(in.Selector).Press(ctx, in.Key)
	return reportAction(ctx, c, outcome, err, "Pressed %s.", reply.Own(in.Key))
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, in keyArgs) { d.On(in.Selector, "Press(%s, %s)", d.Key(in.Key)) })

type scrollArgs struct {
	Selector string `json:"selector" audit:"shown"`
	X        int    `json:"x"`
	Y        int    `json:"y"`
	By       bool   `json:"by"`
}

var _ = define(toolkit.Spec{
	Name: "browser_scroll", Set: toolkit.Standard, Effect: toolkit.Browses,
	Description: "Scroll the page to x,y (by=true: relative), or centre selector. With a scrollable element and x or y, scrolls inside it.",
	Details:     "With no arguments it goes to the top. Where the page itself does not scroll, its main pane does.",
}, func(ctx context.Context, c *toolkit.Call, in scrollArgs) error {
	at, outcome, err := c.Element(in.Selector).Scroll(ctx, webdriver.Point{X: float64(in.X), Y: float64(in.Y)}, in.By)
	if at.Locked {
		c.OwnNote("A person could not scroll this page: devtools_explain on body names the rule.")
	}
	return reportAction(ctx, c, outcome, err, "Scrolled to x=%d y=%d of %d.", at.X, at.Y, at.MaxY)
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, in scrollArgs) {
	code := map[bool]string{true: "ScrollBy(%s, %g, %g)", false: "Scroll(%s, %g, %g)"}[in.By]
	d.On(in.Selector, code, float64(in.X), float64(in.Y))
})

const highlightTime = 5 * time.Second

var _ = define(toolkit.Spec{
	Name: "browser_highlight", Set: toolkit.Full, Effect: toolkit.Browses, Unobtrusive: true, Unlogged: true,
	Description: "Scroll to an element and outline it for 5 s, for a person who is watching.",
}, func(ctx context.Context, c *toolkit.Call, in target) error {
	described, err := c.Frame.Locate(in.Selector).Highlight(ctx, highlightTime)
	return reportAction(ctx, c, webdriver.Outcome{Target: described}, err, "Highlighted.")
})
