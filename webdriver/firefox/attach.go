package firefox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// DefaultPort is Firefox's default debugging port.
const DefaultPort = 9222

// bidiServerFile is where a Firefox notes its debugging port. A kill leaves it behind.
const bidiServerFile = "WebDriverBiDiServer.json"

// ErrSessionTaken is wrapped by the error of attaching to a Firefox whose one session is in use.
var ErrSessionTaken = errors.New("this Firefox allows one session, and has one: stop the program that holds it; " +
	"if that program is gone, Firefox must restart")

// Attach joins a running Firefox, or a fork, that was started with its debugging
// port. Close ends the session and leaves the browser as it is.
//
// The address is a port, host:port or a ws:// URL. If it is empty, the profiles
// that are open are asked for their port, and then [DefaultPort] is tried; only a
// browser that [LaunchForUser] started is taken then.
func Attach(ctx context.Context, address string, capabilities map[string]any) (*Session, error) {
	if setting := prefWritingCapability(capabilities); setting != "" {
		return nil, fmt.Errorf("%s would change the prefs of the running Firefox: do without it, or do not attach", setting)
	}
	socket, err := Locate(ctx, address)
	if err != nil {
		return nil, err
	}
	return open(func(s *Session) error {
		if err := s.dial(ctx, socket.String()); err != nil {
			return fmt.Errorf("found no Firefox to attach to, but another program: %w", err)
		}
		s.addControlPort(socket.Host)
		s.Info.Attached = true
		// Set before the session is asked for: one that is granted too late would lock everyone out.
		s.onClose(s.detach)
		guarded, _ := isGuarded(ctx, s.Conn) // asking for a session meets any failure again
		s.Info.Unguarded = !guarded
		err := s.newBiDiSession(ctx, capabilities)
		// Only the text tells this refusal from one of capabilities.
		if refusal, ok := errors.AsType[*bidi.Error](err); ok && strings.Contains(refusal.Message, "Maximum number of active sessions") {
			return ErrSessionTaken
		}
		return err
	})
}

// Locate returns the socket that [Attach] would use, in one spelling for all ways to write its address.
func Locate(ctx context.Context, address string) (*url.URL, error) {
	addresses := []string{address}
	if address == "" {
		addresses = append(advertisedAddresses(), strconv.Itoa(DefaultPort))
	}
	var problems error
	isNamed := address != ""
	for _, address := range addresses {
		socket, err := SocketURL(address)
		if err != nil {
			return nil, err
		}
		probe, err := new(net.Dialer).DialContext(ctx, "tcp", socket.Host)
		if err == nil {
			if socket.Scheme == "ws" { // a certificate is for the name
				socket.Host = probe.RemoteAddr().String()
			}
			if err = probe.Close(); !isNamed {
				err = checkGuarded(ctx, socket.String())
			}
		}
		if err == nil {
			return socket, nil
		}
		problems = errors.Join(problems, err)
	}
	if errors.Is(problems, ErrUnguarded) {
		return nil, ErrUnguarded
	}
	return nil, fmt.Errorf("found no Firefox to attach to; quit Firefox and start it with `mcp-server-webdriver launch`, which opens its debugging port: %w", problems)
}

// SocketURL reads the address of a debugging port.
func SocketURL(address string) (*url.URL, error) {
	text := address
	if _, err := strconv.Atoi(text); err == nil {
		text = ":" + text
	}
	if strings.HasPrefix(text, ":") {
		text = "127.0.0.1" + text
	}
	if !strings.Contains(text, "://") {
		text = "ws://" + text
	}
	schemes := map[string]string{"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}
	socket, err := url.Parse(text)
	if err == nil {
		_, err = strconv.ParseUint(socket.Port(), 10, 16)
	}
	if err != nil || schemes[socket.Scheme] == "" {
		return nil, fmt.Errorf("%q is not the address of a debugging port: give a port, host:port or ws://host:port", address)
	}
	socket.Scheme = schemes[socket.Scheme]
	socket.Path = cmp.Or(strings.TrimSuffix(socket.Path, "/"), "/session")
	return socket, nil
}

// advertisedAddresses lists the debugging ports noted in the profiles that are open.
func advertisedAddresses() []string {
	var addresses []string
	profiles, _ := Profiles() // the default port is still worth a try
	for _, profile := range profiles {
		var server struct {
			Host string `json:"ws_host"`
			Port int    `json:"ws_port"`
		}
		text, err := os.ReadFile(filepath.Join(profile.Dir, bidiServerFile))
		if err == nil && json.Unmarshal(text, &server) == nil && profileInUse(profile.Dir) {
			addresses = append(addresses, fmt.Sprintf("%s:%d", server.Host, server.Port)) // an IPv6 host has its brackets
		}
	}
	return addresses
}

// When a WebDriver session ends, Firefox erases the sites that it knows to need HTTPS, and its
// level of certificate pinning. [LaunchForUser] guards a browser against that from inside.

const hstsFile = "SiteSecurityServiceState.bin"

// erasureTimeout bounds the wait for Firefox to erase the hstsFile, which it does in the background.
const erasureTimeout = time.Second

// ErrUnguarded is the error of finding only a Firefox that attaching would harm.
var ErrUnguarded = errors.New("this Firefox would forget which sites need HTTPS, and its certificate-pinning level, when the session ends. " +
	"Quit it and start it with `mcp-server-webdriver launch`, or give its port to attach all the same")

func isGuarded(ctx context.Context, conn *bidi.Conn) (bool, error) {
	status, err := bidi.Status.Call(ctx, conn, bidi.Empty{})
	return status.Guarded, err
}

func checkGuarded(ctx context.Context, socket string) error {
	conn, err := bidi.Dial(ctx, socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	if guarded, err := isGuarded(ctx, conn); err != nil || guarded {
		return err
	}
	return ErrUnguarded
}

// detach ends the session. For an unguarded Firefox on this machine, it writes back the file that Firefox
// erases. Firefox reads that at its next start, but for the entries that it overwrites until then.
func (s *Session) detach() error {
	path := filepath.Join(s.Info.ProfileDir, hstsFile)
	learned, err := os.ReadFile(path)
	ctx, cancel := context.WithTimeout(context.Background(), endTimeout)
	defer cancel()
	if bidi.End.Do(ctx, s.Conn, bidi.Empty{}) == nil {
		// Firefox answers first, and frees the session as it closes the socket.
		closedWithin(s.Conn.Done(), endTimeout)
	}
	if !s.Info.Unguarded || err != nil || len(learned) == 0 || !profileInUse(s.Info.ProfileDir) {
		return nil
	}
	for deadline := time.Now().Add(erasureTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if now, err := os.Stat(path); err != nil || now.Size() == 0 {
			return os.WriteFile(path, learned, 0o600)
		}
	}
	return nil
}
