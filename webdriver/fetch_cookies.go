package webdriver

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// cookieHeader lists the cookies for a URL, those of longer paths first.
func cookieHeader(cookies []Cookie, target *url.URL) string {
	page := &url.URL{Host: parseAddress(originOf(target)).Host, Path: target.Path, RawPath: target.RawPath}
	slices.SortStableFunc(cookies, func(a, b Cookie) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	var pairs []string
	for _, c := range cookies {
		if c.appliesTo(page) && !c.hasExpired() && (!c.Secure || isTrustworthy(target)) {
			pairs = append(pairs, strings.TrimPrefix(c.Name+"="+c.Value, "="))
		}
	}
	return strings.Join(pairs, "; ")
}

// parseSetCookie reads a Set-Cookie header. It is not ok if a browser would ignore it from that URL.
func parseSetCookie(from *url.URL, line string, now time.Time) (c Cookie, ok bool) {
	// net/http refuses values that browsers take, such as JSON, so it gets only the attributes.
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, hasValue := strings.Cut(pair, "=")
	parsed, err := http.ParseSetCookie("name=;" + attributes)
	if err != nil || !hasValue || (parsed.Secure && !isTrustworthy(from)) {
		return c, false
	}
	c = Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: hostOf(from), Path: parsed.Path, Secure: parsed.Secure, HTTPOnly: parsed.HttpOnly,
		SameSite: map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None"}[parsed.SameSite],
	}
	if domain := "." + strings.ToLower(strings.TrimPrefix(parsed.Domain, ".")); domain != "." {
		if !strings.HasSuffix("."+c.Domain, domain) || !strings.HasSuffix(domain, "."+siteOf(from)) {
			return c, false
		}
		if _, notIP := netip.ParseAddr(c.Domain); notIP != nil && strings.Contains(c.Domain, ".") {
			c.Domain = domain
		}
	}
	if path := from.EscapedPath(); !strings.HasPrefix(c.Path, "/") {
		c.Path = cmp.Or(path[:max(strings.LastIndex(path, "/"), 0)], "/")
	}
	if parsed.MaxAge != 0 {
		c.Expiry = now.Unix() + int64(min(parsed.MaxAge, 1<<31-1))
	} else if !parsed.Expires.IsZero() {
		c.Expiry = max(parsed.Expires.Unix(), 1)
	}
	return c, true
}

// receiveCookie obeys a Set-Cookie header. Like a browser, it ignores an invalid one.
func (t *Tab) receiveCookie(ctx context.Context, from *url.URL, line string) error {
	now := time.Now()
	c, ok := parseSetCookie(from, line, now)
	if !ok {
		return nil
	}
	if c.Expiry != 0 && c.Expiry <= now.Unix() {
		return bidi.DeleteCookies.Do(ctx, t.owner, bidi.CookiesParams{Filter: c.filter(), Partition: t.cookieJar()})
	}
	if err := t.SetCookie(ctx, c); !errors.Is(err, ErrInvalid) {
		return err
	}
	return nil
}
