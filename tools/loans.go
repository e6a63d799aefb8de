package tools

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"mcp-server-webdriver/internal/policy"
	"mcp-server-webdriver/webdriver"
)

const redirectRule = "a redirect would take a masked secret to another origin. The first request was sent"

// loans are the secrets that calls under way have put into URLs.
type loans struct {
	mu   sync.Mutex
	open []loan
}

type loan struct {
	call           *call
	origin, secret string
}

func (l *loans) lend(c *call, origin string, secrets []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, secret := range secrets {
		l.open = append(l.open, loan{c, origin, secret})
	}
}

func (l *loans) end(c *call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open = slices.DeleteFunc(l.open, func(one loan) bool { return one.call == c })
}

func (l *loans) strayTo(address string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.open, func(one loan) bool {
		return webdriver.OriginOf(address) != one.origin && strings.Contains(unescaped(address), unescaped(one.secret))
	})
}

// unescaped takes off every layer of percent-encoding that it can.
func unescaped(text string) string {
	for {
		decoded, err := url.QueryUnescape(text)
		if err != nil || decoded == text {
			return strings.ReplaceAll(text, "+", " ")
		}
		text = decoded
	}
}

// loanPolicy adds to a policy that no redirect takes a lent secret elsewhere.
type loanPolicy struct {
	*policy.Policy
	loans *loans
}

func (p loanPolicy) CheckURL(ctx context.Context, address string) error {
	if p.loans.strayTo(address) {
		return &policy.Refusal{Subject: webdriver.OriginOf(address), Rule: redirectRule}
	}
	return p.Policy.CheckURL(ctx, address)
}

// bodyGuard keeps a request's body within one origin, if that is not "".
type bodyGuard struct {
	next   http.RoundTripper
	origin string
}

func (g bodyGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if to := webdriver.OriginOf(request.URL.String()); g.origin != "" && to != g.origin && request.ContentLength != 0 {
		_ = request.Body.Close()
		return nil, &policy.Refusal{Subject: to, Rule: redirectRule}
	}
	return g.next.RoundTrip(request)
}
