package devtools

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver"
)

// Firefox's names for a request that it stopped itself, rather than one that the network lost.
const (
	blockedByCORS = "NS_ERROR_DOM_BAD_URI"
	blockedByMIME = "NS_ERROR_CORRUPTED_CONTENT"
)

func (e *exchange) wentWrong() bool {
	return e.status() >= http.StatusBadRequest || e.wasLost() || e.blocked != "" || e.hasWrongType()
}

func (e *exchange) wasLost() bool { return e.errorText != "" && !webdriver.IsCancellation(e.errorText) }

// hasWrongType catches the server that answers every unknown path with its index page.
func (e *exchange) hasWrongType() bool {
	return e.status() == http.StatusOK && e.mimeType() == "text/html" && e.response.Content.Size > 0 &&
		slices.Contains([]string{"script", "stylesheet", "image", "font"}, e.kind)
}

// failure is the true reason why the page could not use the response, unless an HTTP error says it all.
func (r *Recorder) failure(e *exchange) string {
	stopped := e.errorText == blockedByCORS || e.errorText == blockedByMIME
	switch {
	case e.status() >= http.StatusBadRequest && !strings.HasPrefix(e.blocked, "CORS"):
		return "" // Firefox blames the error page's MIME type
	case e.wasLost() && !stopped:
		return r.browser.ExplainFailure(e.request.URL, e.errorText)
	case e.hasWrongType():
		return "wrong MIME type text/html: the server sent a page, not the " + e.kind
	case e.blocked != "":
		return r.showStart(e.blocked, maxFindingText)
	case e.errorText == blockedByMIME && e.response != nil:
		return "wrong MIME type " + e.mimeType()
	case stopped:
		return "blocked by the browser (" + e.errorText + ")"
	}
	return ""
}

var (
	urlInMessage = regexp.MustCompile(`\b(?:https?|wss?)://[^\s“”‘’"]+`)
	corsReason   = regexp.MustCompile(`\(Reason: (.*)\)`)
	plainQuotes  = strings.NewReplacer("‘", "", "’", "", "“", "", "”", "")
)

// explainRequest gives an error that Firefox raised to the request that it names, and reports whether there is one.
func (t *tabRecord) explainRequest(text string, now Cursor) bool {
	if strings.HasPrefix(text, "Content-Security-Policy") {
		return false // it names a request that was never made, or the page
	}
	for _, url := range urlInMessage.FindAllString(text, 3) {
		named := func(e *exchange) bool {
			return e.kind != "document" && !e.isPreflight() && t.page.holds(e) && (sameResource(e.request.URL, url) || sameResource(e.request.URL, url[:len(url)-1]))
		}
		e := t.lastExchange(func(e *exchange) bool { return e.blocked == "" && named(e) })
		// Firefox follows any failure of a cross-origin request with this.
		isVague := strings.Contains(text, "CORS request did not succeed")
		if e == nil || isVague {
			if t.lastExchange(named) != nil {
				return true
			}
			continue
		}
		e.blocked = blockReason(text, url, e)
		t.markTroubled(e, now)
		return true
	}
	return false
}

func blockReason(text, url string, e *exchange) string {
	if reason := corsReason.FindStringSubmatch(text); reason != nil {
		return "CORS: " + strings.TrimPrefix(plainQuotes.Replace(reason[1]), "CORS ")
	}
	if strings.Contains(text, "MIME type") && e.response != nil {
		return "wrong MIME type " + e.mimeType()
	}
	return plainQuotes.Replace(strings.Replace(text, url, "…", 1))
}

func (e *exchange) isPreflight() bool {
	return e.request.Method == http.MethodOptions && e.request.Headers.Get("Access-Control-Request-Method") != ""
}

// sameResource compares URLs without their fragments. A WebSocket's handshake is announced under http.
func sameResource(a, b string) bool {
	normal := func(url string) string {
		url, _, _ = strings.Cut(url, "#")
		return strings.TrimPrefix(strings.TrimPrefix(url, "http"), "ws")
	}
	return normal(a) == normal(b)
}
