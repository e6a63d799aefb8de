package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver"
)

type openArgs struct {
	URL            string `json:"url" sent:"url"`
	Headless       *bool  `json:"headless"`
	EnableBiDi     *bool  `json:"enable_bidi"`
	Width          int    `json:"width" min:"0" max:"10000"`
	Height         int    `json:"height" min:"0" max:"10000"`
	UserAgent      string `json:"user_agent" max:"2000" sent:"anyone"`
	GeckodriverLog string `json:"geckodriver_log" help:"Leave empty"`
	FirefoxBinary  string `json:"firefox_binary" help:"Leave empty"`
	NewTab         bool   `json:"new_tab"`
	Session        string `json:"session" max:"100" help:"A name: a tab with its own cookies and storage"`
	Tab            string `json:"tab"`
}

func (in openArgs) check() error {
	switch {
	case strings.TrimSpace(in.FirefoxBinary) != "":
		return problem("firefox_binary is refused: only the operator chooses what is run, with FIREFOX_BINARY")
	case strings.TrimSpace(in.GeckodriverLog) != "":
		return problem("geckodriver_log is refused: only the operator chooses where logs go, with --audit-log. Start-up errors already show geckodriver's output")
	case (in.Width == 0) != (in.Height == 0):
		return problem("Give both width and height, or neither")
	case in.Tab != "" && (in.NewTab || in.Session != ""):
		return problem("Give tab, or new_tab or session, but not both")
	}
	return nil
}

var _ = define(spec{
	Name: "browser_open", Set: Core, Effect: browses, Needs: needsNothing,
	Description: "Start Firefox if needed and load url, in the selected tab, a new tab or a named session.",
	Details: "`url` defaults to about:blank, but a session that exists stays where it is. The tab becomes the selected one. " +
		"`width`, `height` and `user_agent` apply to it. `enable_bidi=false` pauses the capture of console and network. " +
		"`headless` defaults to true unless the operator passed `--headed`; changing it needs `browser_close` first.",
}, func(ctx context.Context, c *call, in openArgs) error {
	if err := in.check(); err != nil {
		return err
	}
	headed := c.host.settings.Firefox.Headed
	if in.Headless != nil {
		headed = !*in.Headless
	}
	browser, err := c.join(ctx, headed)
	if err != nil {
		return err
	}
	if in.Headless != nil && browser.browser.Info().Headed != headed && !c.host.settings.Attach {
		if c.host.settings.Shared {
			return problemf("The shared Firefox is running with headless=%t, until all its clients have called browser_close. Leave headless out", headed)
		}
		return problemf("Firefox is already running with headless=%t. To change that, call browser_close first, which discards its tabs", headed)
	}
	tab, reused, err := c.tabToOpen(ctx, browser, in)
	if err != nil {
		return err
	}
	if err := c.use(ctx, browser, tab, needsTabSelected); err != nil {
		return err
	}
	return c.open(ctx, in, reused)
})

// tabToOpen also says whether the tab is that of a session which existed.
func (c *caller) tabToOpen(ctx context.Context, browser *instance, in openArgs) (tab *webdriver.Tab, reused bool, err error) {
	if in.Tab != "" {
		tab, err = c.tabNamed(browser, in.Tab)
		return tab, false, err
	}
	c.opening.Lock()
	defer c.opening.Unlock()
	tab, _ = c.selectedTab(browser)
	if in.Session != "" && (tab == nil || c.sessionOf(tab) != in.Session) {
		tabs := c.ownTabs(browser)
		tab = nil
		if i := slices.IndexFunc(tabs, func(t *webdriver.Tab) bool { return c.sessionOf(t) == in.Session }); i >= 0 {
			tab = tabs[i]
		}
	}
	if tab != nil && !in.NewTab && !tab.IsPersons() {
		return tab, in.Session != "", nil
	}
	tab, err = c.newTab(ctx, browser, in.Session)
	return tab, false, err
}

func (c *call) open(ctx context.Context, in openArgs, reused bool) (err error) {
	if in.EnableBiDi != nil && !c.host.settings.Shared { // there it would blind the other clients
		c.Recorder.SetCapture(*in.EnableBiDi)
	}
	if in.Width > 0 {
		err = c.Tab.SetViewport(ctx, webdriver.Size{Width: in.Width, Height: in.Height})
	}
	if err == nil && in.UserAgent != "" {
		err = c.Tab.SetUserAgent(ctx, in.UserAgent)
	}
	if err != nil {
		return err
	}
	address := cmp.Or(strings.TrimSpace(in.URL), "about:blank")
	var outcome webdriver.Outcome
	if in.URL == "" && reused {
		address, outcome.Moved = "session "+in.Session, true
		outcome.Location, _ = c.Tab.Glance(ctx)
	} else if outcome, err = c.Tab.Navigate(ctx, address); err != nil {
		if in.NewTab || in.Session != "" {
			c.Say("Tab %s is open and selected.", own(c.Tab.Name()))
		}
		return c.Tell(ctx, outcome, err, "")
	}
	capture := map[bool]own{true: "on", false: "off"}[c.Recorder.Capturing()]
	viewport := c.viewport(ctx, c.Tab)
	return c.Tell(ctx, outcome, nil, "Opened: %s (tab %s, %dx%d, capture %s)", requested(address), own(c.Tab.Name()), viewport.Width, viewport.Height, capture)
}

// requested gives the address that the agent asked for, with the scheme it was taken to have.
func requested(address string) own {
	resolved, err := webdriver.ResolveURL(address, "")
	if err != nil {
		return own(strings.TrimSpace(address))
	}
	return own(resolved)
}

// viewport is zero if the page does not answer at once.
func (c *call) viewport(ctx context.Context, tab *webdriver.Tab) webdriver.Size {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	m, _ := tab.Metrics(ctx)
	return webdriver.Size{Width: int(m.Viewport.Width), Height: int(m.Viewport.Height)}
}
