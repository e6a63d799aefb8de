//go:build integration

package webdriver_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"mcp-server-webdriver/webdriver"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><label>Name <input id=who></label>
			<button onclick="greeting.textContent = 'Hello, ' + who.value">Greet</button><p id=greeting>`)
	}))
	defer site.Close()

	ctx := context.Background()
	browser, err := webdriver.Launch(ctx, webdriver.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()

	tab := browser.Tabs()[0]
	if _, err := tab.Navigate(ctx, site.URL); err != nil {
		log.Fatal(err)
	}
	if _, err := tab.Locate("label=Name").Fill(ctx, "Ada"); err != nil {
		log.Fatal(err)
	}
	outcome, err := tab.Locate(`role=button[name="Greet"]`).Click(ctx, webdriver.ClickOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Changes)

	_, err = tab.Locate("#farewell").Text(ctx)
	fmt.Println(errors.Is(err, webdriver.ErrNotFound), err)
	// Output:
	// [+ Hello, Ada]
	// true Element not found: #farewell
}

func ExampleParseSelector() {
	selector, _ := webdriver.ParseSelector(`role=button[name="Save"]`)
	fmt.Println(selector.Kind, selector.Role, selector.Value)

	// Going the other way keeps any text from being read as syntax.
	fmt.Println(webdriver.Selector{Kind: webdriver.ByText, Value: `Say "hi"`, Exact: true})
	// Output:
	// role button Save
	// text="Say \"hi\""
}

func ExampleResolveURL() {
	for _, address := range []string{"example.com", "localhost:3000", "/cart"} {
		resolved, _ := webdriver.ResolveURL(address, "https://shop.example/tea")
		fmt.Println(resolved)
	}
	// Output:
	// https://example.com
	// http://localhost:3000
	// https://shop.example/cart
}
