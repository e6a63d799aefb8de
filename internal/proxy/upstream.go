package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	socks "golang.org/x/net/proxy"

	"mcp-server-webdriver/internal/policy"
)

// DialFunc has the form of http.Transport's DialContext.
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// errUpstreamURL does not quote the URL, which may hold a password.
var errUpstreamURL = errors.New("--proxy: write http://host:port, https://host:port or socks5://host:port, with user:password@ before the host if needed")

var upstreamPorts = map[string]int{"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}

// Dialer returns a function that makes the connections that the policy allows,
// through upstream unless that is nil. Loopback is always reached directly.
func Dialer(p *policy.Policy, upstream *url.URL) (DialFunc, error) {
	if upstream == nil {
		return p.DialContext, nil
	}
	port, err := upstreamPort(upstream)
	if err != nil {
		return nil, err
	}
	via := upstreamProxy{upstream, net.JoinHostPort(upstream.Hostname(), strconv.Itoa(port))}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if host, _, _ := net.SplitHostPort(address); isLoopback(host) {
			return p.DialContext(ctx, network, address)
		}
		target, err := p.Delegate(ctx, address)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
		defer cancel()
		// Many HTTP proxies tunnel to port 443 only. A request in their own form
		// has no room for a checked address beside the name, though.
		conn, err := via.dial(ctx, target, target == address && strings.HasSuffix(target, ":80"))
		if err != nil {
			return nil, fmt.Errorf("through --proxy: %w", err)
		}
		return conn, nil
	}, nil
}

func isLoopback(host string) bool {
	return strings.HasSuffix("."+host, ".localhost") || net.ParseIP(host).IsLoopback()
}

func upstreamPort(upstream *url.URL) (int, error) {
	port, known := upstreamPorts[upstream.Scheme]
	if !known || upstream.Hostname() == "" || strings.Trim(upstream.Path, "/") != "" {
		return 0, errUpstreamURL
	}
	if upstream.Port() == "" {
		return port, nil
	}
	given, err := strconv.ParseUint(upstream.Port(), 10, 16)
	if err != nil || given == 0 {
		return 0, errUpstreamURL
	}
	return int(given), nil
}

// upstreamProxy is the operator's --proxy.
type upstreamProxy struct {
	url     *url.URL
	address string
}

func (u upstreamProxy) dial(ctx context.Context, target string, plainHTTP bool) (net.Conn, error) {
	var dialer socks.ContextDialer = &net.Dialer{}
	if isSOCKS(u.url) {
		client, err := socks.FromURL(u.url, socks.Direct)
		if err != nil {
			return nil, err
		}
		return client.(socks.ContextDialer).DialContext(ctx, "tcp", target)
	}
	if u.url.Scheme == "https" {
		dialer = &tls.Dialer{}
	}
	conn, err := dialer.DialContext(ctx, "tcp", u.address)
	if err != nil {
		return nil, err
	}
	if plainHTTP {
		return u.forward(conn, strings.TrimSuffix(target, ":80")), nil
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := u.connect(conn, target); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect opens a tunnel. Nothing follows the proxy's answer until the client
// has spoken, so the reader holds nothing back.
func (u upstreamProxy) connect(conn net.Conn, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	u.authorize(request)
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return err
	}
	if code := response.StatusCode; code/100 != 2 {
		return fmt.Errorf("the proxy answered %d %s", code, http.StatusText(code))
	}
	return nil
}

// forward returns a connection on which requests to host are rewritten as
// requests to the proxy. Responses need no change.
func (u upstreamProxy) forward(conn net.Conn, host string) net.Conn {
	written, requests := io.Pipe()
	go func() { written.CloseWithError(u.rewrite(conn, bufio.NewReader(written), host)) }()
	return forwardedConn{conn, requests}
}

func (u upstreamProxy) rewrite(conn net.Conn, requests *bufio.Reader, host string) error {
	for {
		request, err := http.ReadRequest(requests)
		if err != nil {
			return err
		}
		request.URL.Scheme, request.Host = "http", host
		u.authorize(request)
		if err := request.WriteProxy(conn); err != nil {
			return err
		}
		if request.Header.Get("Upgrade") != "" {
			_, err := io.Copy(conn, requests)
			return err
		}
	}
}

func (u upstreamProxy) authorize(request *http.Request) {
	if user := u.url.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
}

type forwardedConn struct {
	net.Conn
	requests *io.PipeWriter
}

func (c forwardedConn) Write(data []byte) (int, error) { return c.requests.Write(data) }

func (c forwardedConn) Close() error {
	c.requests.Close()
	return c.Conn.Close()
}
