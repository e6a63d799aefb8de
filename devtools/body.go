package devtools

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"mcp-server-webdriver/webdriver/bidi"
)

// The data types of Firefox's collector.
const (
	requestBody  = "request"
	responseBody = "response"
)

const maxBodyBytes = 2 << 20

var errOnlyInCache = errors.New("not kept: it came from Firefox's cache, and its first load is not in the recording")

// Body is the body of a request or a response.
type Body struct {
	Text string
	// Size counts its bytes, uncompressed, if it was kept.
	Size int
	// Missing says why there is no text, if there was or may have been a body.
	Missing string
}

func (r *Recorder) bodies(ctx context.Context, e *exchange) (request, response Body) {
	if e.request.BodySize > 0 {
		request = r.shownBody(r.collected(ctx, e.request.ID, requestBody, e.request.Headers.Get("Content-Type")))
	}
	switch {
	case e.response == nil || e.kind == "websocket":
	case e.isRedirect(): // Firefox would give the last hop's body
	case e.end.IsZero():
		response.Missing = "still arriving"
	default:
		response = r.shownBody(r.responseBody(ctx, e))
	}
	return request, response
}

// shownBody leaves binary data out, since nothing could find the secrets in it.
func (r *Recorder) shownBody(body Body, err error) Body {
	switch {
	case errors.Is(err, errOnlyInCache):
		return Body{Missing: err.Error()}
	case err != nil:
		return Body{Missing: "not kept: it was over 2 MB, made way for newer ones or was never read"}
	case !utf8.ValidString(body.Text) || strings.ContainsRune(body.Text, 0):
		return Body{Size: body.Size, Missing: fmt.Sprintf("binary, %d bytes", body.Size)}
	}
	return Body{Size: body.Size, Text: r.showStart(body.Text, maxBodyBytes)}
}

// responseBody gives the body that the page got, unmasked. For an answer from the cache, that may be an earlier request's.
func (r *Recorder) responseBody(ctx context.Context, e *exchange) (body Body, err error) {
	// Asked for the body of a 304, Firefox never answers.
	if e.status() != http.StatusNotModified {
		if body, err = r.collected(ctx, e.request.ID, responseBody, e.response.MimeType); err == nil || !e.isCached() {
			return body, err
		}
	}
	if e.firstLoad != "" {
		if body, err = r.collected(ctx, e.firstLoad, responseBody, e.response.MimeType); err == nil {
			return body, nil
		}
	}
	return Body{}, errOnlyInCache
}

func (e *exchange) isCached() bool {
	return e.response != nil && (e.response.FromCache || e.status() == http.StatusNotModified)
}

// firstLoadOf names the request that put a URL in the cache, if that is in the recording.
func (t *tabRecord) firstLoadOf(url string) string {
	loaded := t.lastExchange(func(e *exchange) bool { return e.request.URL == url && e.status() == http.StatusOK && !e.isCached() })
	if loaded == nil {
		return ""
	}
	return loaded.request.ID
}

// collected asks Firefox for a body. No page's script can hold that up.
func (r *Recorder) collected(ctx context.Context, request, dataType, contentType string) (Body, error) {
	data, err := bidi.GetData.Call(ctx, r.browser, bidi.DataParams{Request: request, DataType: dataType})
	text := data.Bytes.String()
	_, parameters, _ := mime.ParseMediaType(contentType)
	charset, _ := htmlindex.Get(parameters["charset"])
	if charset == nil || strings.EqualFold(parameters["charset"], "utf-8") {
		return Body{Text: text, Size: len(text)}, err
	}
	// Firefox gives text that is not UTF-8 with a character for each byte.
	if bytes, failed := charmap.ISO8859_1.NewEncoder().String(text); failed == nil && data.Bytes.Type == "string" {
		text = bytes
	}
	decoded, _ := charset.NewDecoder().String(text)
	return Body{Text: decoded, Size: len(text)}, err
}
