//go:build integration

package loading_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/bidi"
)

var record = flag.Bool("record", false, "rewrite testdata from a real Firefox")

// scenarios are steps in a new tab. The last one is the action that the replay tests judge.
var scenarios = map[string][]string{
	"plain":             {"open /plain"},
	"redirects":         {"open /redirect?to=/redirect?to=/plain"},
	"not-found":         {"open /status/404"},
	"no-content":        {"open /plain", "open /status/204"},
	"refused":           {"open http://closed.test/"},
	"banned-port":       {"open http://127.0.0.1:1/"},
	"untrusted":         {"open https://untrusted.test/"},
	"silent-server":     {"open /plain", "click #silent"},
	"endless-page":      {"open /endless"},
	"hung-image":        {"open /hung-image"},
	"script-redirect":   {"open /script-redirect"},
	"fragment":          {"open /plain", "click #fragment"},
	"push-state":        {"open /plain", "click #push"},
	"back-from-cache":   {"open /plain", "open /plain?next", "back"},
	"mailto":            {"open /plain", "click #mail"},
	"print":             {"open /plain", "click #print"},
	"post":              {"open /plain", "click #post"},
	"post-again":        {"open /plain", "click #post", "click #post"},
	"post-reloads":      {"open /plain", "click #post", "click #reload"},
	"post-in-frame":     {"open /framed-form", "click #send", "click #reload"},
	"post-not-kept":     {"open /plain", "click #pay", "open /plain?next", "back"},
	"fetch":             {"open /plain", "click #fetch"},
	"fetch-fails":       {"open /plain", "click #fail"},
	"fetch-hangs":       {"open /plain", "click #hang"},
	"streams":           {"open /plain", "click #stream"},
	"polling":           {"open /plain", "click #poll"},
	"frame":             {"open /plain", "click #frame"},
	"popup":             {"open /plain", "click #popup"},
	"download":          {"open /plain", "open /redirect?to=/file"},
	"download-in-popup": {"open /plain", "click #popup-file"},
	"downloads-on-load": {"open /two-files"},
	"crash":             {"open /plain", "crash"},
}

const controls = `<link rel=icon href=data:,>
<a id=silent href=/silent>a</a> <a id=fragment href=#end>a</a> <a id=mail href=mailto:a@b.test>a</a>
<a id=popup href=/plain?popup target=_blank rel=opener>a</a> <a id=popup-file href=/file target=_blank rel=opener>a</a>
<form method=post action=/plain?posted><button id=post>a</button><button id=pay formaction=/uncached>a</button></form>
<button id=push onclick="history.pushState(0, '', '/pushed')">a</button>
<button id=print onclick="print()">a</button>
<button id=reload onclick="location.reload()">a</button>
<button id=fetch onclick="fetch('/redirect?to=/status/200').then(() => new Image().src = '/broken')">a</button>
<button id=fail onclick="fetch('/status/200').then(() => fetch('/broken'))">a</button>
<button id=hang onclick="fetch('/silent')">a</button>
<button id=stream onclick="new EventSource('/stream'); fetch('/stream?fetched')">a</button>
<button id=poll onclick="(async () => { for (let i = 0; i < 5; i++) await fetch('/status/200') })()">a</button>
<button id=frame onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: '/plain?framed'}))">a</button>`

func site() http.Handler {
	mux := http.NewServeMux()
	answer := func(path, body string, hangs bool, headers ...string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			for header := range slices.Chunk(headers, 2) {
				w.Header().Set(header[0], header[1])
			}
			if _, _ = io.WriteString(w, body); hangs {
				_ = http.NewResponseController(w).Flush()
				<-r.Context().Done()
			}
		})
	}
	answer("/plain", controls, false)
	answer("/uncached", controls, false, "Cache-Control", "no-store")
	answer("/endless", controls+strings.Repeat(" ", 2048), true)
	answer("/hung-image", controls+"<img src=/silent>", false)
	answer("/script-redirect", "<script>location = '/plain'</script>", false)
	answer("/framed-form", controls+"<form method=post action=/plain?framed target=inner><button id=send>a</button></form><iframe name=inner src=/plain></iframe>", false, "Referrer-Policy", "no-referrer")
	answer("/two-files", controls+"<iframe src=/file?1></iframe><iframe src=/file?2></iframe>", false)
	answer("/file", "data", false, "Content-Type", "application/octet-stream", "Content-Disposition", "attachment; filename=a.bin")
	answer("/stream", "data: 1\n\n", true, "Content-Type", "text/event-stream")
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, strings.TrimPrefix(r.URL.RawQuery, "to="), http.StatusFound)
	})
	for _, status := range []int{200, 204, 404} {
		mux.HandleFunc(fmt.Sprint("/status/", status), func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
	}
	return mux
}

