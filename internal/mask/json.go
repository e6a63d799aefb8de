package mask

import (
	"encoding/json"
	"strings"
)

// fitToJSON keeps a valid JSON document valid: it narrows the spans to the
// insides of strings, and widens them to whole escapes and whole numbers.
func fitToJSON(text string, spans []span) []span {
	if len(spans) == 0 {
		return nil
	}
	if start := strings.TrimLeft(text, " \t\r\n"); start == "" || !isOneOf(start[0], `{["`) || !json.Valid([]byte(text)) {
		return spans
	}
	s := scan{text: text}
	inString := false
	for start, end := 0, 0; start < len(text) && len(spans) > 0; start = end {
		end = start + 1
		quote, isValue := "", inString
		switch c := text[start]; {
		case c == '"':
			inString, isValue = !inString, false
		case c == '\\':
			_, length := decodeJSONEscape(text[start:])
			end = start + length
		case !inString && (isAlnum(c) || c == '-'):
			end = s.skip(start, func(c byte) bool { return isAlnum(c) || isNumberByte(c) })
			quote, isValue = `"`, true
		}
		for len(spans) > 0 && spans[0].end <= start {
			spans = spans[1:]
		}
		if !isValue || len(spans) == 0 || spans[0].start >= end {
			continue
		}
		if last := len(s.spans) - 1; last >= 0 && s.spans[last].end == start {
			s.spans[last].end = end
			continue
		}
		if inString && spans[0].quote != `"` {
			quote = spans[0].quote // for a number in JSON within this string
		}
		s.spans = append(s.spans, span{start, end, quote, spans[0].mayBePublic})
	}
	return s.spans
}
