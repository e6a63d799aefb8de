package tools

import (
	"slices"
	"time"
)

// Gates are the operator's choices for one client. The zero value is read-only.
type Gates struct {
	Writable      bool
	Toolset       Toolset
	DisabledTools []string
	// Timeout bounds each call.
	Timeout      time.Duration
	AuditLog     string
	AllowHistory bool
	Process      Process
}

// Process describes the process that a client talks to, which may not be the host's.
type Process struct {
	// WorkDir and TempDir are where uploads may come from. Empty means the host's.
	WorkDir, TempDir string
	// Started tells the temporary files that its agent may have made from older ones. Zero means when the host did.
	Started time.Time
	// Ports and Secrets are its ports and files, which the browser must not reach.
	Ports   []int
	Secrets []string
	// LostDaemon says that the host which it used before has died.
	LostDaemon bool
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
	case t.Name == historyName && !g.AllowHistory:
		return problemf("%s is refused: history is private. The operator can pass --allow-history", t.Name)
	}
	return nil
}
