package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
)

const batchName = "browser_batch"

var _ = define(spec{
	Name: batchName, Set: Standard, Effect: delegates, Needs: needsNothing,
	Description: "Run several tool calls in order. Stops at the first failure.",
	Details:     "Each step passes the same gates as a call of its own. The steps share one call's time and size (a step's `max_chars` can only lower its share), and only the last image is returned.",
}, func(ctx context.Context, c *call, in struct {
	Steps []struct {
		Tool      string         `json:"tool" required:""`
		Arguments map[string]any `json:"arguments"`
	} `json:"steps" required:"" max:"50"`
	MaxChars int `json:"max_chars" min:"0" max:"2000000"`
}) error {
	if len(in.Steps) == 0 {
		return problem("Argument steps is empty. Give at least one {tool, arguments}")
	}
	plan := make([]plannedStep, len(in.Steps))
	for i, step := range in.Steps {
		plan[i].tool = toolNamed(step.Tool)
		plan[i].tab, _ = step.Arguments["tab"].(string)
		if plan[i].tool == nil || step.Tool == batchName {
			return problemf("Step %d: %.60q is not a tool that a batch can call. Nothing was done", i+1, step.Tool)
		}
	}
	room := cmp.Or(in.MaxChars, defaultMaxChars)
	for i, step := range in.Steps {
		arguments, err := json.Marshal(step.Arguments)
		if err != nil {
			return err
		}
		if p := placeOf(ctx); p != nil {
			p.later = plan[i+1:]
		}
		const smallestShare = 300
		answer := c.dispatch(ctx, plan[i].tool, arguments, max(room/(len(in.Steps)-i), smallestShare))
		text := fmt.Sprintf("%d. %s\n%s", i+1, step.Tool, answer.text())
		c.steps, room = append(c.steps, text), room-len(text)
		if answer.image != nil {
			c.image = answer.image
		}
		if answer.failed {
			return problemf("Step %d of %d failed. The %d before it were done, and the %d after it were not", i+1, len(in.Steps), i, len(in.Steps)-i-1)
		}
	}
	c.Say("All %d steps were done.", len(in.Steps))
	return nil
})
