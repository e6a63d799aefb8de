package devtools

import (
	"slices"

	"mcp-server-webdriver/internal/inspector"
)

const maxBrowserWarnings = 5

// warningLevels gives the categories of Firefox's own warnings that are kept. The others, such as
// deprecations, come from healthy pages too. One that tells of something lost is an error, and so a finding.
var warningLevels = map[string]string{
	"cookiesOversize":      "error",
	"HTML_PARSER__DOCTYPE": "warn", // quirks mode
	"Iframe Sandbox":       "warn",
	"Security":             "warn", // a download that a sandbox forbids
	"Media":                "warn", // autoplay, and what cannot be decoded
}

// recordWarning takes what Firefox says about a page below the level of an error. BiDi leaves that out.
func (t *tabRecord) recordWarning(log inspector.Log, now Cursor) {
	switch log.Level = warningLevels[log.Category]; log.Level {
	case "error":
		t.recordLog(log, now)
	case "warn":
		m := messageOf(log)
		m.cursor = now
		t.warnings.add(m)
	}
}

// browserWarnings gives the first few that differ.
func (r *Recorder) browserWarnings(warnings []message) (texts []string) {
	for _, m := range warnings {
		if text := r.show(m.text, maxFindingText); len(texts) < maxBrowserWarnings && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
