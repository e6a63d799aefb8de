package toolkit

import (
	"context"
	"errors"

	"mcp-server-webdriver/internal/host"
	"mcp-server-webdriver/internal/testgen"
	"mcp-server-webdriver/webdriver"
)

func newActionLog(h *host.Host, g Gates) *testgen.ActionLog {
	s := h.Settings
	log := &testgen.ActionLog{Viewport: s.Viewport, DismissesDialogs: !g.Writable}
	unmatched := func(inUse bool, what string) {
		if inUse {
			log.Unmatched = append(log.Unmatched, what)
		}
	}
	unmatched(s.Firefox.Profile.Name != "" || s.Firefox.Profile.Dir != "" || h.Can.SeeUserTabs, "the logins of the Firefox profile in use")
	unmatched(s.HTTPAuthFile != "", "--http-auth-file (see browsertest.Options)")
	unmatched(s.AcceptInsecureCerts, "--accept-insecure-certs (see browsertest.Options)")
	unmatched(len(s.Firefox.Prefs) > 0, "--pref and --color-scheme (see browsertest.Options)")
	return log
}

// runLogged runs the tool, and keeps what it did.
func (c *Call) runLogged(ctx context.Context, masked any, arguments []byte) error {
	t, log := c.tool, c.ActionLog
	if log == nil || t.draft == nil {
		return c.runUnmasked(ctx, arguments)
	}
	if log.IsFull() {
		err := c.runUnmasked(ctx, arguments)
		if err == nil {
			log.Drop()
		}
		return err
	}
	d := testgen.NewDraft(ctx, t.Name, c.Tab, c.Frame)
	t.draft(c, d, masked)
	if errors.Is(d.Trouble, webdriver.ErrStuck) {
		return d.Trouble // rather than wait as long again to learn the same
	}
	err := c.runUnmasked(ctx, arguments)
	result := testgen.Result{Tab: c.Tab, Filled: c.Filled, Err: err, Writes: t.Effect == Writes, Bytes: len(arguments)}
	if c.Tab != nil {
		result.Session = c.Client.SessionOf(c.Tab)
	}
	log.Add(d, result)
	return err
}
