// Package failing has tests that fail on purpose, for TestFailures to run.
package failing

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"mcp-server-webdriver/devtools/browsertest"
)

func open(t *testing.T) *browsertest.Page {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			echo, _ := io.ReadAll(r.Body)
			http.Error(w, "cannot take "+string(echo), http.StatusInternalServerError)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "c00kie-0f-the-session"})
		io.WriteString(w, `<!doctype html><h1>Hello</h1><input id=phrase><button onclick="pay()">Pay</button>
			<script>function pay() { fetch("/pay", {method: "POST", body: phrase.value}); null.total }</script>`)
	}))
	t.Cleanup(site.Close)
	return browsertest.Open(t, site.URL)
}

func TestPageError(t *testing.T) {
	page := open(t)
	page.Fill("input", browsertest.Secret(t, "PHRASE"))
	page.Click("button")
}

func TestWrongText(t *testing.T) {
	page := open(t)
	page.Timeout = 100 * time.Millisecond
	page.ExpectText("h1", "Goodbye")
}

func TestErrorThatNeverComes(t *testing.T) {
	page := open(t)
	page.Timeout = 100 * time.Millisecond
	page.ExpectError("TypeError")
}

func TestErrorInClosedTab(t *testing.T) {
	page := open(t)
	page.Click("button")
	page.Close()
}

func TestUnsetSecret(t *testing.T) { browsertest.Secret(t, "NO_SUCH_SECRET") }

func TestAllowedErrors(t *testing.T) {
	page := open(t)
	page.Click("button")
	page.ExpectError("POST /pay 500")
	page.AllowErrors("TypeError")
}

func TestFirefoxDies(t *testing.T) {
	browser := open(t).Tab.Browser()
	firefox, _ := os.FindProcess(browser.Info().PID)
	firefox.Kill()
	<-browser.Done()
}

func TestAfterFirefoxDied(t *testing.T) { open(t).ExpectText("h1", "Hello") }
