package mask

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A span is a part of a text to hide.
type span struct {
	start, end int
	quote      string // goes around Hidden, where it replaces a JSON number
	// mayBePublic marks a value, such as a cookie's order number, that is hidden here but not elsewhere.
	mayBePublic bool
}

// A scan collects the spans of one text. Each of its finders jumps from one
// landmark to the next, and reads no byte more than a fixed number of times.
type scan struct {
	text  string
	spans []span
}

// findSecrets returns the spans to hide, in order and apart. depth counts the
// encodings that have been taken off the text.
func findSecrets(text string, known *memory, depth int) []span {
	s := scan{text: text}
	s.findAssignments()
	s.findMembers()
	s.findMultipartFields()
	s.findInTags()
	s.findJWTs()
	s.findAuthTokens()
	s.findURLPasswords()
	s.findAWSKeys()
	s.findURLKeys()
	s.findCommandPasswords()
	s.findEntries()
	s.findAnnouncedCodes()
	s.findAnnouncedTokens()
	s.findPrivateKeys()
	s.findByWords()
	s.findRemembered(known)
	if depth < maxDepth {
		for i := range encodings {
			s.findEncoded(&encodings[i], known, depth)
		}
	}
	return fitToJSON(text, merge(s.spans))
}

func (s *scan) hide(start, end int) {
	if start < end {
		s.spans = append(s.spans, span{start: start, end: end})
	}
}

// hideValue hides what is secret in a value that stands under a key of this kind.
func (s *scan) hideValue(k kind, start, end int) {
	value := s.text[start:end]
	switch {
	case !k.hides(value):
	case k == cookieList || k == setCookie:
		for cookie := range cookies(value, k) {
			if cookie.start < cookie.end {
				isToken := isCookieToken(cookie.name, value[cookie.start:cookie.end])
				s.spans = append(s.spans, span{start: start + cookie.start, end: start + cookie.end, mayBePublic: !isToken})
			}
		}
	case k == authorization:
		s.hide(start+schemeLength(value), end)
	default:
		s.hide(start, end)
	}
}

// at returns the byte at i, or a newline beyond either end of the text.
func (s *scan) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// next returns where the landmark next starts, from i on, or the text's length.
func (s *scan) next(i int, landmark string) int {
	if i < len(s.text) {
		if offset := strings.Index(s.text[i:], landmark); offset >= 0 {
			return i + offset
		}
	}
	return len(s.text)
}

// skip returns the first position from i on whose byte is not wanted.
func (s *scan) skip(i int, wanted func(byte) bool) int {
	for i < len(s.text) && wanted(s.text[i]) {
		i++
	}
	return i
}

// skipAtMost is skip for a run that may be passed many times, so that the time stays linear.
func (s *scan) skipAtMost(i, most int, wanted func(byte) bool) int {
	near := scan{text: s.text[:min(len(s.text), i+most)]}
	return near.skip(i, wanted)
}

// skipBack returns where the run of wanted bytes that ends before i starts,
// looking no further back than a key is long.
func (s *scan) skipBack(i int, wanted func(byte) bool) int {
	for limit := max(0, i-maxKeyLength); i > limit && wanted(s.text[i-1]); {
		i--
	}
	return i
}

// stringEnd returns where the string literal that opens at i closes or is cut short.
func (s *scan) stringEnd(i int) int {
	quote := s.text[i]
	for i++; i < len(s.text) && s.text[i] != quote && s.text[i] != '\n'; i++ {
		if s.text[i] == '\\' {
			i++
		}
	}
	return min(i, len(s.text))
}

func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end, len(b.quote)-len(a.quote)) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start <= merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// A cookie is a name and the place of its value in a header.
type cookie struct {
	name       string
	start, end int
}

// cookies lists the cookies of a Cookie header, or of Set-Cookie headers, one a line.
func cookies(header string, k kind) iter.Seq[cookie] {
	separator := ";"
	if k == setCookie {
		separator = "\n"
	}
	return func(yield func(cookie) bool) {
		offset := 0
		for part := range strings.SplitSeq(header, separator) {
			pair, _, _ := strings.Cut(part, ";")
			pair = strings.TrimRight(pair, " \r")
			name, value, named := strings.Cut(pair, "=")
			if !named {
				name, value = "", strings.TrimLeft(pair, " ")
			}
			if !yield(cookie{name, offset + len(pair) - len(value), offset + len(pair)}) {
				return
			}
			offset += len(part) + 1
		}
	}
}

var authSchemes = wordSet(`basic bearer digest dpop negotiate ntlm oauth token apikey aws4-hmac-sha256`)

// schemeLength measures the "Bearer " of an Authorization value, if it has one.
func schemeLength(value string) int {
	if scheme, _, found := strings.Cut(value[:min(len(value), 20)], " "); found && authSchemes[strings.ToLower(scheme)] {
		return len(scheme) + 1
	}
	return 0
}
