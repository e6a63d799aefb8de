package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver"
)

var _ = define(spec{
	Name: "browser_fill", Set: Standard, Effect: writes,
	Description: "Fill one field of any kind (text, checkbox as true/false, date, select, combo box, rich editor) and check that it held.",
	Details: "Text gets keystrokes, and a code editor a paste; of a value over 64 characters, or with line breaks, all but the end is inserted at once. " +
		"Dates, times and colours take their HTML formats. The selector may be a label, wrapper or web component that holds one field.",
}, func(ctx context.Context, c *call, in struct {
	target
	Value      string `json:"value" required:"" sent:"element"`
	ClearFirst bool   `json:"clear_first" default:"true"`
}) error {
	fill := c.Frame.Locate(in.Selector).Append
	if in.ClearFirst {
		fill = c.Frame.Locate(in.Selector).Fill
	}
	outcome, err := fill(ctx, in.Value)
	c.filled = []webdriver.FieldResult{{Purpose: outcome.Purpose, Err: err}}
	return c.Tell(ctx, outcome, err, "Filled.")
})

var _ = define(spec{
	Name: "browser_select", Set: Standard, Effect: writes,
	Description: "Choose an option by its text, else its value, else its index from 0.",
	Details:     "It also takes ARIA combo boxes, list boxes and radio groups. A multiple select keeps its other choices.",
}, func(ctx context.Context, c *call, in struct {
	target
	Value string `json:"value" required:"" sent:"element"`
}) error {
	outcome, err := c.Frame.Locate(in.Selector).Select(ctx, in.Value)
	return c.Tell(ctx, outcome, err, "Selected.")
})

var _ = define(spec{
	Name: "browser_fill_form", Set: Core, Effect: writes,
	Description: "Fill fields of any kind (text, checkbox as true/false, date, select, combo box, rich editor), then click submit only if all held.",
	Details:     "Each field is filled as `browser_fill` does it, and checked again before submitting. A value over 20 characters is inserted at once, but for its last key.",
}, func(ctx context.Context, c *call, in struct {
	Fields []struct {
		Selector string `json:"selector" required:""`
		Value    string `json:"value" required:"" sent:"element"`
	} `json:"fields" required:""`
	Submit string `json:"submit" help:"A selector"`
}) error {
	if len(in.Fields) == 0 {
		return problem("Argument fields is empty. Give at least one {selector, value}")
	}
	fields := make([]webdriver.Field, len(in.Fields))
	for i, field := range in.Fields {
		fields[i] = webdriver.Field(field)
	}
	results, outcome, err := c.Frame.FillForm(ctx, fields, in.Submit)
	c.filled = results
	for i, result := range results {
		line := fieldLine(result.Target, result.Value, result.Note)
		isAmongChanges := slices.ContainsFunc(outcome.Changes, func(change string) bool { return strings.HasPrefix(change, "+ "+line+" ") })
		if result.Err != nil {
			c.tell(fmt.Sprintf("%s failed: %v", fields[i].Selector, result.Err))
		} else if err != nil || !isAmongChanges {
			c.tell("ok " + line)
		}
	}
	if err != nil {
		c.tellOutcome(outcome)
	}
	if in.Submit == "" {
		return c.Tell(ctx, outcome, err, "Filled %d fields.", len(fields))
	}
	return c.Tell(ctx, outcome, err, "Filled %d fields and submitted.", len(fields))
})

var _ = define(spec{
	Name: "browser_upload_file", Set: Standard, Effect: writes,
	Description: "Choose a file in a file input, or through the label or button that opens the picker.",
	Details:     "The file must be in the output or working directory, or newly made in the temporary one. Any other file, and any key, credential or state file, must be below an `--allow-dir`.",
}, func(ctx context.Context, c *call, in struct {
	target
	Path string `json:"path" required:"" max:"4096"`
}) error {
	path, err := c.host.policy.CheckUpload(in.Path)
	if err != nil {
		return err
	}
	outcome, err := c.Frame.Locate(in.Selector).Upload(ctx, path)
	return c.Tell(ctx, outcome, err, "Chose the file %s.", own(in.Path))
})
