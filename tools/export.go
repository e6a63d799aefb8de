package tools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/mask"
)

const (
	exportName = "devtools_export_test"
	// secretPrefix keeps a page's labels from naming a variable that holds some other secret.
	secretPrefix     = "TEST_SECRET_"
	maxNameWords     = 4
	maxOmissionsTold = 10
)

var _ = define(spec{
	Name: exportName, Set: Full, Effect: browses, Needs: needsNothing,
	Description: "Your successful actions so far as a Go test, with lasting selectors and secrets read from the environment. Each browser_wait becomes an assertion.",
	Details: "The test is in the reply, or with `save_path` (a name that ends in `_test.go`) in the output directory. " +
		"What cannot be exported is named in the reply and in a comment. The first 2,000 steps are kept.",
}, func(_ context.Context, c *call, in struct {
	SavePath string `json:"save_path" max:"4096"`
	Clear    bool   `json:"clear" help:"Then forget them, to record another test"`
	paging
}) error {
	stem, isTestFile := strings.CutSuffix(filepath.Base(in.SavePath), "_test.go")
	if in.SavePath != "" && !isTestFile {
		return problem("save_path must end in _test.go, as login_test.go does, or go test would not run it")
	}
	steps, dropped := c.journal.take()
	if !slices.ContainsFunc(steps, func(s step) bool { return s.opens != nil }) {
		return problem("There is nothing to export yet. Open a page and act on it first")
	}
	if dropped > 0 {
		steps = append(steps, step{omitted: fmt.Sprintf("the last %d calls, which came after the recording was full", dropped)})
	}
	// Secrets stay out of a file that is meant to be committed, even where replies show them.
	w := newTestWriter(cmp.Or(c.host.masker, mask.New()), steps)
	source, err := w.file(testName(stem))
	if err != nil {
		return err
	}
	if in.SavePath == "" {
		c.shown = append(c.shown, string(source)) // each literal is masked, and masking the whole would garble the code
	} else if err := c.Save(in.SavePath, source); err != nil {
		return err
	} else if len(w.variables) > 0 {
		c.Show(strings.Join(w.variables, "\n"))
	}
	c.tellExport(w)
	if in.Clear {
		c.journal.clear()
	}
	return nil
})

func (c *call) tellExport(w *testWriter) {
	c.Say("Exported %d steps. Run them with go test -tags integration. Page errors fail the test, unless page.ExpectError names them.", w.statements)
	if len(w.variables) > 0 {
		c.Say("Set the %s… variables first.", own(secretPrefix))
	}
	for _, omitted := range w.omissions[:min(len(w.omissions), maxOmissionsTold)] {
		c.Say("Not exported: %s.", own(omitted))
	}
	if more := len(w.omissions) - maxOmissionsTold; more > 0 {
		c.Say("The test's comments name %d more that were not.", more)
	}
}

var nameWord = regexp.MustCompile(`[A-Za-z0-9]+`)

func testName(stem string) string {
	var name string
	for _, word := range nameWord.FindAllString(stem, -1) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return "Test" + cmp.Or(name, "Recorded")
}
