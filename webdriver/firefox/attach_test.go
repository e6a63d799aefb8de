//go:build linux

package firefox

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestSocketURL(t *testing.T) {
	for address, want := range map[string]string{
		"9333":                   "ws://127.0.0.1:9333/session",
		":9333":                  "ws://127.0.0.1:9333/session",
		"[::1]:9333":             "ws://[::1]:9333/session",
		"http://localhost:9333/": "ws://localhost:9333/session",
		"ws://box:9333/session":  "ws://box:9333/session",
	} {
		if got := must(SocketURL(address)).String(); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
	for _, address := range []string{"firefox", "ftp://box:1", "box:port"} {
		_, err := SocketURL(address)
		wantError(t, err, "host:port")
	}
}

func TestAttachNeverReconfigures(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, err := Attach(t.Context(), server.URL, map[string]any{"acceptInsecureCerts": true})
	wantError(t, err, "would change the prefs")
	_, err = Attach(t.Context(), server.URL, nil)
	wantError(t, err, "another program")
	server.Close()
	_, err = Attach(t.Context(), server.URL, nil)
	wantError(t, err, "found no Firefox", "launch")
}
