package webdriver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver/bidi"
)

const (
	maxOriginsKept = 2000
	// storagePath is one that no site uses, and so is in no cache.
	storagePath = "/.webdriver-storage"
)

// shownOrigin is an origin that a session has shown, and that may so have storage.
type shownOrigin struct{ userContext, origin string }

// noteOrigin leaves out frames of other sites, whose storage Firefox keeps apart from their own.
func (f *Frame) noteOrigin() {
	b, page := f.browser(), web.Address(f.loading.URL)
	seen := shownOrigin{f.tab.userContext, web.Origin(page)}
	if seen.origin == "" || f.loading.Navigation.ErrorPage != "" || f.tab.role == hiddenTab || web.Site(page) != web.Site(web.Address(f.tab.loading.URL)) {
		return
	}
	b.origins = slices.DeleteFunc(b.origins, func(other shownOrigin) bool { return other == seen })
	b.origins = append(b.origins[max(len(b.origins)-maxOriginsKept, 0):], seen)
}

// shownOrigins lists the origins of the tab's session, the latest last.
func (t *Tab) shownOrigins() (origins []string) {
	t.owner.locked(func() {
		t.noteOrigin() // an attached browser's tab was loaded before anyone listened
		for _, seen := range t.owner.origins {
			if seen.userContext == t.userContext {
				origins = append(origins, seen.origin)
			}
		}
	})
	return origins
}

// storageTab reaches the local storage of origins, through a background tab
// of its own in which every request is answered here.
type storageTab struct {
	home  *Tab
	tab   *Tab
	pages []string // as the history has them
	// setCookie is a Set-Cookie header for its pages, if any.
	setCookie string
}

// use notes an origin that is refused, or whose storage is full, as skipped.
func (s *storageTab) use(ctx context.Context, origin string, summary *StateSummary, work func(*Frame) error) error {
	b := s.home.owner
	if refusal := b.checkURL(ctx, origin); refusal != nil {
		summary.Skipped = append(summary.Skipped, "storage: "+refusal.Error())
		return context.Cause(ctx)
	}
	frame, err := s.open(ctx, origin)
	if err == nil {
		err = work(frame)
	}
	if errors.Is(err, ErrInvalid) || errors.Is(err, ErrNavigation) {
		summary.Skipped = append(summary.Skipped, fmt.Sprintf("storage of %s: %v", origin, err))
		return nil
	}
	if err == nil {
		b.locked(func() {
			if seen := (shownOrigin{s.home.userContext, origin}); !slices.Contains(b.origins, seen) {
				b.origins = append(b.origins, seen)
			}
		})
	}
	return err
}

// open loads an empty document of the origin.
func (s *storageTab) open(ctx context.Context, origin string) (*Frame, error) {
	b := s.home.owner
	if s.tab == nil {
		tab, err := b.newTabIn(ctx, s.home.userContext)
		if err != nil {
			return nil, err
		}
		b.locked(func() { s.tab, tab.role, tab.hiddenCookie = tab, hiddenTab, s.setCookie })
	}
	// A service worker would answer with the site's own page, but no worker's scope matches a URL that has a user name.
	address := strings.Replace(origin, "://", "://webdriver@", 1) + storagePath
	s.pages = append(s.pages, origin+storagePath)
	err := bidi.Navigate.Do(ctx, s.tab, bidi.NavigateParams{Context: s.tab.id, URL: address, Wait: "interactive"})
	if err == nil && web.Origin(s.tab.address()) == origin { // HSTS may have moved it to https
		return s.tab.Frame, nil
	}
	if ctx.Err() != nil || s.tab.Closed() {
		return nil, errors.Join(err, context.Cause(ctx), context.Cause(s.tab.life))
	}
	s.closeTab() // its error page is still loading, and would cut the next navigation off
	return nil, failure(ErrNavigation, "Firefox does not open this origin")
}

// answerHidden settles every request of a storageTab's tab, so that none leaves the browser.
func (t *Tab) answerHidden(request bidi.RequestData) error {
	if web.Address(request.URL).Path != storagePath {
		return t.owner.release(bidi.FailRequest, request)
	}
	header := http.Header{"Content-Type": {"text/html"}, "Cache-Control": {"no-store"}}
	if line := guarded(t.owner, &t.hiddenCookie); line != "" {
		header.Set("Set-Cookie", line)
	}
	return t.owner.provide(request, http.StatusOK, header, `<!doctype html><link rel="icon" href="data:,">`)
}

func (s *storageTab) closeTab() {
	if s.tab == nil {
		return
	}
	_ = s.tab.Close(s.tab.owner.life) // it fails only with the browser
	s.tab = nil
}

func (s *storageTab) close() {
	s.closeTab()
	if b := s.home.owner; len(s.pages) > 0 && b.can.keepChanges {
		_ = b.askAddon(b.life, "history", map[string]any{"forget": s.pages}, nil)
	}
}
