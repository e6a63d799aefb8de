package webdriver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mcp-server-webdriver/webdriver/internal/loading"
)

// settledPage is the answer of page/changes.ts.
type settledPage struct {
	Location
	Wait              int
	Changes           []string
	DownloadRequested bool
	Blank             bool
	Unhydrated        bool
	// Stirred means that anything at all has happened in the page. If not, Clicked is the ref of what a click landed on.
	Stirred bool
	Clicked string
}

// settle waits for the navigation and the requests that the action began, or
// that follow from them, and then for the DOM to be still.
func (a *action) settle(ctx context.Context) (settledPage, error) {
	b := a.tab.owner
	deadline, _ := ctx.Deadline()
	b.locked(func() {
		a.settling = true
		a.loading.Settle(time.Now(), deadline)
	})
	for {
		if err := b.await(ctx, func() time.Time { return a.loading.BusyUntil(time.Now()) }); err != nil {
			return settledPage{}, err
		}
		b.locked(a.loading.Look)
		frames := slices.DeleteFunc(slices.Clone(a.watched), func(f *Frame) bool { return f.parent == nil || f.Removed() })
		seen, err := a.awaitQuiet(ctx, loading.QuietPeriod, loading.QuietTimeout, a.began, append(frames, a.tab.Frame)...)
		if fatal := tabFailure(ctx, err); fatal != nil {
			return seen, fatal
		}
		if seen.Unhydrated && ask(b, func() bool { return a.loading.MayHydrate(time.Now()) }) {
			if err := pause(ctx, loading.MaxPollInterval); err != nil {
				return seen, err
			}
		} else if ask(b, func() bool { return a.loading.Settled(time.Now(), seen.DownloadRequested, errors.Is(err, ErrStale)) }) {
			return seen, nil // a page that cannot be examined, such as a PDF, has still loaded
		}
	}
}

// tabFailure keeps only an error that is about the whole tab, or the call.
func tabFailure(ctx context.Context, err error) error {
	if ctx.Err() == nil && (errors.Is(err, ErrStuck) || errors.Is(err, ErrCrashed)) {
		return err
	}
	return context.Cause(ctx)
}

// awaitQuiet waits until the frames' DOM has been still for period, and collects the changes watched for that
// action. It keeps its own time, since a background tab's timers may be throttled.
func (a *action) awaitQuiet(ctx context.Context, period, timeout time.Duration, watchedFor uint64, frames ...*Frame) (all settledPage, err error) {
	wait, giveUp := period, time.Now().Add(timeout)
	for len(frames) > 0 {
		if err := pause(ctx, wait); err != nil {
			return all, err
		}
		if time.Now().After(giveUp) {
			period = 0
		}
		var seen settledPage
		frame := frames[0]
		answered := ask(a.tab.owner, func() string { return a.loading.LastAnswer(frame.loading) })
		if err := frame.Call(ctx, settledFunc, &seen, watchedFor, period.Milliseconds(), answered); err != nil && frame.parent == nil {
			return all, err
		}
		if wait = time.Duration(seen.Wait) * time.Millisecond; wait == 0 {
			all.Location, all.Blank, all.Unhydrated, all.Changes = seen.Location, seen.Blank, seen.Unhydrated, append(all.Changes, seen.Changes...)
			all.Stirred, all.Clicked = all.Stirred || seen.Stirred, cmp.Or(all.Clicked, seen.Clicked)
			all.DownloadRequested, frames = all.DownloadRequested || seen.DownloadRequested, frames[1:]
		}
	}
	return all, nil
}

// awaitStill is awaitQuiet between the steps of an action, which leaves the changes to be told at its end.
func (a *action) awaitStill(ctx context.Context, frame *Frame, period, timeout time.Duration) error {
	_, err := a.awaitQuiet(ctx, period, timeout, 0, frame)
	return tabFailure(ctx, err)
}

// awaitRequests waits, for a short while, for the requests that the action has begun so far.
func (a *action) awaitRequests(ctx context.Context) error {
	if a.requestsOutlasted {
		return nil
	}
	ended, err := a.tab.owner.awaitEvent(ctx, loading.WorkTimeout, func() bool { return !a.loading.AwaitsRequests() })
	a.requestsOutlasted = !ended
	return err
}
