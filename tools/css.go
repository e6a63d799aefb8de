package tools

import (
	"context"
	"strings"
	"unicode"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/toolkit"
)

const maxFindingsBesideVerdict = 3

type propertiesArgs struct {
	target
	Properties string `json:"properties" audit:"shown" max:"2000" help:"Comma-separated"`
}

func (in propertiesArgs) names() []string {
	// A client may send a JSON array in the string.
	return strings.FieldsFunc(in.Properties, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,[]"`, r) })
}

var _ = define(toolkit.Spec{
	Name: "devtools_explain", Set: toolkit.Core, Effect: toolkit.Reads,
	Description: "Why an element is hidden, unclickable or styled so: its CSS rules, component, props and handlers, with file and line.",
	Details:     "Leaves the page as it was. If something is amiss, the page's first findings follow, since a failed script is often behind it. See [CSS and layout](css.md).",
}, func(ctx context.Context, c *toolkit.Call, in propertiesArgs) error {
	explanation, err := c.Recorder.Explain(ctx, c.Frame.Locate(in.Selector), in.names()...)
	if err != nil {
		return err
	}
	c.PageText(explanation.String())
	if len(explanation.Causes) == 0 && !explanation.Listeners.Deaf {
		return nil
	}
	findings, _ := c.Recorder.BriefFindingsSince(ctx, c.Tab, 0)
	told := 0
	for _, finding := range findings {
		if !finding.Earlier && finding.Kind != devtools.MoreFindings && told < maxFindingsBesideVerdict {
			c.PageLine("Possibly related: " + finding.String())
			told++
		}
	}
	return nil
})

var _ = define(toolkit.Spec{
	Name: "devtools_layout", Set: toolkit.Standard, Effect: toolkit.Reads,
	Description: "Sideways overflow, overlapping and clipped text at each width (default 390, 768, 1280), with the rule to blame.",
	Details:     "Puts back the viewport and the scroll position. See [CSS and layout](css.md).",
}, func(ctx context.Context, c *toolkit.Call, in struct {
	Widths []int `json:"widths" max:"12"`
}) error {
	layouts, err := c.Recorder.CheckLayout(ctx, c.Tab, in.Widths...)
	return c.PageTextOrError(layouts.String(), err)
})

var _ = define(toolkit.Spec{
	Name: "devtools_computed_css", Set: toolkit.Standard, Effect: toolkit.Reads,
	Description: "An element's computed CSS values.",
	Details:     "Without `properties`: " + strings.Join(devtools.DefaultProperties, ", ") + ". An unknown property is empty.",
}, func(ctx context.Context, c *toolkit.Call, in propertiesArgs) error {
	values, err := devtools.ComputedStyle(ctx, c.Frame.Locate(in.Selector), in.names()...)
	if err != nil {
		return err
	}
	return c.PageDeclarations(values)
})

var _ = define(toolkit.Spec{
	Name: "devtools_element_info", Set: toolkit.Standard, Effect: toolkit.Reads,
	Description: "An element's HTML, box, visibility, attributes and ARIA state.",
}, func(ctx context.Context, c *toolkit.Call, in target) error {
	info, err := devtools.Inspect(ctx, c.Frame.Locate(in.Selector))
	if err != nil {
		return err
	}
	// A hidden input or a meta element says by its name what its value is.
	for _, attribute := range []string{"value", "content"} {
		if value, ok := info.Attributes[attribute]; ok {
			info.Attributes[attribute] = c.Masker.Keyed(info.Attributes["name"], value)
		}
	}
	return c.PageJSON(info)
})

var _ = define(toolkit.Spec{
	Name: "devtools_css_variables", Set: toolkit.Standard, Effect: toolkit.Reads,
	Description: "The CSS variables in force, with their values.",
	Details:     "Each is resolved on `:root`, or else on the first element that it is set on.",
}, func(ctx context.Context, c *toolkit.Call, in struct {
	Prefix string `json:"prefix" audit:"shown" default:"--" max:"1000"`
	reply.Paging
}) error {
	values, unread, err := c.Recorder.Variables(ctx, c.Frame, in.Prefix)
	if err != nil {
		return err
	}
	if len(unread) > 0 {
		values["unread_stylesheets"] = strings.Join(unread, " ")
	}
	return c.PageDeclarations(values)
})
