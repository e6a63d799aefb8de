package tools

import (
	"reflect"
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
	// Attach drives a person's running Firefox, at AttachAddress if that is set. It needs Shared.
	Attach        bool
	AttachAddress string
	WebDriverURL  string
	// Shared gives each client tabs and session names of its own.
	Shared bool
}

// Differences names the settings in which two clients disagree. It gives no values, which may hold passwords.
func (s Settings) Differences(other Settings) (names []string) {
	theirs := other.byName()
	for name, value := range s.byName() {
		if !reflect.DeepEqual(value, theirs[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (s Settings) byName() map[string]any {
	named := map[string]any{
		"-P": s.Firefox.Profile.Name, "--profile": s.Firefox.Profile.Dir, "--profile-mode": s.Firefox.Profile.Mode,
		"--viewport": s.Viewport, "--pref or --color-scheme": s.Firefox.Prefs, "--proxy": s.Proxy, "--webdriver-url": s.WebDriverURL,
		"--allow-hosts": slices.Sorted(slices.Values(s.Policy.AllowHosts)), "--block-private": s.Policy.BlockPrivate,
		"--allow-dir": slices.Sorted(slices.Values(s.Policy.AllowDirs)), "--output-dir": s.Policy.OutputDir,
		"--accept-insecure-certs": s.AcceptInsecureCerts, "--http-auth-file": s.HTTPAuthFile, "--reveal-secrets": s.RevealSecrets,
	}
	if !s.Attach {
		named["FIREFOX_BINARY"], named["GECKODRIVER_PATH"] = s.Firefox.Binary, s.Firefox.Geckodriver
		named["--headed"], named["--idle-timeout"] = s.Firefox.Headed, s.IdleTimeout
	}
	return named
}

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
