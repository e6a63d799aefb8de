package webdriver

import (
	"context"
	"errors"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/internal/loading"
)

// Navigate loads a page, and waits for it and for the requests that it makes at
// once. See [ResolveURL] for the forms of address. An HTTP error is not an error
// here: see [Outcome.Status].
func (t *Tab) Navigate(ctx context.Context, address string) (Outcome, error) {
	resolved, err := ResolveURL(address, t.URL())
	if err != nil {
		return Outcome{}, err
	}
	if err := t.owner.checkURL(ctx, resolved); err != nil {
		return Outcome{}, err
	}
	return t.load(ctx, func(a *action, ctx context.Context) error {
		return requestLoad(ctx, a, bidi.Navigate, bidi.NavigateParams{Context: t.id, URL: resolved, Wait: "none"}, resolved)
	})
}

// Reload loads the page again, unless that would send a form a second time.
func (t *Tab) Reload(ctx context.Context) (Outcome, error) {
	if guarded(t.owner, &t.process).Err() != nil {
		return t.Navigate(ctx, t.URL()) // reloading would only show the crash page again
	}
	return t.load(ctx, (*action).reload)
}

func (a *action) reload(ctx context.Context) error {
	if !ask(a.tab.owner, a.tab.loading.IntendReload) {
		return errWouldResend()
	}
	return requestLoad(ctx, a, bidi.Reload, bidi.ReloadParams{Context: a.tab.id, Wait: "none"}, "")
}

// reloadAfresh passes the cache by, which Firefox's browsingContext.reload cannot.
func (a *action) reloadAfresh(ctx context.Context) error {
	t := a.tab
	if !ask(t.owner, t.loading.IntendReload) {
		return errWouldResend()
	}
	if err := bidi.Evaluate.Do(ctx, t, t.evaluation("location.reload(true)")); err != nil {
		return err
	}
	_, err := t.owner.awaitEvent(ctx, loading.RequestTimeout, a.loading.Navigated)
	return err
}

func errWouldResend() error {
	return failure(ErrInvalid, "This page is the answer to a form, which reloading would send again. Navigate to its URL, or go back and submit the form")
}

// Back goes to the previous history entry.
func (t *Tab) Back(ctx context.Context) (Outcome, error) { return t.load(ctx, (*action).back) }

// Forward goes to the next history entry.
func (t *Tab) Forward(ctx context.Context) (Outcome, error) { return t.load(ctx, (*action).forward) }

func (a *action) back(ctx context.Context) error { return a.traverse(ctx, -1, "earlier") }

func (a *action) forward(ctx context.Context) error { return a.traverse(ctx, +1, "later") }

func (t *Tab) load(ctx context.Context, request func(*action, context.Context) error) (Outcome, error) {
	var a *action
	outcome, err := t.act(ctx, func(ctx context.Context, begun *action) error {
		a = begun
		return request(a, ctx)
	})
	switch {
	case err != nil:
		return outcome, err
	case outcome.Closed && !outcome.Moved:
		return outcome, context.Cause(t.life)
	// Firefox waits for no server on a move in history, nor once the old page has changed its URL.
	case outcome.Dialog == nil && ask(t.owner, a.loading.Unanswered):
		return outcome, a.errUnanswered()
	}
	return outcome, outcome.LoadError
}

func (a *action) errUnanswered() error {
	url := guarded(a.tab.owner, &a.tab.loading.Navigation.URL)
	return failure(ErrTimeout, "Timeout after %s: no page has come from the server", time.Since(a.startTime).Round(time.Second)).showing(url)
}

// requestLoad takes a command that is to wait for "none", which Firefox answers when the document arrives.
func requestLoad[P any](ctx context.Context, a *action, command bidi.Command[P, bidi.Empty], params P, address string) error {
	t := a.tab
	t.owner.locked(func() { t.loading.AllowDownloadOf(address) })
	a.acted = true
	err := command.Do(ctx, bidi.SenderFunc(t.commandEvenIfCrashed), params)
	n, navigated := guarded(t.owner, &t.loading.Navigation), ask(t.owner, a.loading.Navigated)
	switch {
	case errors.Is(err, ErrStuck) && !navigated:
		a.acted = false
	case errors.Is(err, bidi.UnknownError) && navigated && (n.Requested || n.ErrorPage != ""):
		return nil // the navigation's events tell more
	case errors.Is(err, bidi.UnknownError), errors.Is(err, bidi.InvalidArgument):
		refused, _ := errors.AsType[*bidi.Error](err)
		reason := t.owner.ExplainFailure("", strings.TrimPrefix(refused.Message, "Error: "))
		return failure(ErrNavigation, "The page could not be loaded").showing(reason)
	case errors.Is(err, ErrTimeout) || errors.Is(err, context.DeadlineExceeded):
		if n.AwaitsServer() && (navigated || n.URL == address) {
			return a.errUnanswered()
		}
		waited := time.Since(a.startTime).Round(time.Second)
		return failure(ErrTimeout, "Timeout after %s: the page has not appeared, and Firefox may be busy. Wait, then check the tab's URL", waited)
	}
	return err
}

func (a *action) traverse(ctx context.Context, delta int, which string) error {
	t := a.tab
	t.owner.locked(func() { t.loading.AllowDownloadOf("") })
	var before, now string
	if err := t.Call(ctx, historyEntryFunc, &before, a.began); errors.Is(err, ErrStuck) {
		return err
	}
	a.acted = true
	err := bidi.TraverseHistory.Do(ctx, bidi.SenderFunc(t.commandEvenIfCrashed), bidi.TraverseHistoryParams{Context: t.id, Delta: delta})
	if errors.Is(err, bidi.NoSuchHistoryEntry) {
		return failure(ErrNotFound, "There is no %s page in this tab's history", which)
	} else if err != nil {
		return err
	}
	// A move within one document raises no event, so the page is asked.
	_, err = poll(ctx, loading.HistoryTimeout, func() (bool, error) {
		return ask(t.owner, a.loading.Navigated) || t.Call(ctx, historyEntryFunc, &now, a.began) != nil || now != before, nil
	})
	return err
}

// loadError says why a navigation brought no page, or is nil.
func (b *Browser) loadError(n loading.Navigation) error {
	fault, isUntrusted := n.Fault()
	switch {
	case n.Refusal != nil:
		return n.Refusal
	case n.LostFormAnswer():
		return failure(ErrNavigation, "That page was the answer to a form, and Firefox has not kept it. The form was not sent again. Move on in history, or navigate to a URL").showing(n.URL)
	case fault == "":
		return nil
	}
	if cause := b.proxyFailure(n.URL, n.Failure); cause != nil {
		return cause
	}
	reason := n.URL + ": " + b.ExplainFailure(n.URL, fault)
	if isUntrusted {
		return failure(ErrCertificate, "The site's certificate is not trusted").showing(reason)
	}
	return failure(ErrNavigation, "The page could not be loaded").showing(reason)
}
