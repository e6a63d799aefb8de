package tools

import (
	"context"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver"
)

type none struct{}

var _ = define(spec{
	Name: "browser_navigate", Set: Core, Effect: browses,
	Description: "Load a URL (example.com, localhost:3000, /path). Reports the final URL, status, exceptions and failed requests.",
	Details:     "It waits for the load event and for the requests that the page makes at once, and names whatever is still pending when it gives up.",
}, func(ctx context.Context, c *call, in struct {
	URL string `json:"url" required:""`
}) error {
	outcome, err := c.Tab.Navigate(ctx, in.URL)
	if err == nil && outcome.Dialog != nil && !outcome.Moved {
		return c.Tell(ctx, outcome, nil, "Not yet navigated to: %s", requested(in.URL))
	}
	outcome.Moved = !outcome.Stayed
	return c.Tell(ctx, outcome, err, "Navigated to: %s", requested(in.URL))
})

var (
	_ = defineMove("browser_back", "Go back in the tab's history.", "Went back.", (*webdriver.Tab).Back)
	_ = defineMove("browser_forward", "Go forward in the tab's history.", "Went forward.", (*webdriver.Tab).Forward)
	_ = defineMove("browser_refresh", "Reload the page.", "Reloaded.", (*webdriver.Tab).Reload)
)

func defineMove(name, description string, done own, move func(*webdriver.Tab, context.Context) (webdriver.Outcome, error)) *tool {
	return define(spec{Name: name, Description: description, Set: Standard, Effect: browses}, func(ctx context.Context, c *call, _ none) error {
		outcome, err := move(c.Tab, ctx)
		if outcome.Dialog != nil && !outcome.Moved {
			return c.Tell(ctx, outcome, err, "Not done yet.")
		}
		return c.Tell(ctx, outcome, err, "%s", done)
	})
}

var _ = define(spec{
	Name: "browser_set_viewport", Set: Standard, Effect: browses,
	Description: "Set the viewport's size in CSS pixels.",
}, func(ctx context.Context, c *call, in struct {
	Width  int `json:"width" required:"" min:"1" max:"10000"`
	Height int `json:"height" required:"" min:"1" max:"10000"`
}) error {
	err := c.Tab.SetViewport(ctx, webdriver.Size(in))
	return c.Tell(ctx, webdriver.Outcome{}, err, "Viewport set to %dx%d.", in.Width, in.Height)
})

var _ = define(spec{
	Name: "browser_switch_frame", Set: Standard, Effect: browses,
	Description: "Make later selectors apply inside an iframe of the current frame; no selector returns to the top. Refs need no switch.",
	Details:     "It holds until the tab navigates.",
}, func(ctx context.Context, c *call, in struct {
	Selector string `json:"selector"`
}) (err error) {
	var frame *webdriver.Frame
	if in.Selector != "" {
		if frame, err = c.Frame.Locate(in.Selector).Frame(ctx); err != nil {
			return err
		}
	}
	c.withView(c.Tab, func(v *view) { v.frame, v.frameDocument = frame, c.Tab.Documents() })
	if frame == nil {
		c.Say("Switched to the top document.")
	} else {
		c.Say("Switched to frame %s.", own(in.Selector))
	}
	return nil
})

const (
	defaultWait = 10 * time.Second
	// waitMargin leaves a wait the time to say what it saw.
	waitMargin = 200 * time.Millisecond
	conditions = "visible, clickable, present, hidden, gone, text:<part>, url:<part> or idle"
)

var _ = define(spec{
	Name: "browser_wait", Set: Core, Needs: needsTabNow,
	Description: "Wait for a condition. Actions already wait for their own effects.",
	Details: "`text:` is case-sensitive, and looks at the whole page when there is no selector. `url:` and `idle` take none. " +
		"`timeout` is 10 by default, and is cut to what one call may take.",
}, func(ctx context.Context, c *call, in struct {
	Selector  string  `json:"selector"`
	Timeout   float64 `json:"timeout" min:"0" help:"Seconds"`
	Condition string  `json:"condition" default:"visible" max:"10000" help:"visible, clickable, present, hidden, gone, text:<part>, url:<part>, idle"`
}) error {
	condition, err := parseCondition(in.Condition, in.Selector)
	if err != nil {
		return err
	}
	deadline, _ := ctx.Deadline()
	timeout := (time.Until(deadline) - waitMargin).Round(100 * time.Millisecond)
	if in.Timeout == 0 {
		timeout = min(timeout, defaultWait)
	} else if in.Timeout < timeout.Seconds() {
		timeout = time.Duration(in.Timeout * float64(time.Second))
	}
	err = c.Element(in.Selector).Wait(ctx, condition, timeout)
	return c.Tell(ctx, webdriver.Outcome{}, err, "Condition met: %s", own(strings.TrimSpace(in.Selector+" "+in.Condition)))
})

func splitCondition(text string) (name, part string) {
	name, part, _ = strings.Cut(strings.TrimSpace(text), ":")
	return strings.ToLower(name), part
}

func parseCondition(text, selector string) (webdriver.Condition, error) {
	name, part := splitCondition(text)
	onElement, isOnElement := map[string]webdriver.Condition{
		"visible": webdriver.Visible, "clickable": webdriver.Clickable, "present": webdriver.Present,
		"hidden": webdriver.Hidden, "gone": webdriver.Gone,
	}[name]
	switch {
	case name == "text" && part != "":
		return webdriver.HasText(part), nil
	case name == "url" && part != "":
		return webdriver.HasURL(strings.TrimSpace(part)), nil
	case name == "idle" && part == "":
		return webdriver.Idle(), nil
	case !isOnElement || part != "":
		return onElement, problemf("Unknown condition %.60q. Use %s", text, conditions)
	case selector == "":
		return onElement, problemf("The condition %s needs a selector", name)
	}
	return onElement, nil
}
