package tools

import (
	"context"
	"path/filepath"
	"strings"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/testgen"
	"mcp-server-webdriver/internal/toolkit"
)

const maxOmissionsReported = 10

var _ = define(toolkit.Spec{
	Name: "devtools_export_test", Set: toolkit.Full, Effect: toolkit.Browses, Needs: toolkit.NeedsNothing, Unlogged: true, ReadsActionLog: true,
	Description: "Your successful actions so far as a Go test, with lasting selectors and secrets read from the environment. Each browser_wait becomes an assertion.",
	Details: "The test is in the reply, or with `save_path` (a name that ends in `_test.go`) in the output directory. " +
		"What cannot be exported is named in the reply and in a comment. The first 2,000 steps are kept.",
}, func(_ context.Context, c *toolkit.Call, in struct {
	SavePath string `json:"save_path" audit:"shown" max:"4096"`
	Clear    bool   `json:"clear" help:"Then forget them, to record another test"`
	reply.Paging
}) error {
	stem, isTestFile := strings.CutSuffix(filepath.Base(in.SavePath), "_test.go")
	if in.SavePath != "" && !isTestFile {
		return reply.Problem("save_path must end in _test.go, as login_test.go does, or go test would not run it")
	}
	test, err := c.ActionLog.Test(stem, c.Client.Masker)
	if err != nil {
		return err
	}
	if in.SavePath == "" {
		c.PageCode(test.Source)
	} else if err := c.Save(in.SavePath, test.Source); err != nil {
		return err
	} else if len(test.Variables) > 0 {
		c.PageText(strings.Join(test.Variables, "\n"))
	}
	reportExport(c, test)
	if in.Clear {
		c.ActionLog.Clear()
	}
	return nil
})

func reportExport(c *toolkit.Call, test testgen.Test) {
	c.OwnText("Exported %d steps. Run them with go test -tags integration. Page errors fail the test, unless page.ExpectError names them.", test.Statements)
	if len(test.Variables) > 0 {
		c.OwnText("Set the %s… variables first.", reply.Own(testgen.SecretPrefix))
	}
	for _, omitted := range test.Omissions[:min(len(test.Omissions), maxOmissionsReported)] {
		c.OwnText("Not exported: %s.", reply.Own(omitted))
	}
	if more := len(test.Omissions) - maxOmissionsReported; more > 0 {
		c.OwnText("The test's comments name %d more that were not.", more)
	}
}
