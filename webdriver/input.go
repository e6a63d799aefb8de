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
	inputStep   = bidi.Params
	inputSource = bidi.Params
)

// perform sends trusted input to a frame.
func (a *action) perform(ctx context.Context, frame *Frame, sources ...inputSource) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.acted = true
	return frame.Command(ctx, "input.performActions", bidi.Params{"context": frame.id, "actions": sources}, nil)
}

func pointer(steps ...inputStep) inputSource {
	return inputSource{"type": "pointer", "id": "mouse", "actions": steps}
}

func finger(steps ...inputStep) inputSource {
	return inputSource{"type": "pointer", "id": "finger", "parameters": bidi.Params{"pointerType": "touch"}, "actions": steps}
}

func keyboard(steps ...inputStep) inputSource {
	return inputSource{"type": "key", "id": "keyboard", "actions": steps}
}

func moveTo(p Point) inputStep {
	return inputStep{"type": "pointerMove", "x": math.Round(p.X), "y": math.Round(p.Y)}
}

func buttonStep(kind string, button Button) inputStep {
	return inputStep{"type": kind, "button": button}
}

func idle(d time.Duration) inputStep {
	return inputStep{"type": "pause", "duration": d.Milliseconds()}
}

// holding presses keys, takes the steps, and lets the keys go.
func holding(keys []string, steps ...inputStep) []inputStep {
	var all []inputStep
	for _, key := range keys {
		all = append(all, inputStep{"type": "keyDown", "value": key})
	}
	all = append(all, steps...)
	for _, key := range slices.Backward(keys) {
		all = append(all, inputStep{"type": "keyUp", "value": key})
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
