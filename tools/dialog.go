package tools

import (
	"context"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/testgen"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

type acceptArgs struct {
	Text string `json:"text" sent:"dialog"`
}

var _ = define(toolkit.Spec{
	Name: "browser_accept_dialog", Set: toolkit.Core, Effect: toolkit.Writes, Needs: toolkit.NeedsTabNow,
	Remedies:    webdriver.ErrDialogOpen,
	Description: "Press OK in the open dialog; text answers a prompt.",
}, func(ctx context.Context, c *toolkit.Call, in acceptArgs) error {
	var text *string
	if in.Text != "" {
		text = &in.Text
	}
	outcome, err := c.Tab.AcceptDialog(ctx, text)
	return reportAction(ctx, c, outcome, err, "Accepted the dialog.")
}).LoggedAs(func(c *toolkit.Call, d *testgen.Draft, in acceptArgs) {
	if dialog := c.Tab.Dialog(); dialog != nil && in.Text != "" {
		d.Add("AnswerPrompt(%s)", &testgen.Typed{Value: in.Text, Purpose: webdriver.Purpose{Label: reply.Clip(dialog.Message, reply.MaxLineChars)}})
	} else {
		d.Add("AcceptDialog()")
	}
})

var _ = define(toolkit.Spec{
	Name: "browser_dismiss_dialog", Set: toolkit.Core, Effect: toolkit.Writes, Needs: toolkit.NeedsTabNow,
	Remedies:    webdriver.ErrDialogOpen,
	Description: "Press Cancel in the open dialog.",
}, func(ctx context.Context, c *toolkit.Call, _ none) error {
	outcome, err := c.Tab.DismissDialog(ctx)
	return reportAction(ctx, c, outcome, err, "Dismissed the dialog.")
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, _ none) { d.Add("DismissDialog()") })
