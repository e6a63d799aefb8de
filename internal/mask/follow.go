package mask

import (
	"slices"
	"strings"
)

// A secret that one place gives away by its key or label may stand elsewhere without either.

// follow remembers the random tokens among the spans, and reports whether any was new. It returns the
// other values with a digit, such as a short code, which in a later text could be anything.
func (m *Masker) follow(text string, spans []span) (isNew bool, short []string) {
	const mostTokens, mostShort = 256, 16
	tokens := 0
	for _, found := range spans {
		value := text[found.start:found.end]
		switch {
		case found.mayBePublic || len(value) < minSecretLength || strings.Contains(value, Hidden) || m.known.has(value):
		case isOpaque(value) && isRandom(value):
			if tokens++; tokens <= mostTokens {
				m.known.add(&m.known.found, value)
			}
		case hasDigit(value) && !isName(value) && len(value) <= maxKeyLength && len(short) < mostShort && !slices.Contains(short, value):
			short = append(short, value)
		}
	}
	return tokens > 0, short
}

// Remembered hides only the secrets that have been seen before. It is for text
// that was masked before the rest of its reply was read.
func (m *Masker) Remembered(text string) string {
	if m == nil {
		return text
	}
	return m.replace(text, func(text string) []span {
		m.known.mu.RLock()
		defer m.known.mu.RUnlock()
		s := scan{text: text}
		s.findRemembered(m.known)
		return fitToJSON(text, merge(s.spans))
	})
}
