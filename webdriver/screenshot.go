package webdriver

import (
	"context"
	"math"

	"mcp-server-webdriver/webdriver/bidi"
)

// Firefox refuses to capture more than this, in device pixels.
const (
	maxCaptureSide = 65_535
	maxCaptureArea = 200_000_000
)

// Rect is a box in CSS pixels.
type Rect struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

func (r Rect) contains(inner Rect) bool {
	return inner.X >= r.X && inner.Y >= r.Y && inner.X+inner.Width <= r.X+r.Width && inner.Y+inner.Height <= r.Y+r.Height
}

// Metrics has a frame's measurements, from the top left of its page.
type Metrics struct {
	Viewport, Page Rect
	PixelRatio     float64
}

// Metrics measures the frame.
func (f *Frame) Metrics(ctx context.Context) (m Metrics, err error) {
	err = f.Call(ctx, core.Func("metrics"), &m)
	return m, err
}

// Capturable cuts an area down to what one image can hold.
func (m Metrics) Capturable(area Rect) Rect {
	area.Width = min(area.Width, math.Floor(maxCaptureSide/m.PixelRatio))
	tallest := min(maxCaptureSide, maxCaptureArea/(area.Width*m.PixelRatio))
	area.Height = min(area.Height, math.Floor(tallest/m.PixelRatio))
	return area
}

// Box scrolls the element into view, and returns its box on the tab's page.
func (e *Element) Box(ctx context.Context) (box Rect, err error) {
	frame, err := e.Call(ctx, core.Func("boxOf"), &box)
	for ; err == nil && frame.parent != nil; frame = frame.parent {
		err = frame.callOnContainer(ctx, core.Func("boxThroughFrame"), &box, box)
	}
	if err != nil {
		return box, e.named(err)
	}
	m, err := frame.Metrics(ctx)
	box.X, box.Y = box.X+m.Viewport.X, box.Y+m.Viewport.Y
	return box, err
}

// Screenshot returns a PNG of an area of the page, or of the viewport if area is
// nil. See [Frame.Metrics] for the whole page, and [Element.Box] for an element.
func (t *Tab) Screenshot(ctx context.Context, area *Rect) ([]byte, error) {
	const capture = "browsingContext.captureScreenshot"
	if area == nil {
		return t.render(ctx, t.Command, capture, bidi.Params{"context": t.id})
	}
	m, err := t.Metrics(ctx)
	if err != nil {
		return nil, err
	}
	origin, at := "document", area.Point
	var stretched bool
	if m.Viewport.contains(*area) {
		origin, at = "viewport", Point{X: at.X - m.Viewport.X, Y: at.Y - m.Viewport.Y}
	} else if err := t.Call(ctx, core.Func("stretchRoot"), &stretched); err != nil {
		return nil, err
	}
	if stretched {
		defer func() { _ = t.Call(context.WithoutCancel(ctx), core.Func("releaseRoot"), nil) }() // it fails if the page has gone
	}
	clip := bidi.Params{"type": "box", "x": at.X, "y": at.Y, "width": area.Width, "height": area.Height}
	return t.render(ctx, t.slowCommand, capture, bidi.Params{"context": t.id, "origin": origin, "clip": clip})
}

// PDF prints the page, with its backgrounds.
func (t *Tab) PDF(ctx context.Context) ([]byte, error) {
	printed, err := t.render(ctx, t.slowCommand, "browsingContext.print", bidi.Params{"context": t.id, "background": true})
	if err != nil {
		return nil, err
	}
	// Firefox announces its copy of another site's frame as a tab, and never its end.
	return printed, t.owner.forgetVanishedTabs(ctx)
}

// render makes a picture, which needs every frame: none may be refused by the policy, or stuck.
func (t *Tab) render(ctx context.Context, command func(context.Context, string, any, any) error, method string, params bidi.Params) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for _, frame := range t.Frames() {
		if refusal := frame.refused(ctx); refusal != nil {
			return nil, refusal
		}
		// The others share the top frame's process, which the picture itself keeps busy.
		if site := siteOf(frame.address()); site != "" && site != siteOf(t.address()) {
			defer frame.cancelIfStuck(ctx, cancel).Stop()
		}
	}
	var picture struct{ Data []byte }
	err := command(ctx, method, params, &picture)
	return picture.Data, err
}

// ControlBox is where a control is.
type ControlBox struct {
	Ref string
	Rect
}

// ControlBoxes returns the box, in this frame's viewport, of every control in it and in its frames.
func (f *Frame) ControlBoxes(ctx context.Context) ([]ControlBox, error) {
	var found struct {
		Controls []ControlBox
		Frames   []Rect
	}
	windows, err := f.call(ctx, core.Func("controlBoxes").Slow(), &found)
	for i, window := range windows {
		child, area := f.childOf(window), found.Frames[i]
		if child == nil {
			continue
		}
		inner, _ := child.ControlBoxes(ctx) // a frame that cannot be read has no refs to show
		for _, box := range inner {
			if box.X+box.Width > 0 && box.Y+box.Height > 0 && box.X < area.Width && box.Y < area.Height {
				box.X, box.Y = box.X+area.X, box.Y+area.Y
				found.Controls = append(found.Controls, box)
			}
		}
	}
	return found.Controls, err
}
