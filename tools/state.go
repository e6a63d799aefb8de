package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

type stateArgs struct {
	Name string `json:"name" audit:"shown" required:"" max:"4096"`
}

var _ = define(toolkit.Spec{
	Name: "browser_save_state", Set: toolkit.Full, Effect: toolkit.Writes, Unlogged: true,
	Description: "Save this session's login (cookies and local storage) under a name.",
	Details: fmt.Sprintf("Writes Playwright's storage-state format, unmasked and with mode 0600, to `logins/NAME.json` in the server's state directory, replacing any of that name. No tool can upload or open the file. "+
		"It has the session's unpartitioned cookies, up to %d, and the local storage of the last %d origins that the session showed in this run. Session storage and IndexedDB are not saved. "+
		"With `-P`, `--profile` or `--attach`, a tab outside a session saves only the site that it shows.",
		limit.StateCookies, limit.StateOrigins),
}, func(ctx context.Context, c *toolkit.Call, in stateArgs) error {
	state, summary, err := c.Tab.SaveState(ctx)
	if err != nil {
		return err
	}
	if summary.Cookies+summary.Origins == 0 {
		reportSkipped(c, summary)
		return reply.Problemf("Tab %s's session has no cookies or local storage, so nothing was saved. Log in first", c.Tab.Name())
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	path, err := c.Client.Policy.SaveState(in.Name, data)
	if err != nil {
		return err
	}
	c.OwnText("Saved %s to %s.", describeState(summary), reply.Own(path))
	reportSkipped(c, summary)
	return nil
})

var _ = define(toolkit.Spec{
	Name: "browser_load_state", Set: toolkit.Full, Effect: toolkit.Writes,
	Description: "Load a saved login, or a Playwright storage-state file, into this session.",
	Details: "`name` is that of a saved login, or the path of a file in a place that uploads may come from. Cookies and entries of the same name are replaced and all others stay; for a clean start, open a new `session` first. An attached browser, or a profile that is used in place, needs one. " +
		"No request is made and none of the sites' scripts run. The reply names what was left out: expired, partitioned or invalid cookies, IndexedDB, and origins that the operator's policy refuses. " +
		fmt.Sprintf("A file has up to 32 MB, %d cookies and %d origins.", limit.StateCookies, limit.StateOrigins),
}, func(ctx context.Context, c *toolkit.Call, in stateArgs) error {
	data, err := c.Client.Policy.LoadState(in.Name)
	if err != nil {
		return err
	}
	state, err := webdriver.ParseState(data)
	if err != nil {
		return err
	}
	for _, cookie := range state.Cookies {
		c.Masker.Learn("cookie", cookie.Name+"="+cookie.Value)
	}
	summary, err := c.Tab.LoadState(ctx, state)
	if err != nil {
		return err
	}
	reportSkipped(c, summary)
	if summary.Cookies+summary.Origins == 0 && len(summary.Skipped) > 0 {
		return reply.Problem("Nothing could be loaded. Log in and save the state again")
	}
	c.OwnText("Loaded %s. Open or reload a page to use them.", describeState(summary))
	return nil
})

func describeState(s webdriver.StateSummary) reply.Own {
	return reply.Counted(s.Cookies, "cookie", "cookies") + " and the local storage of " + reply.Counted(s.Origins, "origin", "origins")
}

func reportSkipped(c *toolkit.Call, s webdriver.StateSummary) {
	for _, skipped := range s.Skipped {
		c.PageText("left out " + skipped)
	}
}
