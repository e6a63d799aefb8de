package devtools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"

	"mcp-server-webdriver/webdriver"
)

const (
	// maxExamined is how many of the latest answers are read each time that findings are asked for.
	maxExamined      = 50
	maxExaminedBytes = 256 << 10
)

// mayHideAnError reports whether the exchange is a call that got JSON, and a status that says all is well.
func (e *exchange) mayHideAnError() bool {
	return e.isCall() && !e.wentWrong() && e.status()/100 == 2 && e.status() != http.StatusNoContent &&
		strings.HasSuffix(e.mimeType(), "json") && e.response.BodySize <= maxExaminedBytes
}

// examineAnswers reads the answers that have come since it last ran, for errors inside them.
func (r *Recorder) examineAnswers(ctx context.Context, tab *webdriver.Tab) {
	var waiting []*exchange
	var answers []exchange
	r.inspect(tab, func(t *tabRecord) {
		waiting, t.unexamined = t.unexamined, nil
		answers = copies(waiting, func(*exchange) bool { return true })
	})
	ctx, cancel := context.WithTimeout(ctx, symptomTimeout)
	defer cancel()
	var reading sync.WaitGroup
	for i, e := range waiting {
		reading.Go(func() {
			body, _ := r.responseBody(ctx, &answers[i])
			if text := errorInside([]byte(body.Text)); text != "" {
				r.inspect(tab, func(t *tabRecord) {
					r.now++
					t.remark(e, "has an error in its body: "+text, r.now)
				})
			}
		})
	}
	reading.Wait()
}

// errorInside gives the message of a failure in the forms of GraphQL, JSON-RPC, tRPC and {"ok": false}, also in a batch.
func errorInside(body []byte) string {
	if !bytes.Contains(body, []byte(`"error`)) && !bytes.Contains(body, []byte("false")) {
		return ""
	}
	var value any
	_ = json.Unmarshal(body, &value)
	items, isBatch := value.([]any)
	if !isBatch {
		items = []any{value}
	}
	for _, item := range items {
		answer, _ := item.(map[string]any)
		first, _ := answer["errors"].([]any)
		message := messageIn(answer["error"])
		if len(first) > 0 {
			message = messageIn(first[0])
		}
		// A record that has an error among other things is data, as in a list of failed jobs.
		isEnvelope := true
		for key := range answer {
			isEnvelope = isEnvelope && envelopeKeys[key]
		}
		if answer["ok"] == false || answer["success"] == false || answer["status"] == "error" {
			message = cmp.Or(message, messageIn(answer["message"]))
		}
		if _, isRPC := answer["error"].(map[string]any); message != "" && isEnvelope && (!isBatch || isRPC || answer["errors"] != nil) {
			return message
		}
	}
	return ""
}

var envelopeKeys = map[string]bool{
	"data": true, "errors": true, "extensions": true, "jsonrpc": true, "id": true, "error": true, "result": true,
	"ok": true, "success": true, "status": true, "code": true, "message": true,
}

func messageIn(failure any) string {
	switch failure := failure.(type) {
	case string:
		return failure
	case map[string]any:
		return cmp.Or(messageIn(failure["message"]), messageIn(failure["json"])) // tRPC's transformers wrap it in "json"
	}
	return ""
}
