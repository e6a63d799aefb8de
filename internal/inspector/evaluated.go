package inspector

import "mcp-server-webdriver/webdriver/bidi"

// EvaluatedSource gives the text of the latest [Evaluation] of a name. It is empty if Firefox no longer holds it.
var EvaluatedSource = bidi.Command[EvaluatedSourceParams, Excerpt](module + "evaluatedSource")

// EvaluatedSourceParams are the parameters of [EvaluatedSource].
type EvaluatedSourceParams struct {
	Context string `json:"context"`
	URL     string `json:"url"`
}
