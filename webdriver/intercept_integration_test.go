//go:build integration

package webdriver_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"mcp-server-webdriver/webdriver"
)

// tabShowing opens a browser on a site whose every page is html.
func tabShowing(t *testing.T, o webdriver.Options, html string) *webdriver.Tab {
	t.Helper()
	site := serveHTML(t, html)
	browser, err := webdriver.Launch(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = browser.Close() })
	tab := browser.Tabs()[0]
	if _, err := tab.Navigate(t.Context(), site); err != nil {
		t.Fatal(err)
	}
	return tab
}

func TestMocksAndStateWithoutAPolicy(t *testing.T) {
	ctx, tab := t.Context(), tabShowing(t, webdriver.Options{}, "real")
	expect := func(expression, wanted string) {
		t.Helper()
		if got, err := tab.Execute(ctx, "return "+expression); string(got) != wanted {
			t.Errorf("%s is %s, %v; want %s", expression, got, err, wanted)
		}
	}
	const fetched = `await (await fetch("/api")).text()`
	if err := tab.AddMock(ctx, webdriver.Mock{URL: "/api", Body: "mocked"}); err != nil {
		t.Fatal(err)
	}
	expect(fetched, `"mocked"`)
	if removed, err := tab.RemoveMocks(ctx, ""); removed != 1 || err != nil {
		t.Fatal(removed, err)
	}
	expect(fetched, `"real"`)

	stored := webdriver.StateOrigin{Origin: tab.URL(), LocalStorage: []webdriver.StateItem{{Name: "user", Value: "ada"}}}
	if loaded, err := tab.LoadState(ctx, webdriver.LoginState{Origins: []webdriver.StateOrigin{stored}}); loaded.Origins != 1 || err != nil {
		t.Fatal(loaded, err)
	}
	if _, err := tab.Reload(ctx); err != nil {
		t.Fatal(err)
	}
	expect("localStorage.user", `"ada"`)
}

var errPrivate = errors.New("that page is private")

type noPrivatePages struct{}

func (noPrivatePages) CheckURL(_ context.Context, url string) error {
	if strings.HasSuffix(url, "/private") {
		return errPrivate
	}
	return nil
}

func TestARefusedDocumentInAnObjectCannotBeRead(t *testing.T) {
	tab := tabShowing(t, webdriver.Options{Policy: noPrivatePages{}},
		`<body><script>if (top == self) document.write('<object type=text/html data=/private></object><embed type=text/html src=/public>')</script>`)
	read := map[string]error{}
	for _, frame := range tab.Frames()[1:] {
		_, read[strings.TrimPrefix(frame.URL(), tab.URL())] = frame.Page().Text(t.Context())
	}
	if len(read) != 2 || read["public"] != nil || !errors.Is(read["private"], errPrivate) {
		t.Errorf("reading gave %v", read)
	}
	if _, err := tab.Screenshot(t.Context(), nil); !errors.Is(err, errPrivate) {
		t.Errorf("the screenshot gave %v", err)
	}
}
