package webdriver

import (
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// parseAddress reads one of Firefox's URLs up to the end of its path, after which it may have a stray %.
func parseAddress(address string) *url.URL {
	parsed, err := url.Parse(address[:strings.IndexAny(address+"?", "?#")])
	if err != nil {
		return new(url.URL)
	}
	return parsed
}

func (f *Frame) address() *url.URL { return parseAddress(f.URL()) }

// hostOf spells a URL's host as Firefox does.
func hostOf(u *url.URL) string {
	host, _ := idna.ToASCII(strings.ToLower(u.Hostname()))
	return host
}

// originOf spells the origin of an http or https URL as Firefox does. It is "" for any other.
func originOf(u *url.URL) string {
	usualPort, isWeb := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	host := hostOf(u)
	if !isWeb || host == "" {
		return ""
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := u.Port(); port != "" && port != usualPort {
		host += ":" + port
	}
	return u.Scheme + "://" + host
}

// siteOf gives the widest domain that a URL's host may share cookies with.
func siteOf(u *url.URL) string {
	host := hostOf(u)
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if _, notIP := netip.ParseAddr(host); err != nil || notIP == nil {
		return host
	}
	return site
}

// isTrustworthy reports whether Firefox lets a URL have Secure cookies.
func isTrustworthy(u *url.URL) bool {
	ip, _ := netip.ParseAddr(hostOf(u))
	return u.Scheme == "https" || ip.IsLoopback() || strings.HasSuffix("."+hostOf(u), ".localhost")
}
