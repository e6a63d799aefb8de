package tools

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/webdriver"
)

// caller is one client of a host: its rights, and where it is in the browser.
type caller struct {
	host    hostView
	gates   Gates
	audit   *auditLog // nil if there is none
	journal *journal  // nil unless a test can be exported
	// sessionPrefix keeps its session names apart from other clients'.
	sessionPrefix string

	opening sync.Mutex // keeps two calls from each making a tab for one session

	mu         sync.Mutex
	instance   *instance // the browser that it last used
	closedIt   bool
	lostDaemon bool // and has not been told
	selected   *webdriver.Tab
	views      map[*webdriver.Tab]*view
	marks      []namedMark // least recently used first
}

// view is a caller's state in one tab. The caller's lock guards it.
type view struct {
	frame *webdriver.Frame // switched to; nil for the top
	// frameDocument is the tab's document count when frame was chosen.
	frameDocument int
	// told is how far the tab's findings have been told.
	told devtools.Cursor
}

// join returns the running browser, starting it if need be, and notes what has been lost if it is a new one.
func (c *call) join(ctx context.Context, headed bool) (*instance, error) {
	in, err := c.host.browser(ctx, headed)
	for err == nil && !in.admit(c.caller) {
		in, err = c.host.browser(ctx, headed)
	}
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.instance == in || (c.instance != nil && c.instance.isUp()) {
		return in, nil
	}
	switch {
	case c.host.settings.Attach && (c.instance != nil || c.lostDaemon):
		c.notes = append(c.notes, "The connection to Firefox had ended, and was made again. Tabs have new names.")
	case c.instance != nil:
		c.notes = append(c.notes, context.Cause(c.instance.life).Error()+", and was started again. Its tabs and logins are gone.")
	case c.lostDaemon:
		c.notes = append(c.notes, "The shared Firefox had died, and was started again. Its tabs and logins are gone.")
	}
	c.lostDaemon = false
	if in.browser.Info().Unguarded {
		c.notes = append(c.notes, "This Firefox was not started by `launch`, so on leaving it resets its certificate-pinning level, and forgets until it restarts which sites need HTTPS.")
	}
	if why := in.browser.Info().ProfileCopied; why != "" {
		c.notes = append(c.notes, "Using a copy of the profile ("+why+"), so new logins are not kept.")
	}
	if why := in.browser.MissingCookies(); why != "" {
		c.notes = append(c.notes, why+", so a site may ask for a login again.")
	}
	c.instance, c.closedIt, c.selected, c.views = in, false, nil, map[*webdriver.Tab]*view{}
	return in, nil
}

// resume is join for every tool but browser_open, which alone undoes browser_close.
func (c *call) resume(ctx context.Context) (*instance, error) {
	c.mu.Lock()
	closed, headed := c.closedIt, c.host.settings.Firefox.Headed
	if c.instance != nil {
		headed = c.instance.browser.Info().Headed
	}
	c.mu.Unlock()
	if closed {
		return nil, problem("The browser was closed: call browser_open first")
	}
	return c.join(ctx, headed)
}

func (c *caller) tabNamed(in *instance, name string) (*webdriver.Tab, error) {
	var names []string
	for _, tab := range c.knownTabs(in) {
		if strings.EqualFold(tab.Name(), strings.TrimSpace(name)) {
			return tab, nil
		}
		names = append(names, tab.Name())
	}
	return nil, problemf("There is no tab %.40q. The tabs are %s", name, strings.Join(names, ", "))
}

// tabNamesIn reads a list such as "t2,t3", and drops repeats.
func tabNamesIn(list string) (names []string) {
	seen := map[string]bool{}
	for name := range strings.FieldsFuncSeq(strings.ToLower(list), func(r rune) bool { return strings.ContainsRune(`, "[]`, r) }) {
		if !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

func (c *caller) tabsNamed(in *instance, list string) (tabs []*webdriver.Tab, err error) {
	for _, name := range tabNamesIn(list) {
		tab, err := c.tabNamed(in, name)
		if err != nil {
			return nil, err
		}
		tabs = append(tabs, tab)
	}
	return tabs, nil
}

// tabFor returns the named tab, or the selected one. If that has closed unseen,
// the call fails rather than go to a tab that it was not meant for.
func (c *caller) tabFor(ctx context.Context, in *instance, name string) (*webdriver.Tab, error) {
	if name != "" {
		return c.tabNamed(in, name)
	}
	tab, closed := c.selectedTab(in)
	if tab == nil {
		var err error
		if tab, _, err = c.tabToOpen(ctx, in, openArgs{}); err != nil {
			return nil, err
		}
	}
	if closed != nil {
		return nil, problemf("Tab %s has closed, and nothing was done. %s is selected now", closed.Name(), tab.Name())
	}
	return tab, nil
}

// selectedTab moves on from a tab that has closed, to its opener if it can, and returns that tab too.
// A person's tab is selected only on request.
func (c *caller) selectedTab(in *instance) (selected, closed *webdriver.Tab) {
	tabs := c.ownTabs(in)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.selected != nil && !c.selected.Closed() {
		return c.selected, nil
	}
	closed, c.selected = c.selected, nil
	switch {
	case closed != nil && slices.Contains(tabs, closed.Opener()):
		c.selected = closed.Opener()
	case len(tabs) > 0:
		c.selected = tabs[0]
	}
	return c.selected, closed
}

func (c *caller) selectTab(tab *webdriver.Tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.selected = tab
}

// withView gives access to the caller's state in a tab.
func (c *caller) withView(tab *webdriver.Tab, use func(*view)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.views[tab] == nil {
		maps.DeleteFunc(c.views, func(other *webdriver.Tab, _ *view) bool { return other.Closed() })
		c.views[tab] = new(view)
	}
	use(c.views[tab])
}

// frameIn returns the frame that the caller has switched to. That holds until the tab navigates.
func (c *caller) frameIn(tab *webdriver.Tab) (frame *webdriver.Frame, err error) {
	c.withView(tab, func(v *view) {
		if v.frame != nil && v.frameDocument == tab.Documents() && v.frame.Removed() {
			err = problem("The frame that was switched to has left the page, and nothing was done. The top document is current now")
		}
		if v.frame != nil && v.frame.Removed() {
			v.frame = nil
		}
		if frame = v.frame; frame == nil {
			frame = tab.Frame
		}
	})
	return frame, err
}
