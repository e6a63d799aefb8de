package webdriver

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver/bidi"
)

const maxPatternBytes = 2048

// Mock answers, blocks or delays a tab's requests.
type Mock struct {
	// URL is a part of the addresses to match, in which * stands for any text.
	URL string
	// Method, if set, is the only one to match.
	Method string
	// Status defaults to 200. A mock that has only a Delay lets the real request go on after it.
	Status int
	Body   string
	// Headers replace the defaults: a Content-Type that suits the body, no caching, and consent to CORS.
	Headers map[string]string
	Delay   time.Duration
	// Abort fails the request, as a network error would.
	Abort bool
	// Hits counts the requests matched so far.
	Hits int
}

// AddMock applies a mock to the requests of the tab and its frames, in place of
// any with the same URL and Method. Where several match, the newest wins. A
// request that the [Policy] refuses is never answered.
func (t *Tab) AddMock(ctx context.Context, m Mock) error {
	m.Method, m.Headers, m.Hits = strings.ToUpper(m.Method), maps.Clone(m.Headers), 0
	if err := m.validate(); err != nil {
		return err
	}
	if m.Status == 0 && !m.Abort && (m.Delay == 0 || m.Body != "" || len(m.Headers) > 0) {
		m.Status = http.StatusOK
	}
	return t.changeMocks(ctx, func(mocks []*Mock) []*Mock {
		return append(slices.DeleteFunc(mocks, func(old *Mock) bool { return old.URL == m.URL && old.Method == m.Method }), &m)
	})
}

// RemoveMocks removes the mocks that were added with this URL, or all if it is "", and counts them.
func (t *Tab) RemoveMocks(ctx context.Context, pattern string) (removed int, err error) {
	err = t.changeMocks(ctx, func(mocks []*Mock) []*Mock {
		kept := slices.DeleteFunc(mocks, func(m *Mock) bool { return pattern == "" || m.URL == pattern })
		removed = len(mocks) - len(kept)
		return kept
	})
	return removed, err
}

// Mocks lists the tab's mocks, oldest first.
func (t *Tab) Mocks() (mocks []Mock) {
	t.owner.locked(func() {
		for _, m := range t.mocks {
			mocks = append(mocks, *m)
		}
	})
	return mocks
}

func (t *Tab) changeMocks(ctx context.Context, change func([]*Mock) []*Mock) error {
	t.configuring.Lock()
	defer t.configuring.Unlock()
	before := guarded(t.owner, &t.mocks)
	after := change(slices.Clone(before))
	if len(after) > limit.Mocks {
		return failure(ErrInvalid, "Tab %s already has %d mocks, which is the limit. Clear some first", t.name, limit.Mocks)
	}
	if active := len(after) > 0; active || len(before) > 0 { // each time, since a call that failed may have been carried out
		caching := "default"
		if active {
			caching = "bypass" // a request that the cache answers is never held
		}
		if err := bidi.SetCacheBehavior.Set(ctx, t, t.scope(), caching); err != nil {
			return err
		}
	}
	t.owner.locked(func() { t.mocks = after })
	return nil
}

func (m *Mock) validate() error {
	switch {
	case m.URL == "" || len(m.URL) > maxPatternBytes:
		return failure(ErrInvalid, "A mock needs a URL, or a part of one such as /api/orders, of up to %d bytes", maxPatternBytes)
	case m.Status != 0 && (m.Status < 200 || m.Status > 599):
		return failure(ErrInvalid, "A mock's status must be from 200 to 599, not %d", m.Status)
	case m.Delay < 0 || m.Delay > limit.MockDelay:
		return failure(ErrInvalid, "A mock's delay must be from 0 to %d ms", limit.MockDelay.Milliseconds())
	case m.Abort && (m.Status != 0 || m.Body != "" || len(m.Headers) > 0):
		return failure(ErrInvalid, "An aborted request has no status, body or headers. Give either those or abort")
	}
	return validateMessage(m.Method, m.Headers, m.Body)
}

func (m *Mock) matches(method, address string) bool {
	for part := range strings.SplitSeq(m.URL, "*") {
		var found bool
		if _, address, found = strings.Cut(address, part); !found {
			return false
		}
	}
	return m.Method == "" || m.Method == method
}

