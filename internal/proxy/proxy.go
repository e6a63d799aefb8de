// Package proxy is the filter through which Firefox makes every connection when
// the operator has limited the network scope. BiDi's interception would not do:
// it misses shared and service workers.
//
// It speaks SOCKS5, which carries HTTP, TLS and WebSockets unchanged, makes a
// refusal a failed request instead of a made-up page, and stops Firefox from
// asking DNS itself.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"sync"
	"time"

	"mcp-server-webdriver/internal/policy"
)

const (
	handshakeTimeout = 30 * time.Second
	// drainTimeout is how long a server may still answer once nothing more can
	// be sent to it, as when it rejects an upload half-way.
	drainTimeout = time.Second
	acceptPause  = 50 * time.Millisecond
)

// Proxy is a running filter. Once it is closed, a Firefox that has its Prefs
// reaches nothing.
type Proxy struct {
	listener net.Listener
	dial     DialFunc
	failures failureLog

	stop    context.CancelFunc
	workers sync.WaitGroup
	release func()
}

// Needed reports whether Firefox must be given a Proxy: to enforce the policy,
// or because prefs cannot describe the upstream proxy, which may be nil.
func Needed(p *policy.Policy, upstream *url.URL) bool {
	return p.Scoped() || upstream != nil && !fitsPrefs(upstream)
}

// Start listens on a free loopback port, which the policy then protects.
// Connections go on through upstream, unless that is nil.
func Start(p *policy.Policy, upstream *url.URL) (*Proxy, error) {
	dial, err := Dialer(p, upstream)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot start the filtering proxy: %w", err)
	}
	life, stop := context.WithCancel(context.Background())
	proxy := &Proxy{listener: listener, dial: dial, stop: stop}
	proxy.release = p.ProtectPorts(proxy.port())
	proxy.workers.Go(func() { proxy.accept(life) })
	return proxy, nil
}

// Failure returns why the last connection to the URL's host and port failed: a
// *policy.Refusal or a dial error. It is nil if that connection was made, and
// on a nil *Proxy.
func (p *Proxy) Failure(rawURL string) error {
	if p == nil {
		return nil
	}
	return p.failures.last(rawURL)
}

// Close ends every connection and waits for that. It may be called again.
func (p *Proxy) Close() error {
	p.stop()
	err := p.listener.Close()
	p.workers.Wait()
	p.release()
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

func (p *Proxy) port() int { return p.listener.Addr().(*net.TCPAddr).Port }

func (p *Proxy) accept(life context.Context) {
	for life.Err() == nil {
		client, err := p.listener.Accept()
		if err == nil {
			p.workers.Go(func() { p.serve(life, client) })
			continue
		}
		select { // out of file descriptors, which passes
		case <-life.Done():
		case <-time.After(acceptPause):
		}
	}
}

func (p *Proxy) serve(life context.Context, client net.Conn) {
	defer closeWith(life, client)()
	_ = client.SetDeadline(time.Now().Add(handshakeTimeout))
	address, err := readSOCKSRequest(client)
	if err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})

	server, err := p.dial(life, "tcp", address)
	// Recorded before Firefox hears of it, so that whoever sees the request
	// fail finds the reason.
	p.failures.record(address, err)
	if err != nil {
		_ = writeSOCKSReply(client, replyFor(err))
		return
	}
	defer closeWith(life, server)()
	if writeSOCKSReply(client, replySucceeded) != nil {
		return
	}
	p.workers.Go(func() {
		_, _ = io.Copy(server, client)
		if half, ok := server.(interface{ CloseWrite() error }); ok {
			_ = half.CloseWrite()
		}
		_ = server.SetReadDeadline(time.Now().Add(drainTimeout))
	})
	_, _ = io.Copy(client, server)
}

// closeWith closes conn when ctx ends or the returned function is called.
func closeWith(ctx context.Context, conn net.Conn) func() {
	cancel := context.AfterFunc(ctx, func() { conn.Close() })
	return func() {
		cancel()
		conn.Close()
	}
}

const maxFailures = 1024

// failureLog holds the last error for each "host:port". When one generation is
// full it becomes the older one, which bounds the log and keeps what is recent.
type failureLog struct {
	mu           sync.Mutex
	newer, older map[string]error
}

func (l *failureLog) record(address string, err error) {
	address, ok := policy.Address("http://" + address)
	if !ok {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.older, address)
	if err == nil {
		delete(l.newer, address)
		return
	}
	if l.newer == nil || len(l.newer) >= maxFailures {
		l.newer, l.older = map[string]error{}, l.newer
	}
	l.newer[address] = err
}

func (l *failureLog) last(rawURL string) error {
	address, ok := policy.Address(rawURL)
	if !ok {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.newer[address]; err != nil {
		return err
	}
	return l.older[address]
}
