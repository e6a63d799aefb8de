package proxy

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"mcp-server-webdriver/internal/policy"
)

func TestMain(m *testing.M) {
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("tests ask no DNS server")
	}}
	goleak.VerifyTestMain(m)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func start(t testing.TB, upstream string, allowed ...string) *Proxy {
	t.Helper()
	var via *url.URL
	if upstream != "" {
		via = must(url.Parse(upstream))(t)
	}
	p := must(Start(must(policy.New(policy.Config{AllowHosts: allowed}))(t), via))(t)
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func serve(t testing.TB, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func hostOf(server *httptest.Server) string { return server.Listener.Addr().String() }

func urlOf(p *Proxy) *url.URL { return &url.URL{Scheme: "socks5", Host: p.listener.Addr().String()} }

func clientOf(p *Proxy) *http.Client {
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(urlOf(p))}}
}

func bodyOf(response *http.Response, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func isRefusal(err error, rule string) bool {
	refusal, ok := errors.AsType[*policy.Refusal](err)
	return ok && strings.Contains(refusal.Rule, rule)
}

func TestOnlyAllowedHostsAreReached(t *testing.T) {
	allowed := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write(must(io.ReadAll(r.Body))(t)) })
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other server was reached") })
	p := start(t, "", hostOf(allowed))

	if _, err := bodyOf(clientOf(p).Get(other.URL)); err == nil {
		t.Error("a refused request succeeded")
	}
	for _, url := range []string{other.URL + "/any/path", "ws://" + hostOf(other)} {
		if err := p.Failure(url); !isRefusal(err, "--allow-hosts") {
			t.Errorf("Failure(%s) = %v", url, err)
		}
	}
	upload := strings.Repeat("0123456789", 300_000)
	if echo := must(bodyOf(clientOf(p).Post(allowed.URL, "", strings.NewReader(upload))))(t); echo != upload {
		t.Errorf("%d of %d bytes came back", len(echo), len(upload))
	}
	if err := p.Failure(allowed.URL); err != nil {
		t.Errorf("Failure of a request that worked = %v", err)
	}
}

func TestProxyCannotBeReachedThroughItself(t *testing.T) {
	p := start(t, "", "127.0.0.1")
	self := "http://" + urlOf(p).Host
	if _, err := bodyOf(clientOf(p).Get(self)); err == nil || !isRefusal(p.Failure(self), "controls") {
		t.Errorf("got %v, and Failure = %v", err, p.Failure(self))
	}
}

func TestFailureIsTheLatestDialError(t *testing.T) {
	p := start(t, "", "127.0.0.1", "unknown.test")
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	address := hostOf(server)
	server.Listener.Close()
	_, _ = bodyOf(clientOf(p).Get("http://" + address))
	if err := p.Failure("http://" + address); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("a closed port gave %v", err)
	}

	server.Listener = must(net.Listen("tcp", address))(t)
	server.Start()
	defer server.Close()
	must(bodyOf(clientOf(p).Get(server.URL)))(t)
	if err := p.Failure(server.URL); err != nil {
		t.Errorf("the old failure remains: %v", err)
	}

	_, _ = bodyOf(clientOf(p).Get("http://unknown.test"))
	if _, ok := errors.AsType[*net.DNSError](p.Failure("http://Unknown.test/x")); !ok {
		t.Errorf("an unknown name gave %v", p.Failure("http://unknown.test"))
	}
}

func TestFailureLogIsBounded(t *testing.T) {
	var log failureLog
	const count = 5*maxFailures + 1
	for i := range count {
		log.record(fmt.Sprintf("h%d.test:80", i), io.EOF)
	}
	if log.last("http://h0.test") != nil || log.last(fmt.Sprintf("http://h%d.test", count-maxFailures)) == nil {
		t.Error("the log must forget old failures and keep recent ones")
	}
}

func TestMalformedRequestsEndOnlyTheirConnection(t *testing.T) {
	server := serve(t, http.NotFound)
	p := start(t, "", hostOf(server))
	for request, want := range map[string]string{
		"G":                                  "",
		"\x05\x01\x02":                       "\x05\xff",
		"\x05\x01\x00\x05\x01\x00\x03\xffab": "\x05\x00",
		"\x05\x01\x00\x05\x03\x00\x01\x7f\x00\x00\x01\x00\x50": "\x05\x00\x05\x07\x00\x01\x00\x00\x00\x00\x00\x00", // UDP
	} {
		conn := must(net.Dial("tcp", urlOf(p).Host))(t).(*net.TCPConn)
		must(io.WriteString(conn, request))(t)
		_ = conn.CloseWrite()
		if got, _ := io.ReadAll(conn); string(got) != want {
			t.Errorf("%q was answered with %q", request, got)
		}
		conn.Close()
	}
	must(bodyOf(clientOf(p).Get(server.URL)))(t)
}

