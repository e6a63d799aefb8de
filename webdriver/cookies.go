package webdriver

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver/bidi"
)

// Cookie is an HTTP cookie.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain starts with a dot if the cookie is also for subdomains.
	Domain   string `json:"domain"`
	Path     string `json:"path"`
	Secure   bool   `json:"secure"`
	HTTPOnly bool   `json:"httpOnly"`
	// SameSite is "Strict", "Lax" or "None", or "" to leave it to Firefox.
	SameSite string `json:"sameSite"`
	// Expiry is in seconds since the epoch, or 0 for a session cookie.
	Expiry int64 `json:"expiry,omitempty"`
}

func (t *Tab) cookieJar() bidi.Partition {
	return bidi.Partition{Type: "storageKey", UserContext: t.userContext}
}

// partitionUnder has a page's own cookies, and those that other sites keep while it frames them.
func (t *Tab) partitionUnder(page *url.URL) bidi.Partition {
	partition := t.cookieJar()
	partition.SourceOrigin = web.Origin(page)
	return partition
}

// AllCookies returns the cookies of every site in the tab's session.
func (t *Tab) AllCookies(ctx context.Context) ([]Cookie, error) {
	return t.cookiesIn(ctx, t.cookieJar())
}

// firstPartyCookies leaves out what a site stored while it was framed by another.
func (t *Tab) firstPartyCookies(ctx context.Context, page *url.URL) ([]Cookie, error) {
	cookies, err := t.cookiesIn(ctx, t.partitionUnder(page))
	site := "." + web.Site(page)
	return slices.DeleteFunc(cookies, func(c Cookie) bool { return !strings.HasSuffix("."+c.Domain, site) }), err
}

func (t *Tab) cookiesIn(ctx context.Context, partition bidi.Partition) ([]Cookie, error) {
	jar, err := bidi.GetCookies.Call(ctx, t.owner, bidi.CookiesParams{Partition: partition})
	if err != nil {
		return nil, err
	}
	cookies := make([]Cookie, len(jar.Cookies))
	for i, c := range jar.Cookies {
		cookies[i] = Cookie{
			Name: nameFromFirefox(c.Name), Value: c.Value.String(), Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
			SameSite: cmp.Or(map[string]string{"strict": "Strict", "lax": "Lax"}[c.SameSite], "None"), Expiry: c.Expiry,
		}
	}
	return cookies, nil
}

func (c Cookie) filter() bidi.CookieFilter {
	return bidi.CookieFilter{Name: nameForFirefox(c.Name), Domain: c.Domain, Path: c.Path}
}

// Cookies returns the cookies of the frame's page, HttpOnly ones included.
func (f *Frame) Cookies(ctx context.Context) ([]Cookie, error) {
	cookies, err := f.tab.cookiesIn(ctx, f.tab.partitionUnder(f.tab.address()))
	page := f.address()
	return slices.DeleteFunc(cookies, func(c Cookie) bool { return !web.Cookie(c).Matches(page) }), err
}

// SetCookie stores a cookie in the tab's session. Domain defaults to the page's host, and Path to "/".
func (f *Frame) SetCookie(ctx context.Context, c Cookie) error {
	partition, top := f.tab.cookieJar(), f.tab.address()
	isPartitioned := c.Domain == "" && web.Site(f.address()) != web.Site(top)
	if isPartitioned {
		partition = f.tab.partitionUnder(top)
	}
	c.Domain, c.Path = cmp.Or(c.Domain, f.address().Hostname()), cmp.Or(c.Path, "/")
	if c.Domain == "" {
		return failure(ErrInvalid, "No site is open to set the cookie for. Open its page first, or give a domain")
	}
	if strings.ContainsAny(c.Domain, "/* ") || strings.Count(c.Domain, ":") == 1 || c.Path[0] != '/' {
		return failure(ErrInvalid, "A cookie's domain is a host with no scheme or port (.example.com includes subdomains), and its path starts with /")
	}
	if strings.ContainsAny(c.Name, "=;\r\n\x00") || strings.ContainsAny(c.Value+c.Domain+c.Path+c.SameSite, ";\r\n\x00") {
		return failure(ErrInvalid, "A cookie cannot hold a semicolon or a line break, nor its name an equals sign. Percent-encode it")
	}
	if c.needsHeader() && isPartitioned {
		return failure(ErrInvalid, "In a frame of another site, Firefox can set only a value in ASCII. Percent-encode it, or set document.cookie in a script")
	}
	if c.needsHeader() {
		return f.tab.setCookieByHeader(ctx, c)
	}
	cookie := bidi.Cookie{CookieFilter: c.filter(), Value: bidi.Text(c.Value), Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.sameSiteToSet(), Expiry: max(c.Expiry, 0)}
	err := bidi.SetCookie.Do(ctx, f.browser(), bidi.CookiesParams{Cookie: cookie, Partition: partition})
	if refused, ok := errors.AsType[*bidi.Error](err); ok {
		return refusedCookie().showing(refused.Message)
	}
	return err
}

// sameSiteToSet leaves out None without Secure, which Firefox refuses, though that is how it reports a cookie that set neither.
func (c Cookie) sameSiteToSet() string {
	if sameSite := strings.ToLower(c.SameSite); sameSite != "none" || c.Secure {
		return sameSite
	}
	return ""
}

func refusedCookie() *Error {
	return failure(ErrInvalid, "Firefox refused the cookie. Check its domain, its size and whether it must be secure")
}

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
