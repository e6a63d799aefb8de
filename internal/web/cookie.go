package web

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// maxCookieBytes bounds a cookie's name and value together.
const maxCookieBytes = 4096

// Cookie has the members of webdriver.Cookie, to which it converts.
type Cookie struct {
	Name, Value, Domain, Path string
	Secure, HTTPOnly          bool
	SameSite                  string
	Expiry                    int64
}

// HasExpired is also true of a Set-Cookie header that deletes a cookie.
func (c Cookie) HasExpired(now time.Time) bool { return c.Expiry > 0 && c.Expiry <= now.Unix() }

// ParseSetCookie reads a Set-Cookie header, and says why a browser would reject it from that URL, if it would.
func ParseSetCookie(from *url.URL, line string, now time.Time) (c Cookie, rejected string) {
	// net/http refuses values that browsers take, such as JSON, so it gets only the attributes.
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, hasValue := strings.Cut(pair, "=")
	parsed, err := http.ParseSetCookie("name=;" + attributes)
	if err != nil || !hasValue {
		return c, "it is malformed"
	}
	c = Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: Host(from), Path: parsed.Path, Secure: parsed.Secure, HTTPOnly: parsed.HttpOnly,
		SameSite: map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None"}[parsed.SameSite],
	}
	if path := from.EscapedPath(); !strings.HasPrefix(c.Path, "/") {
		c.Path = cmp.Or(path[:max(strings.LastIndex(path, "/"), 0)], "/")
	}
	if parsed.MaxAge != 0 {
		c.Expiry = now.Unix() + int64(min(parsed.MaxAge, 1<<31-1))
	} else if !parsed.Expires.IsZero() {
		c.Expiry = max(parsed.Expires.Unix(), 1)
	}
	if domain := "." + strings.ToLower(strings.TrimPrefix(parsed.Domain, ".")); domain != "." {
		if !strings.HasSuffix("."+c.Domain, domain) || !strings.HasSuffix(domain, "."+Site(from)) {
			return c, "Domain=" + parsed.Domain + " is invalid for " + c.Domain
		}
		if _, notIP := netip.ParseAddr(c.Domain); notIP != nil && strings.Contains(c.Domain, ".") {
			c.Domain = domain
		}
	}
	switch lower := strings.ToLower(c.Name); {
	case c.Secure && !isTrustworthy(from):
		return c, "it is Secure, but came over plain HTTP"
	case c.SameSite == "None" && !c.Secure:
		return c, "SameSite=None needs Secure"
	case parsed.Partitioned && !c.Secure:
		return c, "Partitioned needs Secure"
	case strings.HasPrefix(lower, "__secure-") && !c.Secure:
		return c, "its __Secure- prefix needs Secure"
	case strings.HasPrefix(lower, "__host-") && (!c.Secure || parsed.Domain != "" || parsed.Path != "/"):
		return c, "its __Host- prefix needs Secure, Path=/ and no Domain"
	case len(c.Name)+len(c.Value) > maxCookieBytes:
		return c, "it is over 4096 bytes"
	}
	return c, ""
}

// Matches reports whether a URL is in the cookie's domain and path.
func (c Cookie) Matches(target *url.URL) bool {
	c.Secure = false
	return c.WhyNotFor(target) == ""
}

// WhyNotFor says what keeps a cookie from a URL, whoever asks for it. It is "" if nothing does.
func (c Cookie) WhyNotFor(target *url.URL) string {
	host := Host(target)
	switch {
	case host != c.Domain && (!strings.HasPrefix(c.Domain, ".") || !strings.HasSuffix("."+host, c.Domain)):
		return "it is for " + c.Domain
	case !strings.HasPrefix(target.EscapedPath()+"/", strings.TrimSuffix(c.Path, "/")+"/"):
		return "its Path is " + c.Path
	case c.Secure && !isTrustworthy(target):
		return "it is Secure, and the request is plain HTTP"
	}
	return ""
}
