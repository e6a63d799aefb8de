package firefox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

const (
	// maxSocketPath is the longest path of a Unix socket on macOS, where it is shortest.
	maxSocketPath = 103
	// devtoolsTimeout is how much longer than the session the DevTools socket may take.
	devtoolsTimeout = 10 * time.Second
	dialInterval    = 5 * time.Millisecond
)

// devtoolsPrefs let Firefox serve its DevTools socket without asking. Only the socket's folder guards it.
var devtoolsPrefs = map[string]any{
	"devtools.debugger.remote-enabled":    true,
	"devtools.chrome.enabled":             true,
	"devtools.debugger.prompt-connection": false,
}

// privilege is the one chance to run a script with the browser's own rights.
type privilege struct {
	ready chan struct{} // closed once conn or err is set
	conn  *devtoolsConn
	err   error
}

func noPrivilege(why error) *privilege {
	p := &privilege{ready: make(chan struct{}), err: why}
	close(p.ready)
	return p
}

// openDevtools gives the arguments and prefs with which Firefox opens its DevTools socket,
// or none if it cannot, and connects to that socket until giveUp is closed.
func (s *Session) openDevtools(privateDir string, giveUp <-chan struct{}) (args []string, prefs map[string]any) {
	socket, err := s.devtoolsSocket(privateDir)
	if err != nil {
		s.privilege = noPrivilege(err)
		return nil, nil
	}
	s.connectDevtools(socket, giveUp)
	return []string{"--start-debugger-server", socket}, devtoolsPrefs
}

// RunPrivileged evaluates one script in Firefox's main process, with the browser's own
// rights, and then closes the way there for good. Its error says why that cannot be done.
func (s *Session) RunPrivileged(ctx context.Context, script string) error {
	p := s.privilege
	if p == nil {
		return errors.New("this Firefox was started elsewhere, and its DevTools socket is out of reach")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, devtoolsTimeout, errors.New("the DevTools socket did not answer"))
	defer cancel()
	select {
	case <-p.ready:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if p.err != nil {
		return p.err
	}
	defer p.conn.Close()
	return p.conn.evaluate(ctx, script)
}

// devtoolsSocket gives a path for the DevTools socket in a folder that only this user can enter.
// Firefox makes the socket itself open to all, and says nothing of a path that is too long.
func (s *Session) devtoolsSocket(privateDir string) (string, error) {
	if runtime.GOOS == "windows" {
		return "", errors.New("on Windows, Firefox has no private DevTools socket")
	}
	const name = "devtools"
	if path, err := filepath.Abs(filepath.Join(privateDir, name)); err != nil || len(path) <= maxSocketPath {
		return path, err
	}
	dir, err := os.MkdirTemp("/tmp", "webdriver-")
	if err != nil {
		return "", fmt.Errorf("the path of %s is too long for a socket, and: %w", privateDir, err)
	}
	s.onClose(func() error { return os.RemoveAll(dir) })
	return filepath.Join(dir, name), nil
}

func (s *Session) connectDevtools(socket string, giveUp <-chan struct{}) {
	p := &privilege{ready: make(chan struct{})}
	s.privilege = p
	ctx, cancel := context.WithCancel(context.Background())
	s.onClose(func() error {
		cancel()
		if <-p.ready; p.conn != nil {
			p.conn.Close()
		}
		return nil
	})
	go func() {
		defer close(p.ready)
		for isLast := false; !isLast; {
			isLast = closedWithin(giveUp, dialInterval)
			if conn, err := net.Dial("unix", socket); err == nil {
				_ = os.Remove(socket) // so that nobody else can connect
				p.conn, p.err = greetDevtools(ctx, conn)
				return
			}
		}
		p.err = errors.New("this Firefox did not open its DevTools socket; a policy may have disabled its developer tools")
	}()
}
