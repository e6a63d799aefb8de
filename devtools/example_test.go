//go:build integration

package devtools_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/webdriver"
)

func Example() {
	site := httptest.NewServer(http.FileServer(http.Dir("../examples/shop")))
	defer site.Close()

	ctx := context.Background()
	browser, err := webdriver.Launch(ctx, webdriver.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	recorder, err := devtools.Record(ctx, browser, devtools.Options{})
	if err != nil {
		log.Fatal(err)
	}

	tab := browser.Tabs()[0]
	if _, err := tab.Navigate(ctx, site.URL); err != nil {
		log.Fatal(err)
	}
	if err := tab.Page().Wait(ctx, webdriver.Idle(), 10*time.Second); err != nil {
		log.Fatal(err)
	}
	report, err := recorder.Report(ctx, tab, time.Time{})
	if err != nil {
		log.Fatal(err)
	}
	for _, request := range report.Failed {
		fmt.Println(request.Status, devtools.ShortURL(site.URL, request.URL))
	}
	for _, finding := range report.Findings {
		if finding.Kind == devtools.Exception {
			fmt.Printf("%s: %s\n", finding.At, finding.At.Text)
		}
	}
	// Output:
	// 404 /reviews.js
	// 404 /api/delivery.json
	// lineTotal /cart.js:7: return item.price.cents * item.quantity;
}
