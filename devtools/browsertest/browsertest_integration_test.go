//go:build integration

package browsertest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"mcp-server-webdriver/devtools/browsertest"
	"mcp-server-webdriver/webdriver"
)

func serve(t *testing.T, html string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestPagesShareNothingButTheBrowser(t *testing.T) {
	site := serve(t, `<p id=seen></p><script>seen.textContent = "[" + document.cookie + "|" + (localStorage.who ?? "") + "]"</script>`)
	alice, stranger := browsertest.Open(t, site), browsertest.New(t)
	alice.SetCookie(webdriver.Cookie{Name: "who", Value: "alice"})
	alice.SetStorage(webdriver.LocalStorage, "who", "alice")
	stranger.Navigate(site)
	stranger.ExpectText("#seen", "[|]")
	second := alice.NewTab()
	second.Navigate(site)
	second.ExpectText("#seen", "[who=alice|alice]")
	if alice.Tab.Browser() != stranger.Tab.Browser() {
		t.Error("each page has a Firefox of its own")
	}
}

func TestExpectationsWait(t *testing.T) {
	page := browsertest.Open(t, serve(t, `<button onclick="setTimeout(() => {
		this.outerHTML = '<h1>Done</h1>'; location.hash = 'done'; fetch('/missing'); alert('Saved') }, 400)">Go</button>`))
	page.Click("text=Go")
	page.AcceptDialog()
	page.ExpectError("/missing 404")
	page.Expect("button", webdriver.Gone)
	page.ExpectURL("#done")
	if text := page.Text("h1"); text != "Done" {
		t.Errorf("the heading is %q", text)
	}
}

func TestMoreTestsThanSessionsQueue(t *testing.T) {
	var full, all sync.WaitGroup
	full.Add(webdriver.MaxSessions)
	release := make(chan struct{})
	for i := range webdriver.MaxSessions {
		all.Go(func() {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				func() {
					defer full.Done()
					browsertest.New(t)
				}()
				<-release
			})
		})
	}
	full.Wait()
	time.AfterFunc(300*time.Millisecond, func() { close(release) })
	browsertest.New(t)
	select {
	case <-release:
	default:
		t.Error("a page was opened beyond the limit")
	}
	all.Wait()
}

// TestFailures runs tests that must fail, and reads what they leave.
func TestFailures(t *testing.T) {
	artifacts, cache := t.TempDir(), t.TempDir()
	binary := filepath.Join(t.TempDir(), "failing.test")
	if output, err := exec.Command("go", "test", "-c", "-o", binary, "./testdata/failing").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	run := exec.Command(binary, "-test.v", "-test.artifacts", "-test.outputdir", artifacts)
	run.Env = append(os.Environ(), "XDG_CACHE_HOME="+cache, "PHRASE=tr0ub4dor-and-3")
	printed, _ := run.CombinedOutput()
	output := string(printed)
	for _, wanted := range []string{
		`--- FAIL: TestPageError`, `TypeError: .*, at pay /:\d`, `POST /pay 500`,
		`--- FAIL: TestWrongText`, `failing_test.go:\d+: Timeout after .* to contain "Goodbye"`, `its text is "Hello"`,
		`--- FAIL: TestErrorThatNeverComes`, `--- FAIL: TestErrorInClosedTab`, `--- FAIL: TestUnsetSecret`, `variable NO_SUCH_SECRET`,
		`--- PASS: TestAllowedErrors`, `--- PASS: TestAfterFirefoxDied`,
	} {
		if !regexp.MustCompile(wanted).MatchString(output) {
			t.Errorf("the output lacks %s:\n%s", wanted, output)
		}
	}
	for pattern, wanted := range map[string]string{"*-findings.txt": "POST /pay 500", "*.png": "\x89PNG", "*.har": `/pay"`} {
		files, _ := filepath.Glob(filepath.Join(regexp.MustCompile(`ARTIFACTS TestPageError (.*)`).FindStringSubmatch(output)[1], pattern))
		if len(files) != 1 {
			t.Fatalf("%s matches %v", pattern, files)
		}
		content, _ := os.ReadFile(files[0])
		if output += string(content); !strings.Contains(string(content), wanted) {
			t.Errorf("%s lacks %q", files[0], wanted)
		}
	}
	if strings.Contains(output, "tr0ub4dor") || strings.Contains(output, "c00kie-0f-the-session") {
		t.Error("a secret is in the output or the artifacts")
	}
	for deadline := time.Now().Add(30 * time.Second); len(leftovers(cache)) > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("left behind: %v", leftovers(cache))
		}
	}
}

// leftovers lists the profiles in a cache, and the processes that were told of it.
func leftovers(cache string) []string {
	left, _ := filepath.Glob(filepath.Join(cache, "*", "runs", "*"))
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if environment, _ := os.ReadFile(path); strings.Contains(string(environment), cache) {
			left = append(left, path)
		}
	}
	return left
}
