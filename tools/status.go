package tools

import (
	"cmp"
	"context"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/firefox"
)

type status struct {
	SessionActive        bool            `json:"session_active"`
	Headless             bool            `json:"headless"`
	BiDiEnabled          bool            `json:"bidi_enabled"`
	NetworkBiDiAvailable bool            `json:"network_bidi_available"`
	Buffered             devtools.Counts `json:"buffered"`
	GeckodriverSource    string          `json:"geckodriver_source"`
	GeckodriverVersion   string          `json:"geckodriver_version"`
	SeleniumVersion      string          `json:"selenium_version"`
	*pageStatus
	Attached      bool           `json:"attached,omitempty"`
	Shared        bool           `json:"shared,omitempty"`
	Remote        bool           `json:"remote,omitempty"`
	ReadOnly      bool           `json:"read_only"`
	Toolset       Toolset        `json:"toolset"`
	DisabledTools []string       `json:"disabled_tools,omitempty"`
	SecretsMasked bool           `json:"secrets_masked"`
	CertsChecked  bool           `json:"certificates_checked"`
	NetworkScope  string         `json:"network_scope"`
	Limits        map[string]any `json:"limits"`
}

type pageStatus struct {
	FirefoxVersion  string         `json:"firefox_version"`
	Inspector       string         `json:"inspector"`
	ProfileCopied   string         `json:"profile_copied,omitempty"`
	GarbledMessages int            `json:"garbled_messages,omitempty"`
	Tab             string         `json:"tab"`
	CurrentURL      string         `json:"current_url"`
	CurrentTitle    string         `json:"current_title"`
	Viewport        webdriver.Size `json:"viewport"`
}

var _ = define(spec{
	Name: "browser_status", Set: Standard, Needs: needsNothing,
	Description: "Whether the browser runs, where it is, and the gates, limits and network scope in force.",
	Details:     "It never starts the browser. `selenium_version` is always \"none\".",
}, func(ctx context.Context, c *call, in struct {
	Tab string `json:"tab"`
}) error {
	settings := c.host.settings
	s := status{
		Headless: !settings.Firefox.Headed, SeleniumVersion: "none",
		Attached: settings.Attach, Shared: settings.Shared, Remote: settings.WebDriverURL != "",
		ReadOnly: !c.gates.Writable, Toolset: c.gates.Toolset, DisabledTools: c.gates.DisabledTools,
		SecretsMasked: !settings.RevealSecrets, CertsChecked: !settings.AcceptInsecureCerts, NetworkScope: c.host.policy.Scope(),
		Limits: map[string]any{
			"call_seconds": c.gates.Timeout.Seconds(), "idle_seconds": settings.IdleTimeout.Seconds(),
			"max_chars": defaultMaxChars, "image_px": maxImageSide, "sessions": webdriver.MaxSessions,
		},
	}
	if browser := c.running(); browser != nil {
		if err := c.addBrowserStatus(ctx, &s, browser, in.Tab); err != nil {
			return err
		}
	} else if _, source, err := firefox.FindGeckodriver(settings.Firefox.Geckodriver); err != nil {
		s.GeckodriverSource = err.Error()
	} else {
		s.GeckodriverSource = source
	}
	s.GeckodriverSource = cmp.Or(s.GeckodriverSource, "none (direct)")
	return c.JSON(s)
})

func (c *call) addBrowserStatus(ctx context.Context, s *status, browser *instance, tabName string) (err error) {
	info := browser.browser.Info()
	s.SessionActive, s.Headless = true, !info.Headed
	s.BiDiEnabled, s.NetworkBiDiAvailable, s.Buffered = browser.recorder.Capturing(), true, browser.recorder.Counts(c.tabs(browser)...)
	s.GeckodriverSource, s.GeckodriverVersion = info.GeckodriverSource, info.GeckodriverVersion
	s.pageStatus = &pageStatus{FirefoxVersion: info.BrowserVersion, ProfileCopied: info.ProfileCopied, GarbledMessages: browser.browser.GarbledMessages()}
	if s.Inspector = "on"; browser.browser.InspectorError() != nil {
		s.Inspector = "off: " + browser.browser.InspectorError().Error()
	}
	tab, _ := c.selectedTab(browser)
	if tabName != "" {
		tab, err = c.tabNamed(browser, tabName)
	}
	if tab != nil {
		at, answered := glance(ctx, tab)
		s.Tab, s.CurrentURL, s.CurrentTitle = tab.Name(), at.URL, at.Title
		if answered {
			s.Viewport = c.viewport(ctx, tab)
		}
	}
	return err
}
