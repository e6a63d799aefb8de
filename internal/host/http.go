package host

import (
	"crypto/tls"
	"net/http"
	"time"

	"mcp-server-webdriver/internal/policy"
	"mcp-server-webdriver/internal/proxy"
)

func (h *Host) newHTTPClient() (*http.Client, error) {
	dial, err := proxy.Dialer(h.Policy, h.upstream)
	if err != nil {
		return nil, err
	}
	return &http.Client{Transport: policed{rules: h.Policy, Transport: &http.Transport{
		DialContext:       dial,
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: h.Settings.AcceptInsecureCerts},
		ForceAttemptHTTP2: true,
		IdleConnTimeout:   30 * time.Second,
	}}}, nil
}

// policed asks the policy about every request, and so about every hop of a redirect.
type policed struct {
	*http.Transport
	rules *policy.Policy
}

func (p policed) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := p.rules.CheckURL(request.Context(), request.URL.String()); err != nil {
		return nil, err
	}
	return p.Transport.RoundTrip(request)
}
