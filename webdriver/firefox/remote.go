package firefox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"mcp-server-webdriver/webdriver/bidi"
)

// ParseServerURL reads the address of a WebDriver server. Its error never quotes the password.
func ParseServerURL(webdriverURL string) (*url.URL, error) {
	server, err := url.Parse(webdriverURL)
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return nil, errors.New("the WebDriver server's address must be an http or https URL, such as http://127.0.0.1:4444")
	}
	return server, nil
}

// Remote creates a session on Selenium Grid, or on any WebDriver server that
// returns a webSocketUrl. The URL may hold a user and password. The server
// chooses the binaries, and the profile is a temporary one of its making.
func Remote(ctx context.Context, webdriverURL string, o Options) (*Session, error) {
	server, err := ParseServerURL(webdriverURL)
	if err != nil {
		return nil, err
	}
	if o.Profile.Name != "" || o.Profile.Dir != "" {
		return nil, errors.New("a remote Firefox cannot use a profile of this machine: drop the profile, or the WebDriver server")
	}
	return open(func(s *Session) error {
		s.Info.Remote = true
		endpoint, address, err := s.newClassicSession(ctx, server, remoteCapabilities(o))
		if endpoint != nil {
			s.onClose(func() error { return s.deleteClassicSession(endpoint) })
		}
		if err != nil {
			return err
		}
		socket, err := url.Parse(address)
		if err != nil {
			return fmt.Errorf("the WebDriver server returned a bad webSocketUrl: %w", err)
		}
		s.addControlPort(server.Host)
		s.addControlPort(socket.Host)
		if socket.Host == server.Host && (socket.Scheme == "wss" || server.Scheme == "http") {
			socket.User = server.User
		}
		if err := s.dial(ctx, socket.String()); err != nil {
			// Unwrapped, the error no longer quotes the password.
			return fmt.Errorf("connect to %s, which the WebDriver server gave as its BiDi address: %w", socket.Redacted(), errors.Unwrap(err))
		}
		return nil
	})
}

func remoteCapabilities(o Options) map[string]any {
	args := []string{}
	if !o.Headed {
		args = append(args, "-headless")
	}
	const key = "moz:firefoxOptions"
	ours := map[string]any{"args": args, "prefs": merged(drivenPrefs, disposablePrefs, temporaryPrefs, o.Prefs)}
	theirs, _ := o.Capabilities[key].(map[string]any)
	return merged(map[string]any{"browserName": "firefox"}, o.Capabilities, map[string]any{key: merged(ours, theirs)})
}

func (s *Session) deleteClassicSession(endpoint *url.URL) error {
	ctx, cancel := context.WithTimeout(context.Background(), quitTimeout)
	defer cancel()
	err := classicCall(ctx, http.MethodDelete, endpoint, nil, nil)
	if errors.Is(err, invalidSessionID) { // it has ended already
		return nil
	}
	return err
}

const (
	maxClassicAnswerBytes = 1 << 20

	invalidSessionID bidi.ErrorCode = "invalid session id"
)

// newClassicSession asks a WebDriver server for a session, and returns its two
// addresses. A session without BiDi has its endpoint returned with the error.
func (s *Session) newClassicSession(ctx context.Context, server *url.URL, capabilities map[string]any) (endpoint *url.URL, socket string, err error) {
	var g grant
	request := sessionRequest(capabilities, map[string]any{"webSocketUrl": true})
	if err := classicCall(ctx, http.MethodPost, server.JoinPath("session"), request, &g); err != nil {
		return nil, "", err
	}
	if g.SessionID == "" {
		return nil, "", fmt.Errorf("%s answered without a session: is it a WebDriver server?", server.Redacted())
	}
	s.describe(g)
	endpoint = server.JoinPath("session", g.SessionID)
	public := *endpoint
	public.User = nil
	s.Info.ClassicURL = public.String()
	socket, ok := g.Capabilities.WebSocketURL.(string)
	if !ok {
		return endpoint, "", errors.New("the WebDriver server returned no webSocketUrl: it must support WebDriver BiDi")
	}
	return endpoint, socket, nil
}

func classicCall(ctx context.Context, method string, endpoint *url.URL, params, result any) error {
	var body bytes.Buffer
	if params != nil {
		if err := json.NewEncoder(&body).Encode(params); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, endpoint.String(), &body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxClassicAnswerBytes))
	command := method + " " + endpoint.Redacted()
	if response.StatusCode == http.StatusOK {
		if err := answer.Decode(&struct{ Value any }{result}); err != nil {
			return fmt.Errorf("%s: not a WebDriver answer: %w", command, err)
		}
		return nil
	}
	var refusal struct {
		Value struct {
			Error   bidi.ErrorCode
			Message string
		}
	}
	// bidi.Error would blame Firefox's age for what is a wrong address.
	if answer.Decode(&refusal) != nil || refusal.Value.Error == "" || refusal.Value.Error == bidi.UnknownCommand {
		return fmt.Errorf("%s: %s; check the WebDriver server's address", command, response.Status)
	}
	return &bidi.Error{Method: command, Code: refusal.Value.Error, Message: refusal.Value.Message}
}
