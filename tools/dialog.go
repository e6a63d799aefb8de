package tools

import (
	"context"
)

var _ = define(spec{
	Name: "browser_accept_dialog", Set: Core, Effect: writes, Needs: needsTabNow,
	Description: "Press OK in the open dialog; text answers a prompt.",
}, func(ctx context.Context, c *call, in struct {
	Text string `json:"text" sent:"dialog"`
}) error {
	var text *string
	if in.Text != "" {
		text = &in.Text
	}
	outcome, err := c.Tab.AcceptDialog(ctx, text)
	return c.Tell(ctx, outcome, err, "Accepted the dialog.")
})

var _ = define(spec{
	Name: "browser_dismiss_dialog", Set: Core, Effect: writes, Needs: needsTabNow,
	Description: "Press Cancel in the open dialog.",
}, func(ctx context.Context, c *call, _ none) error {
	outcome, err := c.Tab.DismissDialog(ctx)
	return c.Tell(ctx, outcome, err, "Dismissed the dialog.")
})
