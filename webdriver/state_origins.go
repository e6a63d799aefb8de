package webdriver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
)

const (
	maxVisitsKept = 2000
	// visitorPath is one that no site uses, and so is in no cache.
	visitorPath = "/.webdriver-storage"
)

// visit is an origin that a session has shown, and that may so have storage.
type visit struct{ userContext, origin string }

// noteVisit leaves out frames of other sites, whose storage Firefox keeps apart from their own.
func (f *Frame) noteVisit() {
	b, page := f.browser(), parseAddress(f.loading.URL)
	seen := visit{f.tab.userContext, originOf(page)}
	if seen.origin == "" || f.loading.Navigation.ErrorPage != "" || f.tab.isVisitor || siteOf(page) != siteOf(parseAddress(f.tab.loading.URL)) {
		return
	}
	b.visited = slices.DeleteFunc(b.visited, func(other visit) bool { return other == seen })
	b.visited = append(b.visited[max(len(b.visited)-maxVisitsKept, 0):], seen)
}

// visitedOrigins lists the origins of the tab's session, the latest last.
func (t *Tab) visitedOrigins() (origins []string) {
	t.owner.locked(func() {
		t.noteVisit() // an attached browser's tab was loaded before anyone listened
		for _, seen := range t.owner.visited {
			if seen.userContext == t.userContext {
				origins = append(origins, seen.origin)
			}
		}
	})
	return origins
}

// storageVisitor reaches the local storage of origins, through a background tab
// of its own in which every request is answered here.
type storageVisitor struct {
	home  *Tab
	tab   *Tab
	pages []string // as the history has them
	// setCookie is a Set-Cookie header for its pages, if any.
	setCookie string
}

// visit notes an origin that is refused, or whose storage is full, as skipped.
func (v *storageVisitor) visit(ctx context.Context, origin string, summary *StateSummary, use func(*Frame) error) error {
	b := v.home.owner
	if refusal := b.checkURL(ctx, origin); refusal != nil {
		summary.Skipped = append(summary.Skipped, "storage: "+refusal.Error())
		return context.Cause(ctx)
	}
	frame, err := v.open(ctx, origin)
	if err == nil {
		err = use(frame)
	}
	if errors.Is(err, ErrInvalid) || errors.Is(err, ErrNavigation) {
		summary.Skipped = append(summary.Skipped, fmt.Sprintf("storage of %s: %v", origin, err))
		return nil
	}
	if err == nil {
		b.locked(func() {
			if seen := (visit{v.home.userContext, origin}); !slices.Contains(b.visited, seen) {
				b.visited = append(b.visited, seen)
			}
		})
	}
	return err
}

// open loads an empty document of the origin.
func (v *storageVisitor) open(ctx context.Context, origin string) (*Frame, error) {
	b := v.home.owner
	if v.tab == nil {
		tab, err := b.newTabIn(ctx, v.home.userContext)
		if err != nil {
			return nil, err
		}
		b.locked(func() { v.tab, tab.isVisitor, tab.visitorCookie = tab, true, v.setCookie })
	}
	// A service worker would answer with the site's own page, but no worker's scope matches a URL that has a user name.
	address := strings.Replace(origin, "://", "://webdriver@", 1) + visitorPath
	v.pages = append(v.pages, origin+visitorPath)
	err := v.tab.Command(ctx, "browsingContext.navigate", bidi.Params{"context": v.tab.id, "url": address, "wait": "interactive"}, nil)
	if err == nil && originOf(v.tab.address()) == origin { // HSTS may have moved it to https
		return v.tab.Frame, nil
	}
	if ctx.Err() != nil || v.tab.Closed() {
		return nil, errors.Join(err, context.Cause(ctx), context.Cause(v.tab.life))
	}
	v.closeTab() // its error page is still loading, and would cut the next navigation off
	return nil, failure(ErrNavigation, "Firefox does not open this origin")
}

// answerVisitor settles every request of a storageVisitor's tab, so that none leaves the browser.
func (t *Tab) answerVisitor(request bidi.RequestData) (command string, params bidi.Params) {
	if parseAddress(request.URL).Path != visitorPath {
		return failRequest, bidi.Params{}
	}
	header := http.Header{"Content-Type": {"text/html"}, "Cache-Control": {"no-store"}}
	if line := guarded(t.owner, &t.visitorCookie); line != "" {
		header.Set("Set-Cookie", line)
	}
	return provide(http.StatusOK, header, `<!doctype html><link rel="icon" href="data:,">`)
}

func (v *storageVisitor) closeTab() {
	if v.tab == nil {
		return
	}
	_ = v.tab.Close(v.tab.owner.life) // it fails only with the browser
	v.tab = nil
}

func (v *storageVisitor) close() {
	v.closeTab()
	if b := v.home.owner; len(v.pages) > 0 && b.keepsChanges() {
		_ = b.removeFromHistory(b.life, v.pages)
	}
}
