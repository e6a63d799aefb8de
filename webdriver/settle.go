package webdriver

import (
	"context"
	"errors"
	"slices"
	"time"
)

const (
	// patienceForRequests bounds the wait for requests, frames, pop-ups and downloads.
	patienceForRequests = 2 * time.Second
	// The page has settled when its DOM has been still for quietPeriod.
	quietPeriod      = 10 * time.Millisecond
	patienceForQuiet = 150 * time.Millisecond
	// maxSettling stops a page that navigates without end from holding an action.
	maxSettling = 15 * time.Second
	// reportingTime is kept back from the caller's deadline, to say what is pending.
	reportingTime = 500 * time.Millisecond
)

// settledPage is the answer of page/changes.ts.
type settledPage struct {
	Location
	Wait              int
	Changes           []string
	DownloadRequested bool
	Blank             bool
}

// settle waits for the navigation and the requests that the action began, or
// that follow from them, and then for the DOM to be still.
func (a *action) settle(ctx context.Context) (settledPage, error) {
	b := a.tab.owner
	w := waiter{action: a, limit: time.Now().Add(maxSettling)}
	if deadline, ok := ctx.Deadline(); ok && deadline.Add(-reportingTime).Before(w.limit) {
		w.limit = deadline.Add(-reportingTime)
	}
	for {
		if err := b.await(ctx, w.busyUntil); err != nil {
			return settledPage{}, err
		}
		before, ended := guarded(b, &a.tab.navigation), guarded(b, &a.tab.traffic.ended)
		seen, err := a.awaitQuiet(ctx)
		var busy bool
		b.locked(func() {
			w.expectDownload = w.expectDownload || seen.DownloadRequested
			after := a.tab.navigation
			overtaken := after.id != before.id || after.arrived != before.arrived || errors.Is(err, ErrStale)
			// The page has had no time for the answer to a request that came and went meanwhile.
			answered := a.tab.traffic.ended != ended && a.tab.traffic.lastEnded.started > a.began && time.Now().Before(w.requestsUntil)
			busy = time.Now().Before(w.busyUntil()) || ((overtaken || answered) && time.Now().Before(w.limit))
		})
		if ctx.Err() != nil {
			return seen, context.Cause(ctx)
		}
		if errors.Is(err, ErrStuck) || errors.Is(err, ErrCrashed) {
			return seen, err
		}
		if !busy {
			return seen, nil // a page that cannot be examined, such as a PDF, has still loaded
		}
	}
}

// watchLoading installs the page code while the document waits for its resources, rather than after it has loaded.
func (t *Tab) watchLoading() {
	_ = t.Call(t.life, watchLoadingFunc, nil) // settling makes up for a failure
}

// waiter decides how long there is something to wait for.
type waiter struct {
	*action
	limit          time.Time
	requestsUntil  time.Time
	lastNavigation string
	expectDownload bool
}

// busyUntil runs under the browser's lock.
func (w *waiter) busyUntil() (until time.Time) {
	t := w.tab
	n := t.navigation
	if n.started > w.began && (!n.ended || n.mayBeRepeated()) {
		until = n.patience
	} else {
		// Requests get their time from the end of the page's loading.
		if w.requestsUntil.IsZero() || (w.lastNavigation != n.id && n.started > w.began) {
			w.requestsUntil, w.lastNavigation = time.Now().Add(patienceForRequests), n.id
		}
		if w.hasWorkUnderWay() {
			until = w.requestsUntil
		}
	}
	if until.After(w.limit) {
		return w.limit
	}
	return until
}

func (w *waiter) hasWorkUnderWay() bool {
	t := w.tab
	isLoading := func(f *Frame) bool { return f.navigation.started > w.began && !f.navigation.ended }
	isOpening := func(popup *Tab) bool {
		if popup.opener != t || popup.opened < w.began || popup.dialog != nil {
			return false
		}
		return popup.downloads > 0 || (isLoading(popup.Frame) && !popup.navigation.arrived)
	}
	downloadBegan := t.lastDownload > w.began
	return t.traffic.awaits(w.began) || (downloadBegan && t.downloads > 0) || (w.expectDownload && !downloadBegan) ||
		slices.ContainsFunc(t.subtree(), isLoading) || slices.ContainsFunc(t.owner.tabs, isOpening)
}

// awaitQuiet keeps its own time, since a background tab's timers may be throttled.
func (a *action) awaitQuiet(ctx context.Context) (settledPage, error) {
	giveUp := time.Now().Add(patienceForQuiet)
	wait := quietPeriod
	frames := slices.DeleteFunc(slices.Clone(a.watched), func(f *Frame) bool { return f.parent == nil || f.Removed() })
	var all settledPage
	for _, frame := range append(frames, a.tab.Frame) {
		for {
			if err := pause(ctx, wait); err != nil {
				return all, err
			}
			quiet := quietPeriod
			if time.Now().After(giveUp) {
				quiet = 0
			}
			var seen settledPage
			var answered string
			a.tab.owner.locked(func() { answered = a.tab.traffic.lastAnswer(frame, a.began) })
			err := frame.Call(ctx, settledFunc, &seen, a.began, quiet.Milliseconds(), answered)
			if err != nil && frame.parent == nil {
				return all, err
			}
			if wait = time.Duration(seen.Wait) * time.Millisecond; wait == 0 {
				all.Location, all.Blank, all.Changes = seen.Location, seen.Blank, append(all.Changes, seen.Changes...)
				all.DownloadRequested = all.DownloadRequested || seen.DownloadRequested
				break
			}
		}
	}
	return all, nil
}

// pending runs under the browser's lock.
func (a *action) pending() []string {
	t := a.tab
	n := t.navigation
	isLoading := n.started > a.began && n.requested && !n.ended && n.failure == ""
	pending := t.traffic.pending(a.began, isLoading)
	if isLoading && len(pending) == 0 {
		pending = append(pending, "the page's load event")
	}
	if t.lastDownload > a.began && t.downloads > 0 {
		pending = append(pending, "a download")
	}
	return pending
}

// awaitRequests waits, for a short while, for the requests that the action has begun so far.
func (a *action) awaitRequests(ctx context.Context) error {
	if a.requestsOutlasted {
		return nil
	}
	giveUp := time.Now().Add(patienceForRequests)
	defer func() { a.requestsOutlasted = time.Now().After(giveUp) }()
	return a.tab.owner.await(ctx, func() time.Time {
		if a.tab.traffic.awaits(a.began) {
			return giveUp
		}
		return time.Time{}
	})
}
