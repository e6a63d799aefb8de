package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcp-server-webdriver/internal/host"
	"mcp-server-webdriver/internal/toolkit"
)

const (
	// greetingTimeout bounds the wait for the first client, and for any client's hello.
	greetingTimeout = 20 * time.Second
	pollInterval    = 5 * time.Millisecond
)

// A client sends a hello on one line, and gets a welcome on one line. MCP follows.
// Version and Refusal must keep their form, for a client of any other version.
type (
	hello struct {
		Version  string
		Settings host.Settings
		Gates    toolkit.Gates
	}
	welcome struct{ Refusal string }
)

type daemon struct {
	version string
	catalog toolkit.Catalog
	end     context.CancelFunc

	mu      sync.Mutex
	clients int
	host    *host.Host // made with the first client's settings
}

// Serve runs the daemon whose files' paths start with prefix, until its last client has left.
func Serve(ctx context.Context, prefix, version string, catalog toolkit.Catalog) error {
	p := place(prefix)
	lock := flock.New(p.lifeLock())
	waiting, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	// The daemon before may still be closing its browser.
	if _, err := lock.TryLockContext(waiting, pollInterval); err != nil {
		return fmt.Errorf("another daemon holds %s: %w", p.lifeLock(), err)
	}
	defer lock.Close()
	_ = os.Remove(p.socket()) // that of a daemon which was killed
	listener, err := atSocket(p, net.Listen)
	if err != nil {
		return err
	}
	defer os.Remove(p.socket())
	d := &daemon{version: version, catalog: catalog}
	ctx, d.end = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	defer time.AfterFunc(greetingTimeout, func() { d.count(0) }).Stop()

	var clients sync.WaitGroup
	for {
		conn, err := listener.Accept()
		if err != nil {
			break
		}
		clients.Go(func() { d.serve(ctx, conn) })
	}
	d.end()
	clients.Wait()
	if d.host != nil {
		d.host.Close()
	}
	return nil
}

// count ends the daemon if it leaves no client.
func (d *daemon) count(change int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.clients += change; d.clients == 0 {
		d.end()
	}
}

func (d *daemon) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	d.count(+1)
	defer d.count(-1)
	input := bufio.NewReader(conn)
	readLine := func() ([]byte, error) { return input.ReadBytes('\n') }
	_ = conn.SetReadDeadline(time.Now().Add(greetingTimeout))
	line, err := readLine()
	if err != nil {
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	server, err := d.admit(ctx, line)
	if err != nil {
		if ctx.Err() == nil { // otherwise the client tries again, with the next daemon
			_ = json.NewEncoder(conn).Encode(welcome{Refusal: err.Error()})
		}
		return
	}
	if json.NewEncoder(conn).Encode(welcome{}) == nil {
		_ = server.Run(ctx, transport(server.InOrder(readLine), conn)) // however it ends, the client is gone
	}
	if err := server.Close(); err != nil {
		slog.Warn("tidying up after a client", "error", err)
	}
}

func (d *daemon) admit(ctx context.Context, line []byte) (*toolkit.Server, error) {
	var h hello
	err := json.Unmarshal(line, &h)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case h.Version != d.version:
		return nil, fmt.Errorf("it is run by version %s, and this server is version %s. Restart all the servers that use it", d.version, h.Version)
	case err != nil:
		return nil, err
	case d.host == nil:
		if d.host, err = host.New(h.Settings); err != nil {
			return nil, err
		}
	}
	if differing := d.host.Settings.Differences(h.Settings); len(differing) > 0 {
		return nil, fmt.Errorf("it is in use with other settings for %s. The operator can give all its servers the same, or stop the others", strings.Join(differing, ", "))
	}
	return toolkit.NewServer(d.host, d.catalog, d.version, h.Gates)
}

// transport has no limit of its own: replies hold images, and requests have passed the client's.
func transport(input io.Reader, conn net.Conn) mcp.Transport {
	return &mcp.IOTransport{Reader: io.NopCloser(input), Writer: conn, MaxLineLength: -1}
}
