package tools

import (
	"context"

	"mcp-server-webdriver/webdriver"
)

var _ = define(spec{
	Name: "browser_navigate", Set: Core, Effect: browses,
	Description: "Load a URL (example.com, localhost:3000, /path). Reports the final URL, status, exceptions and failed requests.",
	Details:     "It waits for the load event and for the requests that the page makes at once, and names whatever is still pending when it gives up.",
}, func(ctx context.Context, c *call, in struct {
	URL string `json:"url" required:"" sent:"url"`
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
