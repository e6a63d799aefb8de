package webdriver

import (
	"context"
	"math"
	"slices"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// inputStep is one action of an input source, and inputSource a device with its steps.
type (
	inputStep   = bidi.Action
	inputSource = bidi.SourceActions
)

// perform sends trusted input to a frame.
func (a *action) perform(ctx context.Context, frame *Frame, sources ...inputSource) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.acted = true
	return bidi.PerformActions.Do(ctx, frame, bidi.PerformActionsParams{Context: frame.id, Actions: sources})
}

func pointer(steps ...inputStep) inputSource {
	return inputSource{Type: "pointer", ID: "mouse", Actions: steps}
}

func finger(steps ...inputStep) inputSource {
	return inputSource{Type: "pointer", ID: "finger", Parameters: bidi.PointerParameters{PointerType: "touch"}, Actions: steps}
}

func keyboard(steps ...inputStep) inputSource {
	return inputSource{Type: "key", ID: "keyboard", Actions: steps}
}

func moveTo(p Point) inputStep {
	return inputStep{Type: "pointerMove", X: new(math.Round(p.X)), Y: new(math.Round(p.Y))}
}

func buttonStep(kind string, button Button) inputStep {
	return inputStep{Type: kind, Button: new(int(button))}
}

func idle(d time.Duration) inputStep {
	return inputStep{Type: "pause", Duration: new(d.Milliseconds())}
}

// holding presses keys, takes the steps, and lets the keys go.
func holding(keys []string, steps ...inputStep) []inputStep {
	var all []inputStep
	for _, key := range keys {
		all = append(all, inputStep{Type: "keyDown", Value: key})
	}
	all = append(all, steps...)
	for _, key := range slices.Backward(keys) {
		all = append(all, inputStep{Type: "keyUp", Value: key})
	}
	return all
}

// pointerWithKeys lines the two devices up, since they advance a step at a time together.
func pointerWithKeys(steps []inputStep, held []string) []inputSource {
	if len(held) == 0 {
		return []inputSource{pointer(steps...)}
	}
	waiting := func(n int) []inputStep { return slices.Repeat([]inputStep{idle(0)}, n) }
	return []inputSource{keyboard(holding(held, waiting(len(steps))...)...), pointer(append(waiting(len(held)), steps...)...)}
}
