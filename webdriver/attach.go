package webdriver

import (
	"context"
	"slices"
	"strings"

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

// aimAtOldestWindow keeps a new tab from opening in whichever window the person
// used last. That may be a private one, which has other cookies and storage.
func (b *Browser) aimAtOldestWindow(ctx context.Context, creation *bidi.CreateParams) error {
	tabs, err := b.tabContexts(ctx) // window by window
	if next := slices.IndexFunc(tabs, func(tab bidi.ContextInfo) bool { return tab.ClientWindow != tabs[0].ClientWindow }); next > 0 {
		creation.ReferenceContext = tabs[next-1].Context
	}
	return err
}

// admit judges a command by its parameters. In a person's browser pages also load without the policy being asked.
func (f *Frame) admit(ctx context.Context, params any) error {
	if f.browser().can.configureAllTabs {
		return nil
	}
	switch params.(type) {
	case bidi.SettingParams:
		return f.tab.checkConfigurable()
	case bidi.NavigateParams, bidi.TraverseHistoryParams, measurement: // these read nothing of the page
		return nil
	}
	return f.Refusal(ctx)
}

func (t *Tab) checkConfigurable() error {
	if t.UserOwned() {
		return failure(ErrInvalid, "Tab %s is the person's own, and is never resized, emulated or intercepted. Open its URL in a new tab", t.name)
	}
	return nil
}

// Refusal is the policy's objection to the frame's present page, or nil.
func (f *Frame) Refusal(ctx context.Context) error {
	policy, address := f.browser().options.Policy, f.URL()
	// A page that was allowed may make others, such as blob: and about:srcdoc.
	isFetched := strings.HasPrefix(address, "http") || strings.HasPrefix(address, "file:")
	if policy == nil || !isFetched && (f.parent != nil || !f.tab.UserOwned()) {
		return nil
	}
	return policy.CheckURL(ctx, address)
}

// closeWithConsent lets the page ask about unsaved work.
func (t *Tab) closeWithConsent(ctx context.Context) error {
	outcome, err := t.act(ctx, func(ctx context.Context, a *action) error {
		a.acted = true
		return bidi.Close.Do(ctx, t.owner, bidi.CloseParams{Context: t.id, PromptUnload: true})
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
