package tools

import (
	"context"
	"errors"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/testgen"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

type scriptArgs struct {
	Script string `json:"script" audit:"shown" required:"" sent:"script"`
	reply.Paging
}

var _ = define(toolkit.Spec{
	Name: "browser_execute_js", Set: toolkit.Core, Effect: toolkit.Writes,
	Description: "Run a function body in the page (use return; await works). Gives the result as JSON.",
	Details:     "Secrets in the result are masked; compare them in the page. Elements come back as their opening tags.",
}, func(ctx context.Context, c *toolkit.Call, in scriptArgs) error {
	held, err := c.Frame.HeldSecrets(ctx)
	if err != nil {
		return err
	}
	result, err := c.Frame.Execute(ctx, in.Script)
	if err == nil || errors.Is(err, webdriver.ErrScript) {
		// The script may have had a field filled. If it has left the page, the result still counts.
		since, _ := c.Frame.HeldSecrets(ctx)
		c.Masker = c.Masker.AlsoHiding(append(held, since...))
	}
	if err == nil {
		c.PageScriptResult(result)
	}
	return err
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, in scriptArgs) { d.InFrame("Execute(%s)", in.Script) })
