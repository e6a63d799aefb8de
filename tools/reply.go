package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcp-server-webdriver/internal/mask"
	"mcp-server-webdriver/internal/policy"
	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/bidi"
)

const (
	defaultMaxChars = 16_000
	// maxSaidChars bounds our own lines, which may repeat a long argument.
	maxSaidChars = 2_000
)

// paging is embedded in the arguments of a tool that reads. The dispatcher hands it to the reply.
type paging struct {
	MaxChars int `json:"max_chars" min:"0" max:"2000000"`
	Offset   int `json:"offset" min:"0"`
}

// own is text that is known not to come from a page: our words, or the agent's.
type own string

// reply collects what a tool has to tell. Page text has no way out of it but
// masked, capped and marked as untrusted.
type reply struct {
	masker *mask.Masker
	paging
	pageable bool

	notes  []string // about the browser rather than the call
	said   []string
	shown  []string
	steps  []string // the finished replies of a batch
	data   []byte   // JSON, which is then the whole reply
	image  *mcp.ImageContent
	failed bool
}

// Say adds a line outside the envelope. A string among the arguments is taken
// to be page text, and goes inside, unless it is converted to [own].
func (r *reply) Say(format string, args ...any) {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg.(type) {
		case string, error, fmt.Stringer:
			r.Show(fmt.Sprint(arg))
			args[i] = "(below)"
		}
	}
	r.said = append(r.said, clip(r.masker.Text(fmt.Sprintf(format, args...)), maxSaidChars))
}

// Show adds page text, inside the envelope.
func (r *reply) Show(lines ...string) {
	for _, line := range lines {
		r.shown = append(r.shown, r.masker.Text(line))
	}
}

// JSON makes the reply one JSON object, or a list of objects, and marks each as page data.
func (r *reply) JSON(value any) error {
	encoded, err := encodeJSON(value)
	if err == nil {
		r.data = markUntrusted([]byte(r.masker.Text(string(encoded))))
	}
	return err
}

// ShowScriptResult adds JSON, which stays valid when it is cut short.
func (r *reply) ShowScriptResult(result json.RawMessage) {
	r.shown = append(r.shown, string(fitJSON([]byte(defang(r.masker.Text(string(result)))), r.budget(), r.Offset)))
	r.Offset = 0
}

// Image adds the reply's image.
func (r *reply) Image(data []byte, mimeType string) {
	r.image = &mcp.ImageContent{Data: data, MIMEType: mimeType}
}

func encodeJSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// fail puts the error first, and keeps what the tool had told so far.
func (r *reply) fail(err error) {
	said, shown := r.said, r.shown
	r.said, r.shown, r.data, r.failed, r.Offset = nil, nil, nil, true, 0
	r.explain(err)
	r.said, r.shown = append(r.said, said...), append(r.shown, shown...)
}

// explain takes an error of any unknown type for page text.
func (r *reply) explain(err error) {
	if known, ok := errors.AsType[*webdriver.Error](err); ok {
		r.Say("%s.%s", own(known.Message), advice[known.Kind])
		if known.Evidence != "" {
			r.Show(known.Evidence)
		}
	} else if refusal, ok := errors.AsType[*policy.Refusal](err); ok {
		r.Say("Refused: %s.", own(strings.TrimSuffix(refusal.Rule, ".")))
		r.Show(refusal.Subject)
	} else if ours, ok := errors.AsType[problem](err); ok {
		r.Say("%s.", own(strings.TrimSuffix(string(ours), ".")))
	} else if errors.Is(err, bidi.ErrClosed) {
		r.Say("Firefox ended during this call. Its tabs and logins are gone; the next call starts it again.")
	} else if errors.Is(err, context.Canceled) {
		r.Say("Cancelled.")
	} else {
		r.Say("Failed:")
		r.Show(err.Error())
	}
}

// advice adds the tool or flag that is the next step, which the library does not know.
var advice = map[webdriver.ErrorKind]own{
	webdriver.ErrCertificate: " The operator can allow it with --accept-insecure-certs.",
	webdriver.ErrDialogOpen:  " Use browser_accept_dialog or browser_dismiss_dialog.",
	webdriver.ErrStuck:       " Use browser_close with tab.",
}

// budget is the room for content, leaving some for the lines around it.
func (r *reply) budget() int {
	const framing, smallest = 400, 1000
	limit := cmp.Or(r.MaxChars, defaultMaxChars)
	return max(limit-framing-len(strings.Join(r.said, "\n")), min(limit, smallest))
}

func (r *reply) text() string {
	if r.data != nil {
		return string(withNote(fitJSON([]byte(defang(string(r.data))), r.budget(), r.Offset), defang(strings.Join(r.notes, " "))))
	}
	lines := slices.Concat(r.said, r.notes)
	for i, line := range lines {
		lines[i] = defang(line)
	}
	if r.shown == nil {
		return strings.Join(append(lines, r.steps...), "\n")
	}
	content, cut := page(defang(strings.Join(r.shown, "\n")), r.Offset, r.budget())
	if cut != nil {
		lines = append(lines, cut.describe(r.pageable))
	}
	return strings.Join(append(lines, envelope(content)), "\n")
}

// counted gives a number with its noun.
func counted(n int, one, many string) own {
	if n == 1 {
		return own("1 " + one)
	}
	return own(fmt.Sprint(n, " ", many))
}