func TestCloseEndsOpenConnections(t *testing.T) {
	stream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	p := start(t, "", hostOf(stream))
	silent := must(net.Dial("tcp", urlOf(p).Host))(t)
	defer silent.Close()
	response := must(clientOf(p).Get(stream.URL))(t)
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := bodyOf(response, nil); err == nil {
		t.Error("the stream ended as if complete")
	}
}

// serveUpstream is an HTTP proxy that answers every request itself, saying how
// it was asked.
func serveUpstream(t *testing.T, authorization string) *httptest.Server {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != authorization:
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method != http.MethodConnect:
			fmt.Fprint(w, r.Method, " ", r.RequestURI, string(must(io.ReadAll(r.Body))(t)))
		default:
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
			if inner, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
				fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nCONNECT ", r.RequestURI, inner.RequestURI)
			}
		}
	})
}

func TestHTTPUpstream(t *testing.T) {
	upstream := serveUpstream(t, "Basic dXNlcjpwdw==")
	local := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "direct") })
	p := start(t, "http://user:pw@"+hostOf(upstream), "site.test", hostOf(local))
	client := clientOf(p)
	for url, want := range map[string]string{
		"http://site.test/a?b":    "POST http://site.test/a?b!",
		"http://site.test/again":  "POST http://site.test/again!",
		"http://site.test:8080/c": "CONNECT site.test:8080/c",
		local.URL:                 "direct",
	} {
		if got, err := bodyOf(client.Post(url, "", strings.NewReader("!"))); got != want {
			t.Errorf("%s: got %q, %v", url, got, err)
		}
	}
	if _, err := bodyOf(client.Get("http://other.test")); err == nil || !isRefusal(p.Failure("http://other.test"), "--allow-hosts") {
		t.Errorf("a host out of scope gave %v", err)
	}

	anonymous := start(t, upstream.URL)
	_, _ = bodyOf(clientOf(anonymous).Get("https://site.test"))
	if err := anonymous.Failure("https://site.test"); err == nil || !strings.Contains(err.Error(), "--proxy: the proxy answered 407") {
		t.Errorf("a missing password gave %v", err)
	}
}

func TestSOCKSUpstream(t *testing.T) {
	var asked atomic.Value
	last := serve(t, func(_ http.ResponseWriter, r *http.Request) { asked.Store(r.RequestURI) })
	p := start(t, urlOf(start(t, last.URL)).String(), "site.test")
	must(bodyOf(clientOf(p).Get("http://site.test/a")))(t)
	if got := asked.Load(); got != "http://site.test/a" {
		t.Errorf("the end of the chain was asked for %v", got)
	}
}

func TestUpstreamURLs(t *testing.T) {
	open := must(policy.New(policy.Config{}))(t)
	for _, bad := range []string{"localhost:3128", "ftp://proxy.test", "http://", "http://u:hunter2@proxy.test:99999", "http://proxy.test/proxy.pac"} {
		upstream := must(url.Parse(bad))(t)
		_, prefsErr := UpstreamPrefs(upstream)
		if _, err := Start(open, upstream); err != errUpstreamURL || prefsErr != errUpstreamURL {
			t.Errorf("%s: got %v and %v", bad, err, prefsErr)
		}
	}
	for text, want := range map[string]bool{"http://proxy.test": false, "socks5://proxy.test": false, "https://proxy.test": true, "http://u:p@proxy.test": true} {
		upstream := must(url.Parse(text))(t)
		if _, err := UpstreamPrefs(upstream); Needed(open, upstream) != want || (err != nil) != want {
			t.Errorf("%s: Needed = %v, UpstreamPrefs gave %v", text, !want, err)
		}
	}
}

func BenchmarkNewConnection(b *testing.B) {
	server := serve(b, http.NotFound)
	for name, client := range map[string]*http.Client{"direct": server.Client(), "filtered": clientOf(start(b, "", hostOf(server)))} {
		client.Transport.(*http.Transport).DisableKeepAlives = true
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(bodyOf(client.Get(server.URL)))(b)
			}
		})
	}
}
