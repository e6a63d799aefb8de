package webdriver

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver/bidi"
)

// cookieHeader lists the cookies for a URL, those of longer paths first.
func cookieHeader(cookies []Cookie, target *url.URL) string {
	slices.SortStableFunc(cookies, func(a, b Cookie) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	var pairs []string
	for _, c := range cookies {
		if web.Cookie(c).WhyNotFor(target) == "" && !c.hasExpired() {
			pairs = append(pairs, strings.TrimPrefix(c.Name+"="+c.Value, "="))
		}
	}
	return strings.Join(pairs, "; ")
}

// receiveCookie obeys a Set-Cookie header. Like a browser, it ignores an invalid one.
func (t *Tab) receiveCookie(ctx context.Context, from *url.URL, line string) error {
	set, rejected := web.ParseSetCookie(from, line, time.Now())
	c := Cookie(set)
	if rejected != "" {
		return nil
	}
	if c.hasExpired() {
		return bidi.DeleteCookies.Do(ctx, t.owner, bidi.CookiesParams{Filter: c.filter(), Partition: t.cookieJar()})
	}
	if err := t.SetCookie(ctx, c); !errors.Is(err, ErrInvalid) {
		return err
	}
	return nil
}
