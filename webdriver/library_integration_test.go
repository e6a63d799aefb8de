//go:build integration

package webdriver_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"mcp-server-webdriver/devtools/browsertest"
	"mcp-server-webdriver/webdriver"
)

func init() { browsertest.Options.ActionTimeout = 2 * time.Second } // several tests wait it out

// serveHTML serves the same page at every path, and returns its address.
func serveHTML(t *testing.T, html string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, html)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func openHTML(t *testing.T, html string) *browsertest.Page {
	t.Helper()
	return browsertest.Open(t, serveHTML(t, "<!doctype html><meta charset=utf-8>"+html))
}

func errorOf[T any](_ T, err error) error { return err }

func wantKind(t *testing.T, what string, err error, kind webdriver.ErrorKind) {
	t.Helper()
	if known, ok := errors.AsType[*webdriver.Error](err); !ok || !errors.Is(err, kind) || known.Message == "" {
		t.Errorf("%s gave %v, want an *Error of kind %q", what, err, kind)
	}
}

func TestErrorKinds(t *testing.T) {
	t.Parallel()
	page := openHTML(t, `<button>Twin</button><button>Twin</button><button id=off disabled>Off</button>
		<input maxlength=2><button id=ask onclick="confirm('Sure?')">Ask</button>`)
	page.AllowErrors("refused")
	ctx, tab := t.Context(), page.Tab
	click := func(selector string) error { return errorOf(tab.Locate(selector).Click(ctx, webdriver.ClickOptions{})) }
	closed := httptest.NewServer(nil)
	closed.Close()

	wantKind(t, "a missing element", errorOf(tab.Locate("#none").Text(ctx)), webdriver.ErrNotFound)
	wantKind(t, "two matches", click("text=Twin"), webdriver.ErrAmbiguous)
	wantKind(t, "a disabled button", click("#off"), webdriver.ErrNotActionable)
	wantKind(t, "bad CSS", click("a[["), webdriver.ErrInvalid)
	wantKind(t, "too long a value", errorOf(tab.Locate("input").Fill(ctx, "abc")), webdriver.ErrInvalid)
	wantKind(t, "a script that throws", errorOf(tab.Execute(ctx, "throw new Error('no')")), webdriver.ErrScript)
	wantKind(t, "a wait", tab.Locate("#off").Wait(ctx, webdriver.Clickable, 0), webdriver.ErrTimeout)
	wantKind(t, "going forward", errorOf(tab.Forward(ctx)), webdriver.ErrNotFound)
	if dialog := page.Click("#ask").Dialog; dialog == nil || dialog.Message != "Sure?" {
		t.Fatalf("the dialog is %v", dialog)
	}
	wantKind(t, "acting behind a dialog", click("#ask"), webdriver.ErrDialogOpen)
	page.DismissDialog()
	wantKind(t, "a closed port", errorOf(tab.Navigate(ctx, closed.URL)), webdriver.ErrNavigation)
	page.Close()
	wantKind(t, "a closed tab", errorOf(tab.Location(ctx)), webdriver.ErrTabClosed)
}

func TestFindPinsANodeAndLocateDoesNot(t *testing.T) {
	t.Parallel()
	page := openHTML(t, `<main></main>`)
	page.Execute(`setTimeout(() => document.querySelector("main").innerHTML = "<p>first</p>", 200)`)
	pinned, err := page.Tab.Find(t.Context(), "p")
	if err != nil {
		t.Fatal(err)
	}
	page.ExpectText(pinned.String(), "first")
	page.Execute(`document.querySelector("main").innerHTML = arguments[0]`, "<p>second</p>")
	wantKind(t, "a replaced node", errorOf(pinned.Text(t.Context())), webdriver.ErrStale)
	page.ExpectText("p", "second")
}

func TestWaitOutlastsANavigation(t *testing.T) {
	t.Parallel()
	page := openHTML(t, `<h1></h1><script>document.querySelector("h1").textContent = "at " + location.pathname</script>`)
	page.Execute(`setTimeout(() => location = "/later", 300)`)
	page.ExpectText("h1", "at /later")
	if outcome := page.Reload(); !outcome.Moved || outcome.Status != http.StatusOK || !strings.HasSuffix(outcome.URL, "/later") {
		t.Errorf("the reload gave %+v", outcome)
	}
}

