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
