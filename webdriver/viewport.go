package webdriver

import (
	"context"
	"math"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// MaxViewportSide is the longest side of a viewport, in CSS pixels.
const MaxViewportSide = 10_000

const (
	resizePatience = time.Second
	resizeAttempts = 3
)

// SetViewport sets the size that the page sees as innerWidth and innerHeight.
func (t *Tab) SetViewport(ctx context.Context, size Size) error {
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > MaxViewportSide {
		return failure(ErrInvalid, "A viewport's width and height must both be from 1 to %d, not %d and %d", MaxViewportSide, size.Width, size.Height)
	}
	// A page that a person has zoomed sees another size than its window has.
	asked := size
	for range resizeAttempts {
		if confirmed, err := t.resize(ctx, asked); confirmed || err != nil {
			return err
		}
		m, err := t.Metrics(ctx)
		if err != nil {
			return err
		}
		const rounding = 1
		if max(math.Abs(m.Viewport.Width-float64(size.Width)), math.Abs(m.Viewport.Height-float64(size.Height))) <= rounding {
			return nil
		}
		rescale := func(side, wanted int, seen float64) int {
			return int(math.Round(float64(side*wanted) / max(seen, 1)))
		}
		asked = Size{rescale(asked.Width, size.Width, m.Viewport.Width), rescale(asked.Height, size.Height, m.Viewport.Height)}
	}
	return failure(ErrInvalid, "The page of tab %s does not take the size %dx%d. Reset its zoom", t.name, size.Width, size.Height)
}

// FollowWindow undoes [Tab.SetViewport], so that the page has its window's size again.
func (t *Tab) FollowWindow(ctx context.Context) error {
	_, err := t.resize(ctx, Size{})
	return err
}

// resize waits only a little. Firefox resizes at once, but then waits for ever for the page to have
// a size that it miscalculates if the page is zoomed, or if the viewport was larger than the window.
func (t *Tab) resize(ctx context.Context, size Size) (confirmed bool, err error) {
	waiting, cancel := context.WithTimeout(ctx, resizePatience)
	defer cancel()
	err = t.Command(waiting, "browsingContext.setViewport", bidi.Params{"context": t.id, "viewport": orNull(size)}, nil)
	if err != nil && waiting.Err() != nil {
		return false, context.Cause(ctx)
	}
	return err == nil, err
}
