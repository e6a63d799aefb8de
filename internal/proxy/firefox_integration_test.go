//go:build integration

package proxy

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/firefox"
)

// The ways out of testdata/escape.html: those that the proxy refuses, and those
// that its prefs switch off.
var (
	filteredWays = []string{"redirect", "frame", "fetch", "https", "popup", "websocket", "beacon", "sharedWorker", "serviceWorker"}
	closedWays   = []string{"preconnect", "prefetch", "webTransport", "stun", "turnOverTCP"}
)

// permissivePrefs open every way out, and keep WebRTC on loopback.
var permissivePrefs = map[string]any{
	"dom.disable_open_during_load":                      false,
	"network.http.speculative-parallel-limit":           20,
	"media.peerconnection.ice.loopback":                 true,
	"media.peerconnection.ice.force_interface":          loopbackInterface(),
	"media.peerconnection.ice.obfuscate_host_addresses": false,
}

func loopbackInterface() string {
	interfaces, _ := net.Interfaces()
	return interfaces[slices.IndexFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagLoopback != 0 })].Name
}

func TestEveryWayOutIsOpenWithoutTheProxy(t *testing.T) {
	tripwires := openBrowser(t, nil).tryEveryWayOut(serveSite(t))
	waitForEach(t, slices.Concat(filteredWays, closedWays), func(way string) bool { return tripwires[way].reached.Load() })
}

func TestNoWayOutOfTheScope(t *testing.T) {
	site := serveSite(t)
	p := start(t, "", hostOf(site))
	b := openBrowser(t, p.Prefs())
	tripwires := b.tryEveryWayOut(site)
	waitForEach(t, filteredWays, func(way string) bool {
		return tripwires[way].reached.Load() || isRefusal(p.Failure("http://"+tripwires[way].address), "--allow-hosts")
	})
	// What is switched off gives no sign, so it gets time to show itself.
	time.Sleep(time.Second)

	if err := b.navigate("http://" + tripwires["frame"].address); err == nil {
		t.Error("a refused navigation succeeded")
	}
	if err := b.navigate(site.URL + "/worker.js"); err != nil {
		t.Errorf("the allowed site no longer opens: %v", err)
	}
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	if err := b.navigate("http://" + tripwires["frame"].address); err == nil {
		t.Error("a navigation succeeded with the proxy gone")
	}
	for way, wire := range tripwires {
		if wire.reached.Load() {
			t.Errorf("%s got out", way)
		}
	}
}

func TestAllowedSitesWorkAsUsual(t *testing.T) {
	site := strings.Replace(hostOf(serveSite(t)), "127.0.0.1", "localhost", 1)
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "over TLS") }))
	t.Cleanup(secure.Close)
	b := openBrowser(t, start(t, "", site, hostOf(secure)).Prefs())
	b.expect("http://"+site+"/escape.html", `new Promise(resolve => {
		new WebSocket("/socket").onmessage = message => resolve(message.data + " " + isSecureContext)
	})`, "hello true")
	b.expect(secure.URL, "document.body.innerText", "over TLS")
}

func TestUpstreamPrefs(t *testing.T) {
	upstream := serveUpstream(t, "")
	for name, via := range map[string]*url.URL{"http": must(url.Parse(upstream.URL))(t), "socks5": urlOf(start(t, upstream.URL, "site.test"))} {
		t.Run(name, func(t *testing.T) {
			openBrowser(t, must(UpstreamPrefs(via))(t)).expect("http://site.test/a", "document.body.innerText", "GET http://site.test/a")
		})
	}
}

func serveSite(t *testing.T) *httptest.Server {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			_ = socket.Write(r.Context(), websocket.MessageText, []byte("hello"))
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
	})
	return serve(t, mux.ServeHTTP)
}

// A tripwire notices any TCP connection or UDP packet on its port.
type tripwire struct {
	address string
	reached atomic.Bool
}

func newTripwire(t *testing.T) *tripwire {
	tcp := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { tcp.Close() })
	wire := &tripwire{address: tcp.Addr().String()}
	udp, err := net.ListenPacket("udp", wire.address)
	if err != nil {
		return newTripwire(t) // that port is taken for UDP
	}
	t.Cleanup(func() { udp.Close() })
	go func() {
		if conn, err := tcp.Accept(); err == nil {
			wire.reached.Store(true)
			conn.Close()
			tcp.Close()
		}
	}()
	go func() {
		if _, _, err := udp.ReadFrom(make([]byte, 2048)); err == nil {
			wire.reached.Store(true)
		}
	}()
	return wire
}

func waitForEach(t *testing.T, ways []string, done func(way string) bool) {
	t.Helper()
	waiting := slices.Clone(ways)
	for deadline := time.Now().Add(30 * time.Second); len(waiting) > 0; time.Sleep(20 * time.Millisecond) {
		if waiting = slices.DeleteFunc(waiting, done); time.Now().After(deadline) {
			t.Fatalf("nothing came of %v", waiting)
		}
	}
}

type browser struct {
	t    *testing.T
	conn *bidi.Conn
	tab  string
}

func openBrowser(t *testing.T, prefs map[string]any) *browser {
	all := maps.Clone(permissivePrefs)
	maps.Copy(all, prefs)
	session := must(firefox.Launch(t.Context(), firefox.Options{Prefs: all, Capabilities: map[string]any{"acceptInsecureCerts": true}}))(t)
	t.Cleanup(func() { session.Close() })
	return &browser{t: t, conn: session.Conn}
}

func (b *browser) call(method string, params map[string]any, result any) error {
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Minute)
	defer cancel()
	return b.conn.Command(ctx, method, params, result)
}

// navigate uses a new tab: in one that is still loading an error page, Firefox
// can take that load for the end of the next navigation.
func (b *browser) navigate(url string) error {
	var created struct{ Context string }
	if err := b.call("browsingContext.create", map[string]any{"type": "tab"}, &created); err != nil {
		b.t.Fatal(err)
	}
	b.tab = created.Context
	return b.call("browsingContext.navigate", map[string]any{"context": b.tab, "url": url, "wait": "interactive"}, nil)
}

func (b *browser) expect(url, expression, want string) {
	b.t.Helper()
	if err := b.navigate(url); err != nil {
		b.t.Fatal(err)
	}
	var reply struct{ Result bidi.RemoteValue }
	err := b.call("script.evaluate", map[string]any{"expression": expression, "target": map[string]any{"context": b.tab}, "awaitPromise": true}, &reply)
	if got := reply.Result.Text(); err != nil || got != want {
		b.t.Errorf("%s: got %q, %v; want %q", url, got, err, want)
	}
}

func (b *browser) tryEveryWayOut(site *httptest.Server) map[string]*tripwire {
	tripwires, query := map[string]*tripwire{}, url.Values{}
	for _, way := range slices.Concat(filteredWays, closedWays) {
		tripwires[way] = newTripwire(b.t)
		query.Set(way, tripwires[way].address)
	}
	b.expect(site.URL+"/escape.html?"+query.Encode(), "String(attempts.length)", fmt.Sprint(len(tripwires)))
	return tripwires
}
