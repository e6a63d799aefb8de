package tools

import (
	"slices"
	"time"

	"mcp-server-webdriver/internal/policy"
	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/firefox"
)

// Settings are the operator's choices for a browser. They hold for every client of it.
type Settings struct {
	Firefox             firefox.Options
	Viewport            webdriver.Size
	AcceptInsecureCerts bool
	Policy              policy.Config
	// Proxy is the URL of the operator's own proxy.
	Proxy         string
	HTTPAuthFile  string
	RevealSecrets bool
	// IdleTimeout closes a headless browser that has not been used for so long. 0 means never.
	IdleTimeout time.Duration
}

// Gates are the operator's choices for one client. The zero value is read-only.
type Gates struct {
	Writable      bool
	Toolset       Toolset
	DisabledTools []string
	// Timeout bounds each call.
	Timeout  time.Duration
	AuditLog string
}

func (g Gates) validate() error {
	if !slices.Contains(Toolsets, g.Toolset) {
		return problemf("--toolset cannot be %q; the values are core, standard and full", g.Toolset)
	}
	for _, name := range g.DisabledTools {
		if toolNamed(name) == nil {
			return problemf("--disable-tools names %q, which is not a tool; docs/tools.md lists them", name)
		}
	}
	return nil
}

func (g Gates) offers(t *tool) bool {
	return g.Toolset.includes(t.Set) && !slices.Contains(g.DisabledTools, t.Name)
}

// admit comes before any other check of a call.
func (g Gates) admit(t *tool) error {
	switch {
	case t.Effect == writes && !g.Writable:
		return problemf("%s is refused: the server is read-only. The operator can set WEBDRIVER_READONLY=false", t.Name)
	case slices.Contains(g.DisabledTools, t.Name):
		return problemf("%s is switched off by the operator's --disable-tools", t.Name)
	case !g.offers(t):
		return problemf("%s is not in the %s toolset. The operator can pass --toolset %s", t.Name, g.Toolset, t.Set)
	}
	return nil
}
