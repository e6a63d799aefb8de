package tools

import (
	"context"
)

var _ = define(spec{
	Name: "browser_execute_js", Set: Core, Effect: writes,
	Description: "Run a function body in the page (use return; await works). Gives the result as JSON.",
	Details:     "The result is not masked. Elements come back as their opening tags.",
}, func(ctx context.Context, c *call, in struct {
	Script string `json:"script" required:""`
	paging
}) error {
	result, err := c.Frame.Execute(ctx, in.Script)
	if err == nil {
		c.ShowScriptResult(result)
	}
	return err
})
