package tools

import (
	"context"

	"mcp-server-webdriver/internal/toolkit"
)

var _ = define(toolkit.Spec{
	Name: "browser_pdf", Set: toolkit.Full, Effect: toolkit.Browses, Unobtrusive: true, Unlogged: true,
	Description: "Print the page to a PDF in the output directory.",
}, func(ctx context.Context, c *toolkit.Call, in struct {
	SavePath string `json:"save_path" default:"page.pdf" max:"4096"`
}) error {
	if err := c.Client.Policy.CheckSave(in.SavePath); err != nil {
		return err
	}
	pdf, err := c.Tab.PDF(ctx)
	if err != nil {
		return err
	}
	return c.Save(in.SavePath, pdf)
})
