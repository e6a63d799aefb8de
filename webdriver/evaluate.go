package webdriver

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
)

//go:embed page/dist/result.js
var resultSource string

// thrownMark cannot start JSON.
const thrownMark = "!"

// Execute runs the body of a function among the page's own scripts, and returns
// what it returns as JSON. The body may await, and sees args, as JSON values, in `arguments`.
func (f *Frame) Execute(ctx context.Context, body string, args ...any) (json.RawMessage, error) {
	if refusal := f.refused(ctx); refusal != nil {
		return nil, refusal
	}
	arguments, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return nil, err
	}
	// Firefox fails the whole command for a rejection that it has no stack for, so that comes back as text.
	code := fmt.Sprintf("function(){return(async function(){%s\n}).apply(window,JSON.parse(arguments[0])).then(value=>{%s\nreturn exported.toJSON(value)}).catch(error=>%q+String(error))}", body, resultSource, thrownMark)
	var evaluated bidi.EvaluateResult
	_, err = f.tab.act(ctx, func(ctx context.Context, a *action) error {
		err := f.Command(ctx, "script.callFunction", bidi.Params{
			"functionDeclaration": code, "arguments": []any{bidi.Text(string(arguments))},
			"target": bidi.Params{"context": f.id}, "awaitPromise": true, "userActivation": true,
		}, &evaluated)
		a.acted = err == nil // a dialog that holds up the script leaves no result
		return err
	})
	if err != nil {
		return nil, err
	}
	text, threw := strings.CutPrefix(evaluated.Result.Text(), thrownMark)
	if details := evaluated.ExceptionDetails; details != nil {
		text, threw = details.Text, true
	}
	if threw {
		return nil, failure(ErrScript, "The script threw").showing(text)
	}
	if !json.Valid([]byte(text)) {
		return nil, failure(ErrScript, "The script ran, but its result is lost: the page has replaced JSON.stringify")
	}
	return json.RawMessage(strings.TrimSpace(text)), nil
}
