package tools

import (
	"context"
	"strings"
	"time"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/testgen"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

const (
	defaultWait = 10 * time.Second
	// waitMargin leaves a wait the time to say what it saw.
	waitMargin = 200 * time.Millisecond
	conditions = "visible, clickable, present, hidden, gone, text:<part>, url:<part> or idle"
)

type waitArgs struct {
	Selector  string  `json:"selector" audit:"shown"`
	Timeout   float64 `json:"timeout" min:"0" help:"Seconds"`
	Condition string  `json:"condition" audit:"shown" default:"visible" max:"10000" help:"visible, clickable, present, hidden, gone, text:<part>, url:<part>, idle"`
}

var _ = define(toolkit.Spec{
	Name: "browser_wait", Set: toolkit.Core, Effect: toolkit.Reads, Needs: toolkit.NeedsTabNow, Order: toolkit.Watches,
	Description: "Wait for a condition. Actions already wait for their own effects.",
	Details: "`text:` is case-sensitive, and looks at the whole page when there is no selector. `url:` and `idle` take none. " +
		"`timeout` is 10 by default, and is cut to what one call may take.",
}, func(ctx context.Context, c *toolkit.Call, in waitArgs) error {
	condition, err := parseCondition(in.Condition, in.Selector)
	if err != nil {
		return err
	}
	deadline, _ := ctx.Deadline()
	timeout := (time.Until(deadline) - waitMargin).Round(100 * time.Millisecond)
	if in.Timeout == 0 {
		timeout = min(timeout, defaultWait)
	} else if in.Timeout < timeout.Seconds() {
		timeout = time.Duration(in.Timeout * float64(time.Second))
	}
	err = c.Element(in.Selector).Wait(ctx, condition, timeout)
	return reportAction(ctx, c, webdriver.Outcome{}, err, "Condition met: %s", reply.Own(strings.TrimSpace(in.Selector+" "+in.Condition)))
}).LoggedAs(func(c *toolkit.Call, d *testgen.Draft, in waitArgs) {
	if in.Timeout > defaultWait.Seconds() {
		d.Add("Timeout = %d * time.Second", int(min(in.Timeout, c.Gates.Timeout.Seconds())))
	}
	switch name, part := splitCondition(in.Condition); name {
	case "url":
		d.Add("ExpectURL(%s)", strings.TrimSpace(part))
	case "text":
		d.On(in.Selector, "ExpectText(%s, %s)", part)
	case "idle":
		d.Add(`Expect("", webdriver.Idle())`)
	case "visible", "clickable", "present", "hidden", "gone":
		d.On(in.Selector, "Expect(%s, webdriver."+strings.ToUpper(name[:1])+name[1:]+")")
	}
})

func splitCondition(text string) (name, part string) {
	name, part, _ = strings.Cut(strings.TrimSpace(text), ":")
	return strings.ToLower(name), part
}

func parseCondition(text, selector string) (webdriver.Condition, error) {
	name, part := splitCondition(text)
	onElement, isOnElement := map[string]webdriver.Condition{
		"visible": webdriver.Visible, "clickable": webdriver.Clickable, "present": webdriver.Present,
		"hidden": webdriver.Hidden, "gone": webdriver.Gone,
	}[name]
	switch {
	case name == "text" && part != "":
		return webdriver.HasText(part), nil
	case name == "url" && part != "":
		return webdriver.HasURL(strings.TrimSpace(part)), nil
	case name == "idle" && part == "":
		return webdriver.Idle(), nil
	case !isOnElement || part != "":
		return onElement, reply.Problemf("Unknown condition %.60q. Use %s", text, conditions)
	case selector == "":
		return onElement, reply.Problemf("The condition %s needs a selector", name)
	}
	return onElement, nil
}
