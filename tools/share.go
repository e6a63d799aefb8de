package tools

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"mcp-server-webdriver/webdriver"
)

// leaveTimeout bounds the tidying up after a client.
const leaveTimeout = 10 * time.Second

// admit counts the caller among the browser's users, unless the last of them has just ended it.
func (in *instance) admit(c *caller) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.users[c] = true
	return in.life.Err() == nil
}

// dismiss ends the browser if the caller was its last user, and says whether it was.
func (in *instance) dismiss(c *caller) (last bool) {
	in.mu.Lock()
	delete(in.users, c)
	if last = len(in.users) == 0; last {
		in.end(errClosed)
	}
	in.mu.Unlock()
	if last {
		<-in.stopped
	}
	return last
}

// ownerOf returns the caller that opened the tab, or the tab that opened it, or nil. It needs the lock.
func (in *instance) ownerOf(tab *webdriver.Tab) *caller {
	for ; tab != nil; tab = tab.Opener() {
		if owner := in.owners[tab]; owner != nil {
			return owner
		}
	}
	return nil
}

// running returns the browser if it is up and the caller is using it.
func (c *caller) running() *instance {
	in := c.host.running()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.host.settings.Shared && c.instance != in {
		return nil
	}
	return in
}

// knownTabs lists the tabs that the caller can name: its own, and a person's.
func (c *caller) knownTabs(in *instance) []*webdriver.Tab {
	tabs := in.browser.Tabs()
	if !c.host.settings.Shared {
		return tabs
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.DeleteFunc(tabs, func(tab *webdriver.Tab) bool { return !tab.IsPersons() && in.ownerOf(tab) != c })
}

func (c *caller) ownTabs(in *instance) []*webdriver.Tab {
	return slices.DeleteFunc(c.knownTabs(in), (*webdriver.Tab).IsPersons)
}

// tabs lists the tabs whose recordings the caller may read. It is never nil, which would mean all.
func (c *caller) tabs(in *instance) []*webdriver.Tab {
	return append([]*webdriver.Tab{}, slices.DeleteFunc(c.knownTabs(in), func(tab *webdriver.Tab) bool {
		// Judging a web address may take a DNS query, and waits until that tab is used.
		return tab.IsPersons() && !strings.HasPrefix(tab.URL(), "http") && tab.Refusal(in.life) != nil
	})...)
}

// newTab opens a tab of the caller's own.
func (c *caller) newTab(ctx context.Context, in *instance, session string) (*webdriver.Tab, error) {
	if session != "" {
		session = c.sessionPrefix + session
	}
	tab, err := in.browser.NewTab(ctx, session)
	if err != nil {
		return nil, err
	}
	if !in.own(tab, c) {
		return nil, errors.Join(errClosed, tab.Close(in.life))
	}
	return tab, nil
}

// own gives the caller a tab, unless it has begun to leave: then nobody would close it.
func (in *instance) own(tab *webdriver.Tab, c *caller) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if c.host.settings.Shared && !in.users[c] {
		return false
	}
	owners := map[*webdriver.Tab]*caller{tab: c}
	for _, open := range in.browser.Tabs() { // closed ones are let go
		if owner := in.ownerOf(open); owner != nil {
			owners[open] = owner
		}
	}
	in.owners = owners
	return true
}

// sessionOf gives the tab's session by the caller's name for it.
func (c *caller) sessionOf(tab *webdriver.Tab) string {
	name, _ := strings.CutPrefix(tab.Session(), c.sessionPrefix)
	return name
}

func (c *caller) sessions(in *instance) (names []string) {
	for _, session := range in.browser.Sessions() {
		if name, own := strings.CutPrefix(session, c.sessionPrefix); own {
			names = append(names, name)
		}
	}
	return names
}

func (c *caller) closeSession(ctx context.Context, in *instance, name string) error {
	if names := c.sessions(in); !slices.Contains(names, name) {
		return problemf("There is no session %q. The sessions are %q", name, names)
	}
	return in.browser.CloseSession(ctx, c.sessionPrefix+name)
}

// leave takes the caller out of a shared browser. What it opened in a person's browser stays for them to see.
func (c *caller) leave(in *instance) (last bool, err error) {
	ctx, cancel := context.WithTimeout(in.life, leaveTimeout)
	defer cancel()
	in.mu.Lock()
	in.users[c] = false // still counted, but takes no more tabs
	in.mu.Unlock()
	for _, name := range c.sessions(in) {
		err = errors.Join(err, c.closeSession(ctx, in, name))
	}
	var tabs errgroup.Group // so that a stuck one takes no time from the others
	for _, tab := range c.ownTabs(in) {
		tabs.Go(func() error {
			if c.host.settings.Attach && tab.URL() != "about:blank" {
				return tab.HandOver(ctx)
			}
			return tab.Close(ctx)
		})
	}
	err = errors.Join(err, tabs.Wait())
	in.mu.Lock()
	maps.DeleteFunc(in.owners, func(_ *webdriver.Tab, owner *caller) bool { return owner == c })
	in.mu.Unlock()
	return in.dismiss(c), err
}
