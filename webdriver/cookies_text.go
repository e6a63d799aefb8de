package webdriver

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mcp-server-webdriver/internal/web"

	"golang.org/x/text/encoding/charmap"
)

// Firefox gives and takes a cookie's name with one character for each byte.
func nameForFirefox(name string) string {
	characters, _ := charmap.ISO8859_1.NewDecoder().String(name) // every byte is a character
	return characters
}

// nameFromFirefox undoes nameForFirefox, and leaves any other name as it is.
func nameFromFirefox(characters string) string {
	if name, err := charmap.ISO8859_1.NewEncoder().String(characters); err == nil && utf8.ValidString(name) {
		return name
	}
	return characters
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
