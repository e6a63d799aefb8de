package webdriver

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

const patienceForHistory = time.Second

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
	return t.load(ctx, func(ctx context.Context, a *action) error {
		return t.requestLoad(ctx, a, "browsingContext.navigate", bidi.Params{"url": resolved})
	})
}

// Reload loads the page again, unless that would send a form a second time.
func (t *Tab) Reload(ctx context.Context) (Outcome, error) {
	if guarded(t.owner, &t.process).Err() != nil {
		return t.Navigate(ctx, t.URL()) // reloading would only show the crash page again
	}
	return t.load(ctx, t.reload)
}

func (t *Tab) reload(ctx context.Context, a *action) error {
	if err := t.intendReload(); err != nil {
		return err
	}
	return t.requestLoad(ctx, a, "browsingContext.reload", bidi.Params{})
}

// reloadAfresh passes the cache by, which Firefox's browsingContext.reload cannot.
func (t *Tab) reloadAfresh(ctx context.Context, a *action) error {
	if err := t.intendReload(); err != nil {
		return err
	}
	if err := t.Command(ctx, "script.evaluate", t.evaluation("location.reload(true)"), nil); err != nil {
		return err
	}
	giveUp := time.Now().Add(patienceForRequest)
	return t.owner.await(ctx, func() time.Time {
		if t.navigation.started > a.began {
			return time.Time{}
		}
		return giveUp
	})
}

func (t *Tab) intendReload() error {
	t.owner.mu.Lock()
	defer t.owner.mu.Unlock()
	if t.posted {
		return errWouldResend()
	}
	t.intent = intentReload
	return nil
}

// Back goes to the previous history entry.
func (t *Tab) Back(ctx context.Context) (Outcome, error) { return t.load(ctx, t.back) }

// Forward goes to the next history entry.
func (t *Tab) Forward(ctx context.Context) (Outcome, error) { return t.load(ctx, t.forward) }

func (t *Tab) back(ctx context.Context, a *action) error { return t.traverse(ctx, a, -1, "earlier") }

func (t *Tab) forward(ctx context.Context, a *action) error { return t.traverse(ctx, a, +1, "later") }

func (t *Tab) load(ctx context.Context, request func(context.Context, *action) error) (Outcome, error) {
	start, documents, last := time.Now(), t.Documents(), guarded(t.owner, &t.navigation)
	outcome, err := t.act(ctx, request)
	n := guarded(t.owner, &t.navigation)
	switch {
	case err != nil:
		return outcome, err
	case outcome.Closed && !outcome.Moved:
		return outcome, context.Cause(t.life)
	// Firefox waits for no server on a move in history, nor once the old page has changed its URL.
	case n.started > last.started && n.awaitsServer() && t.Documents() == documents && outcome.Dialog == nil:
		return outcome, errUnanswered(n, start)
	}
	return outcome, outcome.LoadError
}

func errUnanswered(n navigation, since time.Time) error {
	return failure(ErrTimeout, "Timeout after %s: no page has come from the server", time.Since(since).Round(time.Second)).showing(n.url)
}

func (t *Tab) requestLoad(ctx context.Context, a *action, method string, params bidi.Params) error {
	address, _ := params["url"].(string)
	t.allowDownloadOf(address)
	params["context"], params["wait"] = t.id, "none" // answers when the document arrives
	a.acted = true
	err := t.commandWhile(ctx, t.life, method, params, nil)
	n := guarded(t.owner, &t.navigation)
	switch {
	case errors.Is(err, ErrStuck) && n.started < a.began:
		a.acted = false
	case errors.Is(err, bidi.UnknownError) && n.started > a.began && (n.requested || n.errorPage != ""):
		return nil // the navigation's events tell more
	case errors.Is(err, bidi.UnknownError), errors.Is(err, bidi.InvalidArgument):
		refused, _ := errors.AsType[*bidi.Error](err)
		reason := t.owner.ExplainFailure("", strings.TrimPrefix(refused.Message, "Error: "))
		return failure(ErrNavigation, "The page could not be loaded").showing(reason)
	case errors.Is(err, ErrTimeout) || errors.Is(err, context.DeadlineExceeded):
		if n.awaitsServer() && (n.started > a.began || n.url == params["url"]) {
			return errUnanswered(n, a.startTime)
		}
		waited := time.Since(a.startTime).Round(time.Second)
		return failure(ErrTimeout, "Timeout after %s: the page has not appeared, and Firefox may be busy. Wait, then check the tab's URL", waited)
	}
	return err
}

func (t *Tab) traverse(ctx context.Context, a *action, delta int, which string) error {
	t.allowDownloadOf("")
	var before string
	if err := t.Call(ctx, historyEntryFunc, &before, a.began); errors.Is(err, ErrStuck) {
		return err
	}
	a.acted = true
	err := t.commandWhile(ctx, t.life, "browsingContext.traverseHistory", bidi.Params{"context": t.id, "delta": delta}, nil)
	if errors.Is(err, bidi.NoSuchHistoryEntry) {
		return failure(ErrNotFound, "There is no %s page in this tab's history", which)
	}
	// A move within one document raises no event, so the page is asked.
	for attempt, deadline := 0, time.Now().Add(patienceForHistory); err == nil && time.Now().Before(deadline); attempt++ {
		var now string
		if guarded(t.owner, &t.navigation).started > a.began || t.Call(ctx, historyEntryFunc, &now, a.began) != nil || now != before {
			break
		}
		err = pause(ctx, backoff(attempt))
	}
	return err
}

// loadError says why a navigation brought no page, or is nil.
func (b *Browser) loadError(n navigation) error {
	if n.refusal != nil {
		return n.refusal
	}
	if n.verdict != nil && n.verdict() != nil {
		return n.verdict()
	}
	if n.posted && n.failure == "NS_ERROR_DOCUMENT_NOT_CACHED" {
		return failure(ErrNavigation, "That page was the answer to a form, and Firefox has not kept it. The form was not sent again. Move on in history, or navigate to a URL").showing(n.url)
	}
	noContent := n.status == http.StatusNoContent || n.status == http.StatusResetContent
	// Firefox shows an error page for an HTTP error with no body, but the status says it all.
	if (n.failure == "" && n.errorPage == "") || noContent || n.status >= http.StatusBadRequest {
		return nil
	}
	if cause := b.proxyFailure(n.url, n.failure); cause != nil {
		return cause
	}
	page, query, _ := strings.Cut(n.errorPage, "?")
	details, _ := url.ParseQuery(query)
	reason := n.url + ": " + b.ExplainFailure(n.url, cmp.Or(n.failure, details.Get("e"), page))
	if page == "about:certerror" {
		return failure(ErrCertificate, "The site's certificate is not trusted").showing(reason)
	}
	return failure(ErrNavigation, "The page could not be loaded").showing(reason)
}
