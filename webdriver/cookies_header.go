package webdriver

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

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

// needsHeader reports whether storage.setCookie would spoil the cookie: it encodes a value as UTF-8 twice.
func (c Cookie) needsHeader() bool {
	return strings.ContainsFunc(c.Value, func(r rune) bool { return r >= utf8.RuneSelf }) && !c.hasExpired()
}

func (c Cookie) hasExpired() bool { return web.Cookie(c).HasExpired(time.Now()) }

// header is the Set-Cookie line for c. net/http would drop all but ASCII from the value.
func (c Cookie) header() string {
	line := c.Name + "=" + c.Value + "; Path=" + c.Path
	if strings.HasPrefix(c.Domain, ".") {
		line += "; Domain=" + c.Domain
	}
	if c.Expiry > 0 {
		line += "; Expires=" + time.Unix(c.Expiry, 0).UTC().Format(http.TimeFormat)
	}
	if sameSite := c.sameSiteToSet(); sameSite != "" {
		line += "; SameSite=" + sameSite
	}
	if c.Secure {
		line += "; Secure"
	}
	if c.HTTPOnly {
		line += "; HttpOnly"
	}
	return line
}

// setCookieByHeader has Firefox receive the cookie as if from its site, which gets no request.
func (t *Tab) setCookieByHeader(ctx context.Context, c Cookie) error {
	site := sitePage(strings.TrimPrefix(c.Domain, "."))
	hidden := storageTab{home: t, setCookie: c.header()}
	defer hidden.close()
	if _, err := hidden.open(ctx, web.Origin(site)); errors.Is(err, ErrNavigation) {
		return refusedCookie()
	} else if err != nil {
		return err
	}
	stored, err := t.firstPartyCookies(ctx, site)
	isSet := func(s Cookie) bool {
		return s.Name == strings.TrimSpace(c.Name) && s.Path == c.Path && (s.Value == strings.TrimSpace(c.Value) || !utf8.ValidString(c.Value))
	}
	if err == nil && !slices.ContainsFunc(stored, isSet) {
		return refusedCookie()
	}
	return err
}
