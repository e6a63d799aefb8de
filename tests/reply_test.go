//go:build integration

package tests

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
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
	if result.StructuredContent != nil || len(result.Content) > 2 || !utf8.ValidString(r.text) {
		s.t.Errorf("%s: the reply is not one valid text block: %+v", tool, result)
	}
	if strings.Count(r.text, envelopeBegin) != strings.Count(r.text, envelopeEnd) {
		s.t.Errorf("%s: the envelope's markers do not pair up:\n%s", tool, r.text)
	}
	return r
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
	if got := s.ok("browser_execute_js", args{"script": "return " + expression}).content(); got != wanted {
		s.t.Errorf("%s is %.2000s, want %.2000s", expression, got, wanted)
	}
}

func (r reply) has(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.text, part) {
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
