package tools

import (
	"context"
)

var _ = define(spec{
	Name: "browser_pdf", Set: Full, Effect: browses,
	Description: "Print the page to a PDF in the output directory.",
}, func(ctx context.Context, c *call, in struct {
	SavePath string `json:"save_path" default:"page.pdf" max:"4096"`
}) error {
	if err := c.host.policy.CheckSave(in.SavePath); err != nil {
		return err
	}
	pdf, err := c.Tab.PDF(ctx)
	if err != nil {
		return err
	}
	return c.Save(in.SavePath, pdf)
})
