package tools

import (
	"context"
	"errors"

	"mcp-server-webdriver/webdriver"
)

var _ = define(spec{
	Name: "browser_execute_js", Set: Core, Effect: writes,
	Description: "Run a function body in the page (use return; await works). Gives the result as JSON.",
	Details:     "Secrets in the result are masked; compare them in the page. Elements come back as their opening tags.",
}, func(ctx context.Context, c *call, in struct {
	Script string `json:"script" required:"" sent:"script"`
	paging
}) error {
	held, err := c.Frame.HeldSecrets(ctx)
	if err != nil {
		return err
	}
	result, err := c.Frame.Execute(ctx, in.Script)
	if err == nil || errors.Is(err, webdriver.ErrScript) {
		// The script may have had a field filled. If it has left the page, the result still counts.
		since, _ := c.Frame.HeldSecrets(ctx)
		c.masker = c.masker.AlsoHiding(append(held, since...))
	}
	if err == nil {
		c.ShowScriptResult(result)
	}
	return err
})
