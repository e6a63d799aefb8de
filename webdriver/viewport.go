package webdriver

import (
	"context"
	"encoding/json"
	"math"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/internal/loading"
)

const resizeAttempts = 3

// SetViewport sets the size that the page sees as innerWidth and innerHeight.
func (t *Tab) SetViewport(ctx context.Context, size Size) error {
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > limit.ViewportSide {
		return failure(ErrInvalid, "A viewport's width and height must both be from 1 to %d, not %d and %d", limit.ViewportSide, size.Width, size.Height)
	}
	// A page that a person has zoomed sees another size than its window has.
	asked := size
	for range resizeAttempts {
		if confirmed, err := t.resize(ctx, asked); confirmed || err != nil {
			return err
		}
		seen, err := t.innerSize(ctx)
		if err != nil {
			return err
		}
		const rounding = 1
		if max(math.Abs(seen.Width-float64(size.Width)), math.Abs(seen.Height-float64(size.Height))) <= rounding {
			return nil
		}
		rescale := func(side, wanted int, seen float64) int {
			return int(math.Round(float64(side*wanted) / max(seen, 1)))
		}
		asked = Size{rescale(asked.Width, size.Width, seen.Width), rescale(asked.Height, size.Height, seen.Height)}
	}
	return failure(ErrInvalid, "The page of tab %s does not take the size %dx%d. Reset its zoom", t.name, size.Width, size.Height)
}

// measurement reads nothing of the page's own, and so needs no leave from the policy.
type measurement bidi.EvaluateParams

// innerSize runs none of the caller's functions, as [Frame.Metrics] may, since Emulate holds a lock.
func (t *Tab) innerSize(ctx context.Context) (size Rect, err error) {
	const measure = bidi.Command[measurement, bidi.EvaluateResult](bidi.Evaluate)
	evaluated, err := measure.Call(ctx, t, measurement(t.evaluation("JSON.stringify({width: innerWidth, height: innerHeight})")))
	if err != nil {
		return size, err
	}
	err = json.Unmarshal([]byte(evaluated.Result.Text()), &size)
	return size, err
}

// FollowWindow undoes [Tab.SetViewport], so that the page has its window's size again.
func (t *Tab) FollowWindow(ctx context.Context) error {
	_, err := t.resize(ctx, Size{})
	return err
}

// resize waits only a little. Firefox resizes at once, but then waits for ever for the page to have
// a size that it miscalculates if the page is zoomed, or if the viewport was larger than the window.
func (t *Tab) resize(ctx context.Context, size Size) (confirmed bool, err error) {
	waiting, cancel := context.WithTimeout(ctx, loading.ResizeTimeout)
	defer cancel()
	err = bidi.SetViewport.Set(waiting, t, bidi.Scope{Context: t.id}, bidi.Size(size))
	if err != nil && waiting.Err() != nil {
		return false, context.Cause(ctx)
	}
	return err == nil, err
}
