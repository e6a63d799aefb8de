package webdriver

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/internal/loading"
)

// isWatchEvent tells the events that slow a page, and that an attached browser sends only for watched tabs.
func isWatchEvent(event string) bool {
	return isLogEvent(event) || strings.HasPrefix(event, "network.")
}

// Watch starts the console and network events of a person's tab. All other tabs have them from the start.
// Firefox tells the page's earlier console entries too, but not its earlier requests.
func (t *Tab) Watch(ctx context.Context) {
	if !t.UserOwned() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, loading.WatchTimeout)
	defer cancel()
	go func() { defer cancel(); _ = t.subscribe(t.life) }() // the next call tries again
	<-ctx.Done()
}

func (t *Tab) subscribe(ctx context.Context) error {
	t.subscribing.Lock()
	defer t.subscribing.Unlock()
	if guarded(t.owner, &t.adoption).subscription != "" {
		return nil
	}
	events := slices.DeleteFunc(bidi.KnownEvents(), func(event string) bool { return !isWatchEvent(event) })
	if t.owner.InspectorError() == nil {
		events = slices.DeleteFunc(events, isLogEvent)
		if err := t.inspect(ctx, true); err != nil {
			return err
		}
	}
	made, err := bidi.Subscribe.Call(ctx, t.owner, bidi.SubscribeParams{Events: events, Contexts: []string{t.id}})
	t.owner.locked(func() { t.adoption.subscription = made.Subscription })
	return err
}

// adoption is what has been set up for one tab alone.
type adoption struct {
	subscription string
	intercept    bidi.Intercept
	scripts      []bidi.PreloadScript
}

// adopt applies to one tab of a person's browser what other browsers have for all tabs.
func (t *Tab) adopt(ctx context.Context) error {
	b := t.owner
	var a adoption
	b.locked(func() { t.role = agentTab })
	defer b.locked(func() { t.adoption.intercept, t.adoption.scripts = a.intercept, a.scripts })
	// Together, since a pop-up is loading already.
	var steps errgroup.Group
	steps.Go(func() error { return t.subscribe(ctx) })
	steps.Go(func() (err error) {
		a.intercept, err = b.intercept(ctx, t.id)
		return err
	})
	if err := steps.Wait(); err != nil {
		return err
	}
	for _, fn := range guarded(b, &b.preloads) {
		added, err := bidi.AddPreloadScript.Call(ctx, b, fn.preloading(t.id))
		if err != nil {
			return err
		}
		a.scripts = append(a.scripts, added)
	}
	if b.options.Viewport == (Size{}) {
		return nil
	}
	return t.SetViewport(ctx, b.options.Viewport)
}

// HandOver makes a tab of an attached browser one of the person's own, and undoes
// all that was set up for it. A tab that is stuck is closed instead.
func (t *Tab) HandOver(ctx context.Context) error {
	b := t.owner
	if err := t.probe(ctx, t); errors.Is(err, ErrStuck) {
		return t.Close(ctx)
	}
	_, err := t.RemoveMocks(ctx, "")
	err = errors.Join(err, t.Emulate(ctx, Emulation{}.Only()), t.FollowWindow(ctx))
	var a adoption
	b.locked(func() { a, t.adoption, t.role, t.dismissDialogs = t.adoption, adoption{}, userTab, false })
	if a.intercept.Intercept != "" {
		err = errors.Join(err, bidi.RemoveIntercept.Do(ctx, b, a.intercept))
	}
	for _, script := range a.scripts {
		err = errors.Join(err, bidi.RemovePreloadScript.Do(ctx, b, script))
	}
	if b.InspectorError() == nil {
		err = errors.Join(err, t.inspect(ctx, false))
	}
	if a.subscription != "" {
		err = errors.Join(err, bidi.Unsubscribe.Do(ctx, b, bidi.SubscribeParams{Subscriptions: []string{a.subscription}}))
	}
	return err
}
