package tools

import (
	"fmt"
	"os"
	"slices"
	"time"

	"mcp-server-webdriver/internal/mask"
)

const maxAuditedChars = 2000

// typedArguments may hold a secret that no pattern would find, so the log never shows them.
var typedArguments = []string{"value", "text", "body", "headers", "fields", "steps"}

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

func (l *auditLog) record(tool string, raw []byte, c *call, started time.Time) error {
	if l == nil {
		return nil
	}
	entry := struct {
		Time       time.Time `json:"ts"`
		Tool       string    `json:"tool"`
		Arguments  any       `json:"arguments"`
		Tab        string    `json:"tab,omitempty"`
		URL        string    `json:"url,omitempty"`
		OK         bool      `json:"ok"`
		Error      string    `json:"error,omitempty"`
		DurationMS int64     `json:"duration_ms"`
	}{Time: started.UTC(), Tool: tool, OK: !c.failed, DurationMS: time.Since(started).Milliseconds()}
	given, _ := parseJSON(raw)
	if arguments, ok := given.(map[string]any); ok {
		entry.Arguments = audited(c.masker, "", arguments)
	}
	if c.Tab != nil {
		entry.Tab, entry.URL = c.Tab.Name(), clip(c.masker.Text(c.Tab.URL()), maxAuditedChars)
	}
	if c.failed {
		entry.Error = c.said[0]
	}
	line, err := encodeJSON(entry)
	if err == nil {
		_, err = l.file.Write(append(line, '\n')) // one write, so that concurrent lines do not mix
	}
	return err
}

func audited(masker *mask.Masker, key string, value any) any {
	// The selectors of a form's fields are worth keeping; a batch's steps get lines of their own.
	if items, ok := value.([]any); ok && key != "steps" {
		for i := range items {
			items[i] = audited(masker, "", items[i])
		}
		return items
	}
	if masker != nil && slices.Contains(typedArguments, key) {
		return mask.Hidden
	}
	switch value := value.(type) {
	case string:
		return clip(masker.Text(value), maxAuditedChars)
	case map[string]any:
		for name, inner := range value {
			value[name] = audited(masker, name, inner)
		}
	}
	return value
}

func (l *auditLog) close() error {
	if l == nil {
		return nil
	}
	return l.file.Close()
}
