//go:build linux

package firefox

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestFailedStarts(t *testing.T) {
	home := newHome(t)
	for _, name := range []string{"XDG_CACHE_HOME", "DISPLAY", "WAYLAND_DISPLAY", "GECKODRIVER_PATH"} {
		t.Setenv(name, "")
	}
	failing := write(t, home+"/failing", "#!/bin/sh\necho libgtk is missing >&2\nexit 3\n")
	for want, o := range map[string]Options{
		"FIREFOX_BINARY":    {Binary: home + "/missing"},
		"GECKODRIVER_PATH":  {Binary: failing, Geckodriver: home + "/missing"},
		"DISPLAY":           {Binary: failing, Headed: true},
		"as a string":       {Binary: failing, Prefs: map[string]any{"a": 1.5}},
		"of 32 bits":        {Binary: failing, Prefs: map[string]any{"a": int64(1) << 40}},
		"exit status 3":     {Binary: failing},
		"libgtk is missing": {Binary: failing},
	} {
		_, err := Launch(t.Context(), o)
		wantError(t, err, want)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := Launch(ctx, Options{Binary: write(t, home+"/stuck", "#!/bin/sh\nsleep 600\n")}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a stuck start gave %v", err)
	}
	if left := must(os.ReadDir(must(openStore(failing)).path("runs"))); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}

func TestFindGeckodriver(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("GECKODRIVER_PATH", " ")
	want := func(path, source string) {
		t.Helper()
		if gotPath, gotSource, err := FindGeckodriver(""); gotPath != path || gotSource != source || err != nil {
			t.Errorf("got %q, %q, %v", gotPath, gotSource, err)
		}
	}
	want("", "")
	want(write(t, dir+"/geckodriver", ""), "PATH")
	t.Setenv("GECKODRIVER_PATH", dir+"/other")
	_, _, err := FindGeckodriver("")
	wantError(t, err, dir+"/other")
	want(write(t, dir+"/other", ""), "GECKODRIVER_PATH")
}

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

func TestRemoteGivesBackASessionThatItCannotUse(t *testing.T) {
	for socket, want := range map[string]string{"true": "must support WebDriver BiDi", `"ws://HOST/bidi"`: "BiDi address"} {
		var deleted atomic.Bool
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "hunter2" {
				t.Errorf("%s came without the password", r.URL)
			}
			if r.Method == http.MethodDelete && r.URL.Path == "/wd/hub/session/1" {
				deleted.Store(true)
			}
			fmt.Fprintf(w, `{"value":{"sessionId":"1","capabilities":{"webSocketUrl":%s}}}`, strings.Replace(socket, "HOST", r.Host, 1))
		}))
		defer server.Close()
		_, err := Remote(t.Context(), "http://ada:hunter2@"+server.Listener.Addr().String()+"/wd/hub", Options{})
		wantError(t, err, want)
		if !deleted.Load() || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("deleted = %v, error = %v", deleted.Load(), err)
		}
	}
}
