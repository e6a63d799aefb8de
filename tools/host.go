package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcp-server-webdriver/internal/mask"
	"mcp-server-webdriver/internal/policy"
	"mcp-server-webdriver/webdriver/firefox"
)

// Host owns the browser that its clients use. It starts one when a call needs
// it, again after it has died, and closes it when it has been idle.
type Host struct {
	settings    Settings
	policy      *policy.Policy
	masker      *mask.Masker // nil if secrets are revealed
	loans       loans
	credentials *policy.Credentials
	upstream    *url.URL
	// client makes the server's own requests, under the policy.
	client *http.Client
	life   context.Context
	end    context.CancelFunc

	clients atomic.Int64 // so far

	mu      sync.Mutex
	current *instance
	calls   int
	idle    *time.Timer
}

// hostView is a host as one client sees it: with that client's directories in the policy, and its masks' handles.
type hostView struct {
	*Host
	policy  *policy.Policy
	handles *mask.Handles
}

// NewHost checks the settings. It starts nothing.
func NewHost(s Settings) (*Host, error) {
	h := &Host{settings: s}
	s.Policy.Protected = slices.Concat(s.Policy.Protected, firefox.PrivateDirs())
	var err error
	if h.policy, err = policy.New(s.Policy); err != nil {
		return nil, err
	}
	h.policy.ProtectPath(s.HTTPAuthFile)
	h.policy.ProtectPath(s.Firefox.Profile.Dir)
	if !s.RevealSecrets {
		h.masker = mask.New()
	}
	if s.HTTPAuthFile != "" {
		if h.credentials, err = policy.LoadCredentials(s.HTTPAuthFile); err != nil {
			return nil, err
		}
		for _, password := range h.credentials.Secrets() {
			h.masker.Remember(password)
		}
	}
	if s.Proxy != "" {
		if h.upstream, err = url.Parse(s.Proxy); err != nil {
			return nil, errors.New("--proxy needs a URL such as http://proxy.example:3128 or socks5://localhost:1080")
		}
	}
	if err := h.checkElsewhere(); err != nil {
		return nil, err
	}
	if h.client, err = h.newClient(); err != nil {
		return nil, err
	}
	h.life, h.end = context.WithCancel(context.Background())
	return h, nil
}

// Close stops the browser, also one that is still starting. No call works afterwards.
func (h *Host) Close() {
	h.end()
	h.closeBrowser()
	h.client.CloseIdleConnections()
}

// running returns the browser if it is up, and never starts one.
func (h *Host) running() *instance {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.current != nil && h.current.isUp() {
		return h.current
	}
	return nil
}

// browser returns the running browser, or starts one. Concurrent callers share one start.
func (h *Host) browser(ctx context.Context, headed bool) (*instance, error) {
	h.mu.Lock()
	if h.current == nil || h.current.isOver() {
		h.current = h.start(h.current, headed)
	}
	current := h.current
	h.mu.Unlock()
	select {
	case <-current.ready:
		return current, current.err
	case <-ctx.Done():
		return nil, problem("Timeout after waiting for Firefox, which is still starting. Nothing was done; try again")
	}
}

func (h *Host) closeBrowser() {
	h.mu.Lock()
	current := h.current
	h.mu.Unlock()
	if current != nil {
		current.stop()
	}
}

// busy holds off the idle timeout until done is called.
func (h *Host) busy() (done func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls++
	if h.idle != nil {
		h.idle.Stop()
	}
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.calls--; h.calls == 0 && h.settings.IdleTimeout > 0 {
			h.idle = time.AfterFunc(h.settings.IdleTimeout, h.closeIfIdle)
		}
	}
}

func (h *Host) closeIfIdle() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.calls == 0 && h.current != nil && h.current.isUp() && !h.current.browser.Info().Headed && !h.settings.Attach {
		h.current.end(problem(fmt.Sprintf("Firefox was closed after %s idle", h.settings.IdleTimeout)))
	}
}