// preflightMethod is the method that a CORS preflight asks leave for, or "" for any other request.
func preflightMethod(request bidi.RequestData) string {
	if request.Method != http.MethodOptions {
		return ""
	}
	return request.Headers.Get("Access-Control-Request-Method")
}

// mockFor finds the mock for a request, and counts the hit.
func (t *Tab) mockFor(request bidi.RequestData) *Mock {
	if !strings.HasPrefix(request.URL, "http") {
		return nil
	}
	asked := preflightMethod(request)
	for _, m := range slices.Backward(guarded(t.owner, &t.mocks)) {
		if m.matches(cmp.Or(asked, request.Method), request.URL) {
			if asked == "" {
				t.owner.locked(func() { m.Hits++ })
			}
			return m
		}
	}
	return nil
}

// play waits out a mock's delay, and settles the request.
func (t *Tab) play(m *Mock, request bidi.RequestData) error {
	isPreflight := preflightMethod(request) != ""
	if !isPreflight && pause(t.life, m.Delay) != nil {
		return t.owner.release(bidi.FailRequest, request)
	}
	if m.Status == 0 && !m.Abort {
		return t.owner.release(bidi.ContinueRequest, request)
	}
	status, header, body := m.Status, m.header(request), m.Body
	if isPreflight {
		status, header, body = http.StatusNoContent, preflightHeader(request), ""
	}
	if refusal := t.owner.checkAnswer(request.URL, header.Get("Location")); refusal != nil {
		notice := Notice{Kind: PageRefused, Detail: refusal.Error()}
		t.owner.locked(func() { t.notify(notice) })
		return t.owner.release(bidi.FailRequest, request)
	}
	if m.Abort && !isPreflight {
		return t.owner.release(bidi.FailRequest, request)
	}
	return t.owner.provide(request, status, header, body)
}

func (b *Browser) provide(request bidi.RequestData, status int, header http.Header, body string) error {
	headers := bidi.Headers{}
	for name := range header {
		headers = append(headers, bidi.Header{Name: name, Value: bidi.Bytes([]byte(header.Get(name)))})
	}
	return bidi.ProvideResponse.Do(b.life, b, bidi.ProvideResponseParams{Request: request.ID, StatusCode: status, ReasonPhrase: http.StatusText(status), Headers: headers, Body: bidi.Bytes([]byte(body))})
}

// checkAnswer asks the policy about a mocked request, and about where its answer redirects to.
func (b *Browser) checkAnswer(address, location string) error {
	if err := b.checkURL(b.life, address); err != nil || location == "" {
		return err
	}
	target, err := web.Address(address).Parse(location)
	if err != nil {
		return err
	}
	return b.checkURL(b.life, target.String())
}

func (m *Mock) header(request bidi.RequestData) http.Header {
	header := corsConsent(request)
	header.Set("Content-Type", m.contentType(request.Destination))
	header.Set("Cache-Control", "no-store")
	if request.Headers.Get("Origin") != "" && len(m.Headers) > 0 {
		header.Set("Access-Control-Expose-Headers", strings.Join(slices.Sorted(maps.Keys(m.Headers)), ", "))
	}
	for name, value := range m.Headers {
		header.Set(name, value)
	}
	return header
}

func (m *Mock) contentType(destination string) string {
	switch destination {
	case "script", "worker":
		return "text/javascript; charset=utf-8"
	case "style":
		return "text/css; charset=utf-8"
	}
	return typeOfBody(m.Body)
}

func corsConsent(request bidi.RequestData) http.Header {
	header := http.Header{}
	if origin := request.Headers.Get("Origin"); origin != "" {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Credentials", "true")
	}
	return header
}

func preflightHeader(request bidi.RequestData) http.Header {
	header := corsConsent(request)
	header.Set("Access-Control-Allow-Methods", preflightMethod(request))
	header.Set("Access-Control-Allow-Headers", request.Headers.Get("Access-Control-Request-Headers"))
	header.Set("Access-Control-Max-Age", "0") // or the consent would outlive the mock
	return header
}
