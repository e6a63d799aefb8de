package webdriver

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/firefox"
)

// Attach joins a person's running Firefox; see [firefox.Attach] for the address.
// The options bind only the tabs that [Browser.NewTab] opens, and downloads go
// where the person's do. [Browser.Close] leaves Firefox running.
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

// adoption is what has been set up for one tab alone.
type adoption struct {
	intercept string
	scripts   []string
}

// adopt applies to one tab of a person's browser what other browsers have for all tabs.
func (t *Tab) adopt(ctx context.Context) (err error) {
	b := t.owner
	var a adoption
	b.locked(func() { t.persons = false })
	defer b.locked(func() { t.adoption = a })
	if a.intercept, err = b.intercept(ctx, t.id); err != nil {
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

// HandOver makes a tab of an attached browser one of the person's own, and undoes all that was set up for it.
func (t *Tab) HandOver(ctx context.Context) error {
	b := t.owner
	const none = NoEmulation
	_, err := t.RemoveMocks(ctx, "")
	err = errors.Join(err, t.Emulate(ctx, Emulation{Device: none, UserAgent: none, Locale: none, Timezone: none, Geolocation: none, Offline: new(false)}))
	var a adoption
	b.locked(func() { a, t.adoption, t.persons, t.dismissDialogs = t.adoption, adoption{}, true, false })
	if a.intercept != "" {
		err = errors.Join(err, b.Command(ctx, "network.removeIntercept", bidi.Params{"intercept": a.intercept}, nil))
	}
	for _, script := range a.scripts {
		err = errors.Join(err, b.Command(ctx, "script.removePreloadScript", bidi.Params{"script": script}, nil))
	}
	return errors.Join(err, b.Command(ctx, "browsingContext.setViewport", bidi.Params{"context": t.id, "viewport": nil}, nil))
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
