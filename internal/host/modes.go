package host

import (
	"context"
	"errors"
	"fmt"

	"mcp-server-webdriver/internal/proxy"
	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/firefox"
)

// Capabilities is what the mode (a browser of our own, --shared or --attach) allows.
type Capabilities struct {
	// Share gives each client tabs and session names of its own. A client then leaves the browser rather than stops it.
	Share bool
	// SeeUserTabs says that the browser is a user's: it has their tabs and logins, and outlives us.
	SeeUserTabs bool
	// ChooseHeadless lets a call say whether the browser has a window.
	ChooseHeadless bool
	// PauseCapture is off where it would blind other clients.
	PauseCapture bool

	idleOut   bool
	startVerb string
}

func capabilitiesOf(s Settings) Capabilities {
	if s.Attach {
		return Capabilities{Share: true, SeeUserTabs: true, startVerb: "attached"}
	}
	return Capabilities{Share: s.Shared, ChooseHeadless: true, PauseCapture: !s.Shared, idleOut: true, startVerb: "started"}
}

// checkMode refuses the settings that cannot hold in a browser that others start.
func (h *Host) checkMode() error {
	s := h.Settings
	type limit struct {
		broken     bool
		flags, why string
	}
	hasProfile := s.Firefox.Profile.Name != "" || s.Firefox.Profile.Dir != ""
	const scope, profile = "--allow-hosts or --block-private", "-P or --profile"
	var mode string
	var limits []limit
	var err error
	switch {
	case s.Attach:
		const unchanged = "the running Firefox is never reconfigured"
		mode, limits = "--attach", []limit{
			{s.WebDriverURL != "", "--webdriver-url", "each names a browser"},
			{h.Policy.Scoped(), scope, "a network scope needs the browser to start behind a filter, and would not hold"},
			{hasProfile, profile, "the running Firefox has its profile; choose one with the launch command"},
			{s.Proxy != "", "--proxy", unchanged},
			{len(s.Firefox.Prefs) > 0, "--pref or --color-scheme", unchanged},
			{s.AcceptInsecureCerts, "--accept-insecure-certs", "it would turn off the checks in the person's tabs too"},
		}
		if s.AttachAddress != "" {
			_, err = firefox.SocketURL(s.AttachAddress)
		}
	case s.WebDriverURL != "":
		mode, limits = "--webdriver-url", []limit{
			{h.Policy.Scoped(), scope, "the filter runs on this machine, where a remote Firefox cannot reach it, so the scope would not hold"},
			{hasProfile, profile, "a remote Firefox cannot use a profile of this machine"},
			{!h.Policy.Scoped() && proxy.Needed(h.Policy, h.upstream), "a --proxy that has a password", "the relay that logs in runs on this machine"},
		}
		_, err = firefox.ParseServerURL(s.WebDriverURL)
	}
	for _, l := range limits {
		if l.broken {
			err = errors.Join(err, fmt.Errorf("%s cannot go with %s: %s", mode, l.flags, l.why))
		}
	}
	return err
}

func (h *Host) launch(ctx context.Context, o webdriver.Options) (*webdriver.Browser, error) {
	switch s := h.Settings; {
	case s.Attach:
		return webdriver.Attach(ctx, s.AttachAddress, o)
	case s.WebDriverURL != "":
		return webdriver.Remote(ctx, s.WebDriverURL, o)
	}
	return webdriver.Launch(ctx, o)
}
