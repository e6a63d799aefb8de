package mask

import (
	"encoding/hex"
	"html"
	"net/url"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth is how many encodings may lie around a secret, as with a URL in a
// parameter of a URL in a JSON body in a JSON reply.
const maxDepth = 3

// An encoding is a way to write text inside other text. The stretches that use
// it are decoded and searched like any text, so no finder needs to know of it.
type encoding struct {
	escape     string
	delimiters string // end a stretch
	space      string // the one byte that stands for a space
	// decode reads the escape that text starts with; length is 0 if it is none.
	decode func(text string) (decoded string, length int)
	encode func(text string) string
}

var encodings = []encoding{
	{`\`, "\"\n", " ", decodeJSONEscape, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace},
	{"%", "\"<> \t\r\n", "+", decodePercent, url.QueryEscape},
	{"&", "\"<>\n", " ", decodeEntity, strings.NewReplacer("&", "&amp;", `"`, "&quot;").Replace},
}

func (s *scan) findEncoded(e *encoding, known *memory, depth int) {
	end := 0
	for i := s.next(0, e.escape); i < len(s.text); i = s.next(max(i+1, end), e.escape) {
		if _, length := e.decode(s.text[i:]); length == 0 {
			continue
		}
		start := end + strings.LastIndexAny(s.text[end:i], e.delimiters) + 1
		decoded, length := e.decodeStretch(s.text[start:], i-start)
		end = start + length
		if len(decoded) < minSecretLength {
			continue
		}
		place := cursor{encoding: e, text: s.text[:end], encoded: start}
		for _, found := range findSecrets(decoded, known, depth+1) {
			s.spans = append(s.spans, span{place.seek(found.start), place.seek(found.end), e.encode(found.quote), found.mayBePublic})
		}
	}
}

// decodeStretch decodes text up to the first delimiter after its first escape.
func (e *encoding) decodeStretch(text string, firstEscape int) (decoded string, length int) {
	var out strings.Builder
	stops := e.escape + e.delimiters
	copied, i := 0, firstEscape
	for i < len(text) && text[i] == e.escape[0] {
		if piece, length := e.decode(text[i:]); length > 0 {
			out.WriteString(strings.ReplaceAll(text[copied:i], e.space, " "))
			out.WriteString(piece)
			i += length
			copied = i
		} else {
			i++
		}
		if offset := strings.IndexAny(text[i:], stops); offset >= 0 {
			i += offset
		} else {
			i = len(text)
		}
	}
	out.WriteString(strings.ReplaceAll(text[copied:i], e.space, " "))
	return out.String(), i
}

// A cursor turns rising positions in decoded text into positions in its source.
type cursor struct {
	*encoding
	text             string
	encoded, decoded int
}

func (c *cursor) seek(position int) int {
	for c.decoded < position {
		if c.text[c.encoded] == c.escape[0] {
			if piece, length := c.decode(c.text[c.encoded:]); length > 0 {
				c.encoded += length
				c.decoded += len(piece)
				continue
			}
		}
		c.encoded++
		c.decoded++
	}
	return c.encoded
}

func decodeJSONEscape(text string) (string, int) {
	if len(text) >= 2 {
		if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
			return "\"\\/\b\f\n\r\t"[i : i+1], 2
		}
	}
	first, ok := codeUnit(text)
	if !ok {
		return "", 0
	}
	if second, ok := codeUnit(text[6:]); ok {
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return string(pair), 12
		}
	}
	return string(first), 6
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || text[:2] != `\u` {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], []byte(text[2:6]))
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}

func decodePercent(text string) (string, int) {
	var decoded [1]byte
	if len(text) < 3 {
		return "", 0
	}
	if _, err := hex.Decode(decoded[:], []byte(text[1:3])); err != nil {
		return "", 0
	}
	return string(decoded[:]), 3
}

func decodeEntity(text string) (string, int) {
	const maxEntity = 10
	length := strings.IndexByte(text[:min(len(text), maxEntity)], ';') + 1
	decoded := html.UnescapeString(text[:length])
	if utf8.RuneCountInString(decoded) != 1 {
		return "", 0
	}
	return decoded, length
}
