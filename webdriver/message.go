package webdriver

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcp-server-webdriver/internal/limit"
)

// validateMessage refuses what would not stay one method, one header or one body on the wire.
func validateMessage(method string, headers map[string]string, body string) error {
	if len(body) > limit.BodyBytes {
		return failure(ErrInvalid, "The body is %d bytes long; the limit is %d", len(body), limit.BodyBytes)
	}
	if method != "" && (len(method) > 32 || !httpguts.ValidHeaderFieldName(method)) {
		return failure(ErrInvalid, "%.40q is not an HTTP method. Give one such as GET or POST", method)
	}
	size := 0
	for name, value := range headers {
		size += len(name) + len(value)
		switch {
		case size > limit.HeaderBytes:
			return failure(ErrInvalid, "The headers are longer than the limit of %d bytes", limit.HeaderBytes)
		case !httpguts.ValidHeaderFieldName(name):
			return failure(ErrInvalid, "%.80q is not a header name. Use letters, digits and hyphens", name)
		case !httpguts.ValidHeaderFieldValue(value):
			return failure(ErrInvalid, "The value of header %s has a line break or another control character. Remove it", name)
		case slices.Contains([]string{"content-length", "content-encoding", "transfer-encoding"}, strings.ToLower(name)):
			return failure(ErrInvalid, "Header %s follows from the body. Leave it out", name)
		}
	}
	return nil
}

func typeOfBody(body string) string {
	if json.Valid([]byte(body)) {
		return "application/json"
	}
	return http.DetectContentType([]byte(body))
}
