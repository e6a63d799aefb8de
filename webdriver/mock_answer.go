package webdriver

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver/bidi"
)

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
