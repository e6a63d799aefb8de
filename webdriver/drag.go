package webdriver

import (
	"cmp"
	"context"
	"errors"

	"mcp-server-webdriver/webdriver/internal/loading"
)

const dragSteps = 8

// DragTo drags the element onto another in the same frame, with the pointer or
// with HTML5 drag and drop, whichever the page uses.
func (e *Element) DragTo(ctx context.Context, destination *Element) (Outcome, error) {
	return e.frame.tab.act(ctx, func(ctx context.Context, a *action) error {
		destination, err := destination.frame.Find(ctx, destination.selector)
		if err != nil {
			return err
		}
		from, err := e.awaitAim(ctx, a)
		if err != nil {
			return err
		}
		frames, dropTarget, err := destination.scope()
		if err != nil {
			return err
		}
		if frames[0] != from.frame {
			return failure(ErrInvalid, "%s and %s are in different frames, and a drag cannot cross frames", e.calledBy, destination.calledBy)
		}
		if err := a.perform(ctx, from.frame, pointer(moveTo(from.Point), buttonStep("pointerDown", LeftButton))); err != nil {
			return err
		}
		err = e.pinned(from.Ref).carry(ctx, a, from, destination, dropTarget)
		return cmp.Or(err, a.perform(context.WithoutCancel(ctx), from.frame, pointer(buttonStep("pointerUp", LeftButton))))
	})
}

// carry moves an element that the pointer holds.
func (e *Element) carry(ctx context.Context, a *action, from aimed, destination *Element, dropTarget target) error {
	dropped, err := read[bool](ctx, e, dragNativelyFunc, map[string]target{"$target": dropTarget}, from.Point)
	if dropped || (err != nil && !errors.Is(err, ErrStale)) {
		return err
	}
	to, err := read[Point](ctx, destination, dropPointFunc, from.Point)
	if err != nil {
		return err
	}
	// A page that samples the pointer once a frame sees every step.
	for i := 1.0; i <= dragSteps; i++ {
		step := moveTo(Point{from.X + (to.X-from.X)*i/dragSteps, from.Y + (to.Y-from.Y)*i/dragSteps})
		if err := cmp.Or(a.perform(ctx, from.frame, pointer(step)), from.frame.Call(ctx, nextFrameFunc, nil)); err != nil {
			return err
		}
	}
	if err := a.perform(ctx, from.frame, pointer(moveTo(to))); err != nil {
		return err
	}
	return a.awaitStill(ctx, from.frame, loading.HoverPeriod, loading.WidgetTimeout)
}
