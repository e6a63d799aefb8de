package toolkit

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mcp-server-webdriver/internal/mask"
	"mcp-server-webdriver/internal/reply"
)

const maxAuditedChars = 2000

// harmlessTexts are the arguments that say where and how a tool acts. Any other
// text may be a secret that no pattern would find, so the log never shows it.
var harmlessTexts = strings.Fields(`selector to submit url tab tabs session script condition attribute key modifiers name id since
	path save_path domain method resource_type properties prefix query color group device locale timezone user_agent
	firefox_binary geckodriver_log`)

// quotedText is how an error repeats an argument.
var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// auditLog is a file of JSON lines, one for each call. A nil log records nothing.
type auditLog struct{ file *os.File }

func openAuditLog(path string) (*auditLog, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--audit-log: %w", err)
	}
	return &auditLog{file}, nil
}

func (l *auditLog) record(raw []byte, c *Call, started time.Time) error {
	if l == nil {
		return nil
	}
	failure, failed := c.reply.Failure()
	entry := struct {
		Time       time.Time `json:"ts"`
		Tool       string    `json:"tool"`
		Arguments  any       `json:"arguments"`
		Tab        string    `json:"tab,omitempty"`
		URL        string    `json:"url,omitempty"`
		OK         bool      `json:"ok"`
		Error      string    `json:"error,omitempty"`
		DurationMS int64     `json:"duration_ms"`
	}{Time: started.UTC(), Tool: c.tool.Name, OK: !failed, DurationMS: time.Since(started).Milliseconds()}
	given, _ := parseJSON(raw)
	if arguments, ok := given.(map[string]any); ok {
		entry.Arguments = audited(c.Masker, c.tool.params(), arguments)
	}
	if c.Tab != nil {
		entry.Tab, entry.URL = c.Tab.Name(), reply.Clip(c.Masker.Text(c.Tab.URL()), maxAuditedChars)
	}
	if failed {
		if entry.Error = failure; c.Masker != nil {
			entry.Error = quotedText.ReplaceAllLiteralString(entry.Error, mask.Hidden)
		}
	}
	line, err := reply.EncodeJSON(entry)
	if err == nil {
		_, err = l.file.Write(append(line, '\n')) // one write, so that concurrent lines do not mix
	}
	return err
}

// audited keeps of a value only what its parameter makes harmless. p is nil for an argument that the tool does not have.
func audited(masker *mask.Masker, p *param, value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		// A batch's steps get lines of their own.
		if p != nil && p.kind == "array" && p.name != "steps" {
			item := *p.items
			item.name = p.name
			for i := range value {
				value[i] = audited(masker, &item, value[i])
			}
			return value
		}
	case map[string]any:
		if p != nil && p.kind == "object" && p.items == nil {
			for name, inner := range value {
				value[name] = audited(masker, p.field(name), inner)
			}
			return value
		}
	default:
		if text, isText := value.(string); isText && (masker == nil || isHarmless(p, value)) {
			return reply.Clip(masker.Text(text), maxAuditedChars)
		} else if isHarmless(p, value) {
			return value
		}
	}
	if masker == nil {
		return value
	}
	return mask.Hidden
}

func isHarmless(p *param, value any) bool {
	if p == nil || p.kind == "object" {
		return false
	}
	if _, err := p.coerce("", value); err != nil {
		return false
	}
	if text := fmt.Sprint(value); p.name == "key" && utf8.RuneCountInString(text) == 1 {
		return false // keys pressed one by one may spell a password
	}
	isText := p.kind == "string" || p.kind == "array"
	return !isText || p.enum != nil || slices.Contains(harmlessTexts, p.name)
}

func (l *auditLog) close() error {
	if l == nil {
		return nil
	}
	return l.file.Close()
}
