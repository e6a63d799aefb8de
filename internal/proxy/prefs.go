package proxy

import (
	"errors"
	"maps"
	"net/url"
	"strings"
)

// Prefs returns the Firefox prefs that send every connection through the proxy.
func (p *Proxy) Prefs() map[string]any {
	prefs := socksPrefs("127.0.0.1", p.port())
	maps.Copy(prefs, map[string]any{
		"network.proxy.allow_hijacking_localhost": true,
		// Without this, localhost stops being a secure context.
		"network.proxy.testing_localhost_is_secure_when_hijacked": true,
		"network.proxy.allow_bypass":                              false,

		// UDP does not pass through the proxy.
		"media.peerconnection.enabled": false,
		"network.webtransport.enabled": false,
		"network.http.http3.enable":    false,

		// A name that is merely looked up can carry data out.
		"network.dns.disablePrefetch":          true,
		"network.dns.disablePrefetchFromHTTPS": true,
		"network.dns.native_https_query":       false,
		"network.trr.mode":                     5, // DNS over HTTPS off

		"network.preconnect":                      false,
		"network.early-hints.preconnect.enabled":  false,
		"network.http.speculative-parallel-limit": 0,
		"network.prefetch-next":                   false,
	})
	return prefs
}

// UpstreamPrefs returns the Firefox prefs for using --proxy directly, where no
// Proxy is Needed. Loopback is reached without it, as in any browser.
func UpstreamPrefs(upstream *url.URL) (map[string]any, error) {
	port, err := upstreamPort(upstream)
	switch {
	case err != nil:
		return nil, err
	case !fitsPrefs(upstream):
		return nil, errors.New("--proxy: Firefox's prefs cannot hold an https proxy or a proxy's password")
	case isSOCKS(upstream):
		return socksPrefs(upstream.Hostname(), port), nil
	}
	prefs := manualPrefs()
	for _, scheme := range []string{"http", "ssl"} {
		prefs["network.proxy."+scheme] = upstream.Hostname()
		prefs["network.proxy."+scheme+"_port"] = port
	}
	return prefs, nil
}

func fitsPrefs(upstream *url.URL) bool { return upstream.User == nil && upstream.Scheme != "https" }

func isSOCKS(upstream *url.URL) bool { return strings.HasPrefix(upstream.Scheme, "socks") }

// manualPrefs also clear whatever proxy settings a copied profile brings along.
func manualPrefs() map[string]any {
	return map[string]any{
		"network.proxy.type":            1,
		"network.proxy.http":            "",
		"network.proxy.ssl":             "",
		"network.proxy.socks":           "",
		"network.proxy.no_proxies_on":   "",
		"network.proxy.failover_direct": false,
	}
}

func socksPrefs(host string, port int) map[string]any {
	prefs := manualPrefs()
	maps.Copy(prefs, map[string]any{
		"network.proxy.socks":             host,
		"network.proxy.socks_port":        port,
		"network.proxy.socks_version":     5,
		"network.proxy.socks5_remote_dns": true,
	})
	return prefs
}
