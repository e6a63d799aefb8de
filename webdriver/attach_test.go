package webdriver

import (
	"errors"
	"testing"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/firefox"
)

func TestARawCommandCannotReconfigureAUsersTab(t *testing.T) {
	// The browser has no connection, so a command that is let through panics.
	b := &Browser{can: abilitiesOf(firefox.Info{Attached: true}, firefox.Profile{}), life: t.Context(), frames: map[string]*Frame{}}
	tab := b.addTab(bidi.ContextInfo{InContext: bidi.InContext{Context: "c"}, URL: "http://127.0.0.1/"})
	for _, method := range []string{
		"emulation.setLocaleOverride", "emulation.setScriptingEnabled", "browsingContext.setViewport",
		"network.addIntercept", "network.setExtraHeaders", "permissions.setPermission",
	} {
		if err := tab.Command(t.Context(), method, bidi.Params{"contexts": []string{"c"}}, nil); !errors.Is(err, ErrInvalid) {
			t.Errorf("%s gave %v, want a refusal", method, err)
		}
	}
}
