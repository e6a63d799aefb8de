package host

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
	borrower       any
	origin, secret string
}

// Lend keeps redirects from taking secrets out of an origin, until the borrower's EndLoans.
func (h *Host) Lend(borrower any, origin string, secrets []string) {
	l := &h.loans
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, secret := range secrets {
		l.open = append(l.open, loan{borrower, origin, secret})
	}
}

// EndLoans undoes Lend.
func (h *Host) EndLoans(borrower any) {
	l := &h.loans
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open = slices.DeleteFunc(l.open, func(one loan) bool { return one.borrower == borrower })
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

// Transport makes the server's own requests, and keeps their bodies within bodyOrigin, if that is not "".
func (h *Host) Transport(bodyOrigin string) http.RoundTripper {
	return bodyGuard{h.HTTP.Transport, bodyOrigin}
}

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