func TestFramesEndWithTheirElement(t *testing.T) {
	t.Parallel()
	page := openHTML(t, `<p>outer</p><iframe srcdoc="<p>inner</p><button onclick='this.textContent = &quot;Pressed&quot;'>Press</button>"></iframe>`)
	frame, err := page.Element("iframe").Frame(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if frame.Parent() != page.Tab.Frame || !slices.Contains(page.Tab.Frames(), frame) {
		t.Error("the frame is not a child of the tab")
	}
	page.Click(`role=button[name="Press"]`) // roles are looked for in frames too
	page.Frame("iframe").ExpectText("", "inner Pressed")
	page.ExpectText("p", "outer")
	page.Execute(`document.querySelector("iframe").remove()`)
	wantKind(t, "a removed frame", errorOf(frame.Page().Text(t.Context())), webdriver.ErrStale)
}

func TestClosingASessionForgetsItsCookies(t *testing.T) {
	t.Parallel()
	page := openHTML(t, `<p>page</p>`)
	ctx, browser := t.Context(), page.Tab.Browser()
	cookiesSeen := func() string {
		tab, err := browser.NewTab(ctx, "guest")
		if err == nil {
			_, err = tab.Navigate(ctx, page.Tab.URL())
		}
		if err != nil {
			t.Fatal(err)
		}
		seen, _ := tab.Execute(ctx, `const seen = document.cookie; document.cookie = "visited=yes"; return seen`)
		return string(seen)
	}
	seen := []string{cookiesSeen(), cookiesSeen()}
	if err := browser.CloseSession(ctx, "guest"); err != nil {
		t.Fatal(err)
	}
	if seen = append(seen, cookiesSeen(), page.Execute("return document.cookie")); !slices.Equal(seen, []string{`""`, `"visited=yes"`, `""`, `""`}) {
		t.Errorf("the tabs saw %v", seen)
	}
	wantKind(t, "an unknown session", browser.CloseSession(ctx, "nobody"), webdriver.ErrNotFound)
}

func TestDurablePathsSurviveAReload(t *testing.T) {
	t.Parallel()
	page := openHTML(t, `<label>Email <input data-n=0></label><button data-n=1>Say "hi" \ ]</button>
		<button data-n=2 data-testid='a"b'>Twin</button><button data-n=3 id=second>Twin</button>
		<table id=orders><tr><td><button>Edit</button><tr><td><button data-n=4 id=":r1:">Edit</button></table>
		<div data-n=5>Just text</div><input data-n=6 name=q>
		<div id=host><template shadowrootmode=open><button data-n=7>Shadowed</button></template></div>
		<iframe title=Payment srcdoc="<label>Email <input data-n=8></label>"></iframe>
		<p><template shadowrootmode=open><b></b></template></p><p><template shadowrootmode=open><b data-n=9></b></template></p>`)
	pathOf := func(n int) (webdriver.Path, error) {
		scope := page
		if n == 8 {
			scope = page.Frame("iframe")
		}
		state, err := scope.Element(fmt.Sprintf(`[data-n="%d"]`, n)).State(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return page.Element(state.Ref).Durable(t.Context())
	}
	wantKind(t, "a twin in a shadow root", errorOf(pathOf(9)), webdriver.ErrAmbiguous)
	for n, wanted := range []string{
		`label="Email"`, `role=button[name="Say \"hi\" \\ ]"]`, `button[data-testid="a\"b"]`, "#second",
		"#orders > tbody > tr:nth-of-type(2) > td > button", `text="Just text"`, `input[name="q"]`,
		`role=button[name="Shadowed"]`, `iframe[title="Payment"] label="Email"`,
	} {
		path, err := pathOf(n)
		if got := strings.Join(append(path.Frames, path.Selector), " "); err != nil || got != wanted {
			t.Errorf("element %d has the path %s (%v), want %s", n, got, err, wanted)
			continue
		}
		page.Reload()
		scope := page
		for _, frame := range path.Frames {
			scope = scope.Frame(frame)
		}
		if found, err := scope.Element(path.Selector).Attribute(t.Context(), "data-n"); found != fmt.Sprint(n) {
			t.Errorf("%s leads to element %q (%v), want %d", wanted, found, err, n)
		}
	}
}