// TestRecord is run as: go test -tags integration ./webdriver/internal/loading -run 'TestRecord/NAME' -record
func TestRecord(t *testing.T) {
	if !*record {
		t.Skip("rewrites testdata; give -record")
	}
	server, untrusted, closed := httptest.NewServer(site()), httptest.NewTLSServer(nil), httptest.NewServer(nil)
	defer server.Close()
	defer untrusted.Close()
	closed.Close()
	browser, err := webdriver.Launch(t.Context(), webdriver.Options{DownloadDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	toReal := strings.NewReplacer("http://closed.test", closed.URL, "https://untrusted.test", untrusted.URL)
	toStable := strings.NewReplacer(server.Listener.Addr().String(), "site.test", closed.Listener.Addr().String(), "closed.test", untrusted.Listener.Addr().String(), "untrusted.test")
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		t.Run(name, func(t *testing.T) {
			tab, err := browser.NewTab(t.Context(), "")
			if err != nil {
				t.Fatal(err)
			}
			defer tab.Close(t.Context())
			r := &recording{start: time.Now()}
			r.write("tab", tab.ContextID())
			defer browser.Listen(func(event webdriver.Event) {
				if event.Frame != nil && (event.Frame.Tab() == tab || event.Frame.Tab().Opener() == tab) {
					r.writeEvent(event.Event)
				}
			})()
			for _, step := range scenarios[name] {
				verb, target, _ := strings.Cut(step, " ")
				r.write(verb, target)
				switch target = toReal.Replace(target); {
				case verb == "back":
					_, err = tab.Back(t.Context())
				case verb == "crash":
					err = crash(tab)
				case verb == "click":
					_, err = tab.Locate(target).Click(t.Context(), webdriver.ClickOptions{})
				case strings.HasPrefix(target, "/"):
					_, err = tab.Navigate(t.Context(), server.URL+target)
				default:
					_, err = tab.Navigate(t.Context(), target)
				}
				t.Log(step, err)
				time.Sleep(300 * time.Millisecond) // for the events that no action waits for
				r.write("done", "")
			}
			if err := os.WriteFile(filepath.Join("testdata", name+".events"), []byte(toStable.Replace(r.text())), 0o644); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// crash kills the content processes of the tab's own Firefox.
func crash(tab *webdriver.Tab) error {
	children := func(parents string, filter ...string) []string {
		found, _ := exec.Command("pgrep", append([]string{"-P", parents}, filter...)...).Output()
		return strings.Fields(string(found))
	}
	firefox := strconv.Itoa(tab.Browser().Info().PID)
	parents := strings.Join(append(children(firefox), firefox), ",") // one child is the fork server
	for _, child := range children(parents, "-f", " tab *$") {
		pid, _ := strconv.Atoi(child)
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill()
		}
	}
	for range 100 {
		if _, err := tab.Location(context.Background()); errors.Is(err, webdriver.ErrCrashed) {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return errors.New("the tab has not crashed")
}

// recording has a line for each step and event: milliseconds, name, and details.
type recording struct {
	start time.Time
	mu    sync.Mutex
	lines strings.Builder
}

func (r *recording) write(name, details string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintln(&r.lines, strings.TrimSpace(fmt.Sprintln(time.Since(r.start).Milliseconds(), name, details)))
}

func (r *recording) writeEvent(event bidi.Event) {
	switch params := event.Params.(type) {
	case *bidi.LogEntry, *bidi.ExtensionEvent:
		return
	case *bidi.NetworkEvent:
		if strings.HasPrefix(params.Request.URL, "data:") { // the fonts of error pages
			return
		}
	case *bidi.RealmInfo:
		if params.Sandbox != "" {
			return
		}
	case *bidi.NavigationInfo:
		// Listeners get Frame.Interpret's stand-in, which has no time. This is the event that it stood for.
		if params.Timestamp == 0 {
			event = bidi.Event{Method: bidi.RealmCreated, Params: &bidi.RealmInfo{InContext: params.InContext, Type: "window"}}
		}
	}
	var tree any
	encoded, _ := json.Marshal(event.Params)
	_ = json.Unmarshal(encoded, &tree)
	var compact strings.Builder
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(prune(tree))
	r.write(event.Method, compact.String())
}

var (
	unreadFields = strings.Fields("timestamp timings realm clientWindow userContext protocol statusText fromCache bytesReceived content filepath")
	readHeaders  = regexp.MustCompile(`(?i)^(referer|content-type|location|sec-websocket-version):|^accept:.*stream`)
	identifier   = regexp.MustCompile(`(\d+-)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// prune drops what is empty, and what the state machine does not read. It returns nil if nothing is left.
func prune(value any) any {
	switch v := value.(type) {
	case map[string]any:
		if header, ok := v["value"].(map[string]any); ok && !readHeaders.MatchString(fmt.Sprint(v["name"], ":", header["value"])) {
			return nil
		}
		for key := range v {
			if v[key] = prune(v[key]); v[key] == nil || slices.Contains(unreadFields, key) {
				delete(v, key)
			}
		}
	case []any:
		if value = slices.DeleteFunc(v, func(item any) bool { return prune(item) == nil }); len(value.([]any)) == 0 {
			return nil
		}
	default:
		if v == "" || v == false || v == 0.0 {
			return nil
		}
	}
	return value
}

// text numbers Firefox's identifiers in order of appearance.
func (r *recording) text() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	numbers := map[string]int{}
	return identifier.ReplaceAllStringFunc(r.lines.String(), func(id string) string {
		if numbers[id] == 0 {
			numbers[id] = len(numbers) + 1
		}
		return fmt.Sprint(numbers[id])
	})
}
