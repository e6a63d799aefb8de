//go:build integration

package tests

import (
	"io"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// pages maps a path to a string, whose type follows from the path (HTML unless
// it has an extension), or to an http.HandlerFunc. Other paths are a 404.
type pages map[string]any

// site serves pages on loopback, and records what reaches it.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	received []string // "METHOD /path?query body"
}

func serve(t testing.TB, content pages) *site {
	t.Helper()
	s := new(site)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		s.mu.Lock()
		s.received = append(s.received, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+string(body)))
		s.mu.Unlock()
		w.Header().Set("Cache-Control", "no-store")
		switch page := content[r.URL.Path].(type) {
		case string:
			kind := mime.TypeByExtension(path.Ext(r.URL.Path))
			if kind == "" {
				// On the page's first line, so that line numbers hold.
				kind, page = "text/html; charset=utf-8", "<!doctype html>"+page
			}
			respond(http.StatusOK, kind, page)(w, r)
		case http.HandlerFunc:
			page(w, r)
		case func(http.ResponseWriter, *http.Request):
			page(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(func() {
		_ = s.Config.Close() // Close would wait for pages that never end
	})
	return s
}

// browsePage serves one HTML page and opens it.
func browsePage(t testing.TB, html string) *server {
	t.Helper()
	return browse(t, serve(t, pages{"/": html}).URL)
}

// serveManual serves real pages, and returns their address.
func serveManual(t testing.TB) string {
	manual := httptest.NewServer(http.FileServer(http.Dir(manualDir)))
	t.Cleanup(func() { _ = manual.Config.Close() })
	return manual.URL
}

// otherSite is the site's address under another host name, which Firefox keeps in another process.
func (s *site) otherSite() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

// requests lists what has arrived that starts with prefix, such as "POST /order".
func (s *site) requests(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.received), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}

// respond takes headers as pairs of name and value.
func respond(status int, contentType, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Add(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func redirect(to string) http.HandlerFunc {
	return respond(http.StatusFound, "text/plain", "", "Location", to)
}

func after(delay time.Duration, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			next(w, r)
		case <-r.Context().Done():
		}
	}
}

// neverEnding sends the start of a response, if there is one, and no more.
func neverEnding(contentType, start string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if start != "" {
			respond(http.StatusOK, contentType, start)(w, r)
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	}
}

// closedPort returns the URL of a loopback port on which nothing listens.
func closedPort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return "http://" + listener.Addr().String()
}
