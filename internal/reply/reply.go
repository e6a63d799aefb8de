// Package reply turns what a tool has to tell into its reply: masked, cut to size,
// and with all page text marked as untrusted.
package reply

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcp-server-webdriver/internal/mask"
	"mcp-server-webdriver/webdriver"
)

// Reply is a [Builder] as the dispatcher holds it.
type Reply struct {
	Builder
	steps  []batchStep
	failed bool
}

// A batchStep is the finished reply of a step, under a heading of ours.
type batchStep struct {
	heading Own
	reply   *Reply
}

func (s batchStep) text() string { return string(s.heading) + "\n" + s.reply.Text() }

// Remedies has the next step after each kind of error, which the library does not know. Each starts with a space.
type Remedies map[webdriver.ErrorKind]Own

var fixedRemedies = Remedies{
	webdriver.ErrCertificate:  " The operator can allow it with --accept-insecure-certs.",
	webdriver.ErrClickThrough: " devtools_explain names the rule.",
}

// New starts a reply of at most maxChars, or of the default size for 0.
func New(masker *mask.Masker, remedies Remedies, maxChars int) *Reply {
	return &Reply{Builder: Builder{Masker: masker, remedies: remedies, paging: Paging{MaxChars: maxChars}}}
}

// Select chooses the part that was asked for. It cannot raise a size given to [New].
func (r *Reply) Select(asked Paging) {
	r.paging.Offset = asked.Offset
	if asked.MaxChars > 0 && (r.paging.MaxChars == 0 || asked.MaxChars < r.paging.MaxChars) {
		r.paging.MaxChars = asked.MaxChars
	}
}

// AddStep adds the finished reply of a batch's step under a heading of ours, and returns its length.
func (r *Reply) AddStep(heading Own, step *Reply) int {
	added := batchStep{heading, step}
	r.steps, r.image = append(r.steps, added), cmp.Or(step.image, r.image)
	return len(added.text())
}

// maskAgain hides, in the first parts of the page text, the secrets that what came after them gave away.
func (r *Reply) maskAgain(parts int) {
	for i := range parts {
		r.page[i] = r.Masker.Remembered(r.page[i])
	}
}

// Failure returns the first line of a reply that has failed.
func (r *Reply) Failure() (line string, failed bool) {
	if !r.failed {
		return "", false
	}
	return r.own[0], true
}

// Result is the reply as MCP carries it.
func (r *Reply) Result() *mcp.CallToolResult {
	result := &mcp.CallToolResult{IsError: r.failed, Content: []mcp.Content{&mcp.TextContent{Text: r.Text()}}}
	if r.image != nil {
		result.Content = append(result.Content, r.image)
	}
	return result
}

// Fail puts the error first, and keeps what the tool had told so far.
func (r *Reply) Fail(err error) {
	own, page := r.own, r.page
	r.own, r.page, r.data, r.failed, r.paging.Offset = nil, nil, nil, true, 0
	r.Explain(err)
	r.own, r.page = append(r.own, own...), append(r.page, page...)
}

// budget is the room for content, leaving some for the lines around it.
func (r *Builder) budget() int {
	const framing, smallest = 400, 1000
	limit := cmp.Or(r.paging.MaxChars, DefaultMaxChars)
	return max(limit-framing-len(strings.Join(r.own, "\n")), min(limit, smallest))
}

// Text is the reply as the client gets it.
func (r *Reply) Text() string {
	if r.data != nil {
		return string(withNote(fitJSON([]byte(defang(string(r.data))), r.budget(), r.paging.Offset), defang(strings.Join(r.notes, " "))))
	}
	lines := slices.Concat(r.own, r.notes)
	for i, line := range lines {
		lines[i] = defang(line)
	}
	if r.page == nil {
		for i, step := range r.steps {
			if earlier := step.reply; i < len(r.steps)-1 {
				earlier.maskAgain(len(earlier.page))
				if earlier.data != nil {
					earlier.data = []byte(earlier.Masker.Remembered(string(earlier.data)))
				}
			}
			lines = append(lines, step.text())
		}
		return strings.Join(lines, "\n")
	}
	r.maskAgain(len(r.page) - 1)
	content, cut := page(defang(strings.Join(r.page, "\n")), r.paging.Offset, r.budget())
	if cut != nil {
		lines = append(lines, cut.describe(r.Pageable))
	}
	return strings.Join(append(lines, envelope(content)), "\n")
}

// cut says which characters of a text are shown.
type cut struct{ from, to, total int }

func (c cut) describe(pageable bool) string {
	shown := fmt.Sprintf("Cut: showing characters %d to %d of %d.", c.from, c.to, c.total)
	switch {
	case c.to == c.total:
		return shown
	case pageable:
		return fmt.Sprintf("%s For the other %d, pass offset=%d or a larger max_chars.", shown, c.total-c.to, c.to)
	}
	return shown + " browser_snapshot and devtools_report have the rest."
}

// page returns up to limit characters from offset on. It ends with a line where that loses little.
func page(text string, offset, limit int) (string, *cut) {
	if offset == 0 && len(text) <= limit {
		return text, nil
	}
	total := utf8.RuneCountInString(text)
	rest := text[len(firstChars(text, offset)):]
	shown := firstChars(rest, limit)
	if len(shown) == len(text) {
		return text, nil
	}
	if lineEnd := strings.LastIndexByte(shown, '\n'); len(shown) < len(rest) && lineEnd > len(shown)*4/5 {
		shown = shown[:lineEnd+1]
	}
	from := min(offset, total)
	return shown, &cut{from: from, to: from + utf8.RuneCountInString(shown), total: total}
}

func firstChars(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[:i]
		}
		n--
	}
	return text
}

// Clip cuts a text to limit characters, and shows that it did.
func Clip(text string, limit int) string {
	if start := firstChars(text, limit); len(start) < len(text) {
		return start + "…"
	}
	return text
}
