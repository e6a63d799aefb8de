package webdriver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/firefox"
)

// Attach joins a person's running Firefox; see [firefox.Attach] for the address.
// The options bind only the tabs that [Browser.NewTab] opens, and downloads go
// where the person's do. See also [Tab.Watch]. [Browser.Close] leaves Firefox running.
func Attach(ctx context.Context, address string, o Options) (*Browser, error) {
	capabilities := o.Capabilities()
	capabilities["unhandledPromptBehavior"] = map[string]string{"default": "ignore"}
	session, err := firefox.Attach(ctx, address, capabilities)
	if err != nil {
		return nil, err
	}
	return Connect(ctx, session, o)
}

// Remote starts Firefox on Selenium Grid or another WebDriver server. Downloads are refused there.
func Remote(ctx context.Context, webdriverURL string, o Options) (*Browser, error) {
	o = o.forNewBrowser()
	o.DownloadDir = ""
	session, err := firefox.Remote(ctx, webdriverURL, o.Firefox)
	if err != nil {
		return nil, err
	}
	return Connect(ctx, session, o)
}

// IsPersons reports whether the tab is one of the person's own, in an attached browser.
// Such a tab is never reconfigured, and its dialogs are never answered unasked.
func (t *Tab) IsPersons() bool { return guarded(t.owner, &t.persons) }

// aimAtOldestWindow keeps a new tab from opening in whichever window the person
// used last. That may be a private one, which has other cookies and storage.
func (b *Browser) aimAtOldestWindow(ctx context.Context, creation bidi.Params) error {
	var tree struct{ Contexts []bidi.ContextInfo }
	err := b.Command(ctx, "browsingContext.getTree", bidi.Params{"maxDepth": 0}, &tree)
	tabs := tree.Contexts // window by window
	if next := slices.IndexFunc(tabs, func(tab bidi.ContextInfo) bool { return tab.ClientWindow != tabs[0].ClientWindow }); next > 0 {
		creation["referenceContext"] = tabs[next-1].Context
	}
	return err
}

// watchPatience is short because Firefox waits for the page, which may be stuck.
const watchPatience = time.Second

// isWatchEvent tells the events that slow a page, and that an attached browser sends only for watched tabs.
func isWatchEvent(event string) bool {
	return event == bidi.EntryAdded || strings.HasPrefix(event, "network.")
}

// Watch starts the console and network events of a person's tab. All other tabs have them from the start.
// Firefox tells the page's earlier console entries too, but not its earlier requests.
func (t *Tab) Watch(ctx context.Context) {
	if !t.IsPersons() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, watchPatience)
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
	var made struct{ Subscription string }
	err := t.owner.Command(ctx, "session.subscribe", bidi.Params{"events": events, "contexts": []string{t.id}}, &made)
	t.owner.locked(func() { t.adoption.subscription = made.Subscription })
	return err
}

// adoption is what has been set up for one tab alone.
type adoption struct {
	subscription string
	intercept    string
	scripts      []string
}

// adopt applies to one tab of a person's browser what other browsers have for all tabs.
func (t *Tab) adopt(ctx context.Context) error {
	b := t.owner
	var a adoption
	b.locked(func() { t.persons = false })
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
		var added struct{ Script string }
		params := fn.preloading()
		params["contexts"] = []string{t.id}
		if err := b.Command(ctx, "script.addPreloadScript", params, &added); err != nil {
			return err
		}
		a.scripts = append(a.scripts, added.Script)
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
	if err := t.Command(ctx, "script.evaluate", t.probe(), nil); errors.Is(err, ErrStuck) {
		return t.Close(ctx)
	}
	_, err := t.RemoveMocks(ctx, "")
	err = errors.Join(err, t.Emulate(ctx, Emulation{}.Only()), t.FollowWindow(ctx))
	var a adoption
	b.locked(func() { a, t.adoption, t.persons, t.dismissDialogs = t.adoption, adoption{}, true, false })
	if a.intercept != "" {
		err = errors.Join(err, b.Command(ctx, "network.removeIntercept", bidi.Params{"intercept": a.intercept}, nil))
	}
	for _, script := range a.scripts {
		err = errors.Join(err, b.Command(ctx, "script.removePreloadScript", bidi.Params{"script": script}, nil))
	}
	if a.subscription != "" {
		err = errors.Join(err, b.Command(ctx, "session.unsubscribe", bidi.Params{"subscriptions": []string{a.subscription}}, nil))
	}
	return err
}

var (
	reconfiguringCommands = []string{"browsingContext.setViewport", "emulation.", "network.addIntercept", "network.set", "permissions."}
	leavingCommands       = []string{"browsingContext.navigate", "browsingContext.traverseHistory"}
)

// admit guards a person's browser, where pages also load without the policy being asked.
func (f *Frame) admit(ctx context.Context, method string) error {
	if !f.browser().Info().Attached || slices.Contains(leavingCommands, method) {
		return nil
	}
	if !slices.ContainsFunc(reconfiguringCommands, func(prefix string) bool { return strings.HasPrefix(method, prefix) }) {
		return f.Refusal(ctx)
	}
	return f.tab.checkConfigurable()
}

func (t *Tab) checkConfigurable() error {
	if t.IsPersons() {
		return failure(ErrInvalid, "Tab %s is the person's own, and is never resized, emulated or intercepted. Open its URL in a new tab", t.name)
	}
	return nil
}

// Refusal is the policy's objection to the frame's present page, or nil.
func (f *Frame) Refusal(ctx context.Context) error {
	policy, address := f.browser().options.Policy, f.URL()
	// A page that was allowed may make others, such as blob: and about:srcdoc.
	isFetched := strings.HasPrefix(address, "http") || strings.HasPrefix(address, "file:")
	if policy == nil || !isFetched && (f.parent != nil || !f.tab.IsPersons()) {
		return nil
	}
	return policy.CheckURL(ctx, address)
}

// closeWithConsent lets the page ask about unsaved work.
func (t *Tab) closeWithConsent(ctx context.Context) error {
	outcome, err := t.act(ctx, func(ctx context.Context, a *action) error {
		a.acted = true
		return t.owner.Command(ctx, "browsingContext.close", bidi.Params{"context": t.id, "promptUnload": true}, nil)
	})
	switch {
	case t.Closed():
		return nil
	case outcome.Dialog != nil:
		return failure(ErrDialogOpen, "Tab %s has not closed: its page may hold unsaved work, and asks whether to leave", t.name)
	case err == nil:
		return failure(ErrInvalid, "Tab %s stayed open", t.name)
	}
	return err
}
