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

// Capturable cuts an area down to what one image can hold.
func (m Metrics) Capturable(area Rect) Rect {
	area.Width = min(area.Width, math.Floor(maxCaptureSide/m.PixelRatio))
	tallest := min(maxCaptureSide, maxCaptureArea/(area.Width*m.PixelRatio))
	area.Height = min(area.Height, math.Floor(tallest/m.PixelRatio))
	return area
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
	} else if err := t.Call(ctx, stretchRootFunc, &stretched); err != nil {
		return nil, err
	}
	if stretched {
		defer func() { _ = t.Call(context.WithoutCancel(ctx), releaseRootFunc, nil) }() // it fails if the page has gone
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
