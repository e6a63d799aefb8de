//go:build integration

package tests

import (
	"io"
	"log"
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

	"github.com/coder/websocket"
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

func browsePageFull(t testing.TB, html string) *server {
	t.Helper()
	return browseFull(t, serve(t, pages{"/": html}).URL)
}

// serveManual serves real pages, and returns their address.
func serveManual(t testing.TB) string {
	manual := httptest.NewServer(http.FileServer(http.Dir(manualDir)))
	t.Cleanup(func() { _ = manual.Config.Close() })
	return manual.URL
}

// serveUntrusted serves one page over TLS, with a certificate that Firefox does not trust, and returns its address.
func serveUntrusted(t testing.TB, html string) string {
	secure := httptest.NewUnstartedServer(respond(http.StatusOK, "text/html", html))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	return secure.URL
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

// loginSite knows alice, and keeps her logged in by a cookie that outlives the browser.
func loginSite(t testing.TB) *site {
	return serve(t, pages{
		"/login": func(w http.ResponseWriter, r *http.Request) {
			if r.PostFormValue("user") == "alice" && r.PostFormValue("password") == "correct horse" {
				http.SetCookie(w, &http.Cookie{Name: "session", Value: "s3ss10n-0f-alice", HttpOnly: true, MaxAge: 3600})
				redirect("/account")(w, r)
				return
			}
			respond(200, "text/html", `<form method=post><label>User <input name=user></label>
				<label>Password <input name=password type=password></label><button>Log in</button></form>`)(w, r)
		},
		"/account": func(w http.ResponseWriter, r *http.Request) {
			if cookie, err := r.Cookie("session"); err != nil || cookie.Value != "s3ss10n-0f-alice" {
				redirect("/login")(w, r)
				return
			}
			respond(200, "text/html", "<title>Account</title><h1>Welcome, alice</h1>")(w, r)
		},
	})
}

func freePortNumber(t testing.TB) string {
	return strings.TrimPrefix(closedPort(t), "http://127.0.0.1:")
}

// echoHeaders answers with the request's headers, as text.
func echoHeaders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	_ = r.Header.Write(w)
}

func echoSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	for {
		kind, data, err := socket.Read(r.Context())
		if err != nil || socket.Write(r.Context(), kind, append([]byte("echo "), data...)) != nil {
			return
		}
	}
}
