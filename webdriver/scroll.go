package webdriver

import (
	"context"
	"time"
)

// ScrollPosition is how far something is scrolled, and how far down it can go.
type ScrollPosition struct {
	X, Y, MaxY int
	// Locked means that the page's overflow lets only scripts scroll it.
	Locked bool
}

// Scroll scrolls a whole page to a point, or by that much if relative, without
// animation. So it does inside an element that scrolls, if there is any distance
// to go. Any other element is brought to the middle of the viewport.
func (e *Element) Scroll(ctx context.Context, to Point, relative bool) (position ScrollPosition, outcome Outcome, err error) {
	outcome, err = e.frame.tab.act(ctx, func(ctx context.Context, a *action) error {
		return e.retry(ctx, func(int) error {
			frame, err := e.Call(ctx, scrollFunc, &position, a.began, to, relative)
			if err == nil {
				a.watched = append(a.watched, frame)
			}
			return err
		})
	})
	return position, outcome, err
}

// Highlight scrolls to the element and outlines it for a while, for a person who is watching. It returns its description.
func (e *Element) Highlight(ctx context.Context, d time.Duration) (string, error) {
	e.frame.tab.comeToFront(ctx)
	return read[string](ctx, e, highlightFunc, d.Milliseconds())
}
