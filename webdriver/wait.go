package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/internal/loading"
)

// Condition is something to wait for. It returns whether it holds, and if not, what there is instead.
type Condition struct {
	name  string
	holds func(ctx context.Context, e *Element) (ok bool, instead string, err error)
}

// Conditions on an element.
var (
	Present   = stateCondition("to be present", false, func(State) bool { return true })
	Visible   = stateCondition("to be visible", false, func(s State) bool { return s.Visible })
	Clickable = stateCondition("to be visible and enabled", false, func(s State) bool { return s.Visible && s.Enabled })
	// Hidden also holds when the element is absent.
	Hidden = stateCondition("to be hidden", true, func(s State) bool { return !s.Visible })
	Gone   = stateCondition("to be gone", true, func(State) bool { return false })
)

func stateCondition(name string, whenAbsent bool, test func(State) bool) Condition {
	return Condition{name, func(ctx context.Context, e *Element) (bool, string, error) {
		state, err := e.State(ctx)
		if whenAbsent && (errors.Is(err, ErrNotFound) || (errors.Is(err, ErrStale) && e.isRef())) {
			return true, "", nil
		}
		return err == nil && test(state), fmt.Sprintf("%s visible=%t enabled=%t", state.Description, state.Visible, state.Enabled), err
	}}
}

// HasText holds when the visible text contains part, in the same letter case.
func HasText(part string) Condition {
	squash := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return Condition{fmt.Sprintf("to contain %q", part), func(ctx context.Context, e *Element) (bool, string, error) {
		text, err := e.Text(ctx)
		return strings.Contains(squash(text), squash(part)), fmt.Sprintf("its text is %.300q", text), err
	}}
}

// HasURL holds when the tab's URL contains part.
func HasURL(part string) Condition {
	return Condition{fmt.Sprintf("to have %q in its URL", part), func(ctx context.Context, e *Element) (bool, string, error) {
		at, err := e.frame.tab.Location(ctx)
		return strings.Contains(at.URL, part), "the URL is " + at.URL, err
	}}
}

const maxPendingNamed = 10

// Idle holds when the tab has loaded, and has had no request but streams and polling in flight for half a second.
func Idle() Condition {
	quietSince := time.Now()
	return Condition{"to be idle", func(_ context.Context, e *Element) (bool, string, error) {
		t := e.frame.tab
		var pending []string
		t.owner.locked(func() {
			var busy bool
			if busy, pending = t.loading.Busy(); busy {
				quietSince = time.Now()
			}
		})
		return time.Since(quietSince) >= loading.IdlePeriod, fmt.Sprintf("%d pending: %s", len(pending), strings.Join(pending[:min(len(pending), maxPendingNamed)], ", ")), nil
	}}
}

// Wait waits until the condition holds, across navigations. After timeout it fails with [ErrTimeout].
func (e *Element) Wait(ctx context.Context, condition Condition, timeout time.Duration) error {
	t := e.frame.tab
	var instead string
	held, err := poll(ctx, timeout, func() (ok bool, err error) {
		if ok, instead, err = condition.holds(ctx, e); ok && err == nil {
			return true, nil
		}
		if e.mayPass(err) {
			instead, err = "", nil
		}
		return false, cmp.Or(err, ask(t.owner, t.dialogError)) // a dialog halts the page
	})
	if held || err != nil {
		return err
	}
	subject := e.calledBy
	if e.whole {
		subject = "the page"
	}
	timedOut := failure(ErrTimeout, "Timeout after %gs waiting for %s %s", timeout.Seconds(), subject, condition.name)
	if instead == "" {
		timedOut.Message += ". Element not found"
	}
	return timedOut.showing(instead)
}
