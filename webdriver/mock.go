package webdriver

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"mcp-server-webdriver/webdriver/bidi"
)

// The limits of mocks and of [Frame.Fetch].
const (
	MaxMocks        = 100 // in one tab
	MaxMockDelay    = time.Minute
	MaxBodyBytes    = 4 << 20 // of a body that is sent
	MaxHeaderBytes  = 32 << 10
	maxPatternBytes = 2048
)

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
	if len(after) > MaxMocks {
		return failure(ErrInvalid, "Tab %s already has %d mocks, which is the limit. Clear some first", t.name, MaxMocks)
	}
	if active := len(after) > 0; active != (len(before) > 0) {
		caching := bidi.Params{"contexts": []string{t.id}, "cacheBehavior": "default"}
		if active {
			caching["cacheBehavior"] = "bypass" // a request that the cache answers is never held
		}
		if err := t.Command(ctx, "network.setCacheBehavior", caching, nil); err != nil {
			return err
		}
		if err := t.holdRequests(ctx, active || t.emulating.current.Geolocation != ""); err != nil {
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
	case m.Delay < 0 || m.Delay > MaxMockDelay:
		return failure(ErrInvalid, "A mock's delay must be from 0 to %d ms", MaxMockDelay.Milliseconds())
	case m.Abort && (m.Status != 0 || m.Body != "" || len(m.Headers) > 0):
		return failure(ErrInvalid, "An aborted request has no status, body or headers. Give either those or abort")
	}
	return validateMessage(m.Method, m.Headers, m.Body)
}

// validateMessage refuses what would not stay one method, one header or one body on the wire.
func validateMessage(method string, headers map[string]string, body string) error {
	if len(body) > MaxBodyBytes {
		return failure(ErrInvalid, "The body is %d bytes long; the limit is %d", len(body), MaxBodyBytes)
	}
	if method != "" && (len(method) > 32 || !httpguts.ValidHeaderFieldName(method)) {
		return failure(ErrInvalid, "%.40q is not an HTTP method. Give one such as GET or POST", method)
	}
	size := 0
	for name, value := range headers {
		size += len(name) + len(value)
		switch {
		case size > MaxHeaderBytes:
			return failure(ErrInvalid, "The headers are longer than the limit of %d bytes", MaxHeaderBytes)
		case !httpguts.ValidHeaderFieldName(name):
			return failure(ErrInvalid, "%.80q is not a header name. Use letters, digits and hyphens", name)
		case !httpguts.ValidHeaderFieldValue(value):
			return failure(ErrInvalid, "The value of header %s has a line break or another control character. Remove it", name)
		case slices.Contains([]string{"content-length", "content-encoding", "transfer-encoding"}, strings.ToLower(name)):
			return failure(ErrInvalid, "Header %s follows from the body. Leave it out", name)
		}
	}
	return nil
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

// play waits out a mock's delay, and gives the command that settles the request.
func (t *Tab) play(m *Mock, request bidi.RequestData) (command string, params bidi.Params) {
	isPreflight := preflightMethod(request) != ""
	if !isPreflight && pause(t.life, m.Delay) != nil {
		return failRequest, bidi.Params{}
	}
	if m.Status == 0 && !m.Abort {
		return continueRequest, bidi.Params{}
	}
	status, header, body := m.Status, m.header(request), m.Body
	if isPreflight {
		status, header, body = http.StatusNoContent, preflightHeader(request), ""
	}
	if refusal := t.owner.checkAnswer(request.URL, header.Get("Location")); refusal != nil {
		t.owner.locked(func() { t.notify(Notice{Kind: PageRefused, Detail: refusal.Error()}) })
		return failRequest, bidi.Params{}
	}
	if m.Abort && !isPreflight {
		return failRequest, bidi.Params{}
	}
	return provide(status, header, body)
}

func provide(status int, header http.Header, body string) (command string, params bidi.Params) {
	headers := bidi.Headers{}
	for name := range header {
		headers = append(headers, bidi.Header{Name: name, Value: rawBytes(header.Get(name))})
	}
	return provideResponse, bidi.Params{"statusCode": status, "reasonPhrase": http.StatusText(status), "headers": headers, "body": rawBytes(body)}
}

// checkAnswer asks the policy about a mocked request, and about where its answer redirects to.
func (b *Browser) checkAnswer(address, location string) error {
	if err := b.checkURL(b.life, address); err != nil || location == "" {
		return err
	}
	target, err := parseAddress(address).Parse(location)
	if err != nil {
		return err
	}
	return b.checkURL(b.life, target.String())
}

// rawBytes keeps UTF-8 whole. Given text, Firefox would keep one byte of each character.
func rawBytes(s string) bidi.BytesValue {
	return bidi.BytesValue{Type: "base64", Value: base64.StdEncoding.EncodeToString([]byte(s))}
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

func typeOfBody(body string) string {
	if json.Valid([]byte(body)) {
		return "application/json"
	}
	return http.DetectContentType([]byte(body))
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

// parseAddress reads one of Firefox's URLs up to the end of its path, after which it may have a stray %.
func parseAddress(address string) *url.URL {
	parsed, err := url.Parse(address[:strings.IndexAny(address+"?", "?#")])
	if err != nil {
		return new(url.URL)
	}
	return parsed
}
