//go:build integration

package tests

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcp-server-webdriver/internal/mask"
)

const (
	envelopeBegin = "-----BEGIN UNTRUSTED CONTENT-----"
	envelopeEnd   = "-----END UNTRUSTED CONTENT-----"
)

type args = map[string]any

// reply is a tool's answer. Its checks return it, so that they chain.
type reply struct {
	t      testing.TB
	tool   string
	text   string
	image  *mcp.ImageContent
	failed bool
}

// call calls a tool, and checks what must hold of every reply.
func (s *server) call(tool string, arguments args) reply {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 90*time.Second)
	defer cancel()
	result, err := s.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		s.t.Fatalf("%s: %v", tool, err)
	}
	r := reply{t: s.t, tool: tool, text: result.Content[0].(*mcp.TextContent).Text, failed: result.IsError}
	if len(result.Content) > 1 {
		r.image = result.Content[1].(*mcp.ImageContent)
	}
	if result.StructuredContent != nil || len(result.Content) > 2 {
		s.t.Errorf("%s: the reply is not one text block: %+v", tool, result)
	}
	if strings.Count(r.text, envelopeBegin) != strings.Count(r.text, envelopeEnd) {
		s.t.Errorf("%s: the envelope's markers do not pair up:\n%s", tool, r.text)
	}
	return r
}

// abandon calls a tool and ignores what comes of it, for a call that the test interrupts.
func (s *server) abandon(ctx context.Context, tool string, arguments args) {
	_, _ = s.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
}

// ok calls a tool that must succeed.
func (s *server) ok(tool string, arguments args) reply {
	s.t.Helper()
	r := s.call(tool, arguments)
	if r.failed {
		s.t.Fatalf("%s %.300v failed:\n%.3000s", tool, arguments, r.text)
	}
	return r
}

// fails calls a tool that must fail.
func (s *server) fails(tool string, arguments args) reply {
	s.t.Helper()
	r := s.call(tool, arguments)
	if !r.failed {
		s.t.Fatalf("%s %.300v succeeded:\n%.3000s", tool, arguments, r.text)
	}
	return r
}

func (s *server) snapshot() reply {
	s.t.Helper()
	return s.ok("browser_snapshot", nil)
}

func (s *server) click(selector string) reply {
	s.t.Helper()
	return s.ok("browser_click", args{"selector": selector})
}

func (s *server) fill(selector, value string) reply {
	s.t.Helper()
	return s.ok("browser_fill", args{"selector": selector, "value": value})
}

// expect fails unless a JavaScript expression has this value, as JSON.
func (s *server) expect(expression, wanted string) {
	s.t.Helper()
	if got := s.script("return " + expression).content(); got != wanted {
		s.t.Errorf("%s is %.2000s, want %.2000s", expression, got, wanted)
	}
}

// has takes "[masked]" to match a mask with any handle.
func (r reply) has(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.text, part) && !strings.Contains(mask.Plain(r.text), part) {
			r.t.Errorf("%s lacks %q:\n%.3000s", r.tool, part, r.text)
		}
	}
	return r
}

func (r reply) lacks(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.text, part) {
			r.t.Errorf("%s has %q:\n%.3000s", r.tool, part, r.text)
		}
	}
	return r
}

// match returns the last group of a regular expression's first match.
func (r reply) match(pattern string) string {
	r.t.Helper()
	groups := regexp.MustCompile(pattern).FindStringSubmatch(r.text)
	if groups == nil {
		r.t.Fatalf("%s does not match %q:\n%.3000s", r.tool, pattern, r.text)
	}
	return groups[len(groups)-1]
}

// ref returns the first ref after some text on one line, as in ref(`button "Save"`).
func (r reply) ref(after string) string {
	r.t.Helper()
	return r.match(regexp.QuoteMeta(after) + `.*?(@e\d+)`)
}

// content returns what is inside the envelope.
func (r reply) content() string {
	r.t.Helper()
	return r.match(`(?s)\[UNTRUSTED CONTENT \([^\n]*\n` + envelopeBegin + `\n(.*?)\n` + envelopeEnd)
}

// decoded reads a reply that must be JSON and nothing else.
func decoded[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.text), &value); err != nil {
		r.t.Fatalf("%s: %v:\n%.3000s", r.tool, err, r.text)
	}
	return value
}

func decodeImage(t testing.TB, data []byte) image.Image {
	t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// picture checks the size of the reply's image, and the colour at its middle.
func (r reply) picture(width, height int, colour string) {
	r.t.Helper()
	picture := decodeImage(r.t, r.image.Data)
	red, green, blue, _ := picture.At(width/2, height/2).RGBA()
	seen := map[[3]bool]string{{true, false, false}: "red", {false, false, true}: "blue", {true, true, true}: "white"}[[3]bool{red > 0xc000, green > 0xc000, blue > 0xc000}]
	if size := picture.Bounds().Size(); size != image.Pt(width, height) || seen != colour {
		r.t.Errorf("the image is %v and %q, want %dx%d and %q", size, seen, width, height, colour)
	}
}

type listedTab struct {
	Tab, URL, Title, Session, Dialog string
	Selected                         bool
	Persons                          bool `json:"persons_own"`
}

func (s *server) listedTabs() []listedTab {
	s.t.Helper()
	return decoded[[]listedTab](s.ok("browser_tabs", nil))
}

func (s *server) script(body string) reply {
	s.t.Helper()
	return s.ok("browser_execute_js", args{"script": body})
}

// byRef turns pairs of a control's role and name and its value into a form's fields.
func byRef(seen reply, pairs ...[2]string) (fields []args) {
	for _, pair := range pairs {
		fields = append(fields, args{"selector": seen.ref(pair[0]), "value": pair[1]})
	}
	return fields
}
