package mask

import (
	"strings"
	"unicode/utf8"
)

// Keys and values turn up in data and in prose or code alike. Where the syntax
// says data (a query, a form, an object) any value under a secret-like key is
// hidden; elsewhere only one that looks like a token.

func isKeyByte(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' || c == '.' }
func isFormByte(c byte) bool { return isKeyByte(c) || isOneOf(c, "[]%$") }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }

// findAssignments finds key=value and key = "value".
func (s *scan) findAssignments() {
	end := 0 // of the last bare value, which may hold further pairs
	for i := s.next(0, "="); i < len(s.text); i = s.next(i+1, "=") {
		keyEnd := s.skipBack(i, isBlank)
		keyStart := s.skipBack(keyEnd, isFormByte)
		if keyStart == keyEnd {
			continue
		}
		k := classify(s.text[keyStart:keyEnd])
		if k == plain {
			continue
		}
		before := s.at(keyStart - 1)
		if start := s.skip(i+1, isBlank); isQuote(s.at(start)) && !isOneOf(before, "?&") {
			if end := s.stringEnd(start); k >= doubtful && isOpaque(s.text[start+1:end]) {
				s.hide(start+1, end)
			}
			continue
		}
		start := i + 1
		if keyEnd != i || isOneOf(s.at(start), "={") || strings.HasPrefix(s.text[start:], "${") {
			continue
		}
		if end < start {
			end = s.bareValueEnd(start)
		}
		value := s.text[start:end]
		inForm := isOneOf(before, "?&#;") || s.at(end) == '&'
		if inForm && k == doubtfulInURL && len(value) >= longToken {
			k = doubtful
		}
		alone := isOneOf(before, "\n\"") && isOneOf(s.at(end), "\r\n\"") && !isCall(value)
		if k.hides(value) && (inForm || alone || isOpaque(value)) {
			s.hide(start, end)
		}
	}
}

func isCall(value string) bool { return strings.Contains(value[:min(len(value), maxKeyLength)], "(") }

// bareValueEnd returns where an unquoted value ends, less the punctuation of
// the sentence or code around it. A JSON escape ends it too: what follows is
// judged once it is decoded.
func (s *scan) bareValueEnd(start int) int {
	end := start
	for ; end < len(s.text); end++ {
		c, following := s.text[end], s.at(end+1)
		if c <= ' ' || isOneOf(c, "&#\"<>`") || c == '\\' && isOneOf(following, `"\/bfnrtu`) ||
			c == '\'' && isOneOf(following, "),;+}]") || c == ')' && following == '[' {
			break
		}
	}
	if s.at(end) == '&' {
		return end
	}
	return start + len(strings.TrimRight(s.text[start:end], ".,;:)}'"))
}

// findMembers finds "key": value in JSON and logged objects, and key: value in
// headers and logs.
func (s *scan) findMembers() {
	// In {"name": "token", "value": …} and "token": {"value": …} the key that
	// counts stands earlier in the object.
	var owner kind
	ownerEnd := 0
	// The members of an "errors" object say what is wrong with each field, in any language.
	errorsEnd := 0
	own := func(k kind, from int) {
		if owner = k; ownerEnd < from {
			ownerEnd = s.next(from, "}")
		}
	}
	for i := s.next(0, ":"); i < len(s.text); i = s.next(i+1, ":") {
		key, inObject := s.keyBefore(i)
		if key == "" {
			continue
		}
		if brace := s.skip(i+1, isSpace); s.at(brace) == '{' && errorsEnd < brace && strings.HasSuffix(strings.ToLower(key), "errors") {
			errorsEnd = s.next(brace, "}")
		}
		k := classify(key)
		if key == "value" && i < ownerEnd {
			k = owner
		}
		names := inObject && (key == "name" || key == "key" || key == "type")
		if k < doubtful && !names {
			continue
		}
		start, amongErrors := s.skip(i+1, isSpace), i < errorsEnd
		hideString := func(start, end int) {
			text := s.text[start:end]
			isComplaint := amongErrors && !isRandom(text) && (strings.Contains(text, " ") || !hasDigit(text) || text[0] >= utf8.RuneSelf || text[0] == '\\')
			if k != secret || !isComplaint && !isMessage(key, text) && (key != "token" || !ticker.MatchString(text)) {
				s.hideValue(k, start, end)
			}
		}
		switch first := s.at(start); {
		case names:
			if isQuote(first) {
				name := s.text[start+1 : s.stringEnd(start)]
				if named := classify(name); named >= doubtful && (key != "type" || name == "password") {
					own(named, start)
				}
			}
		case isQuote(first):
			if end := s.stringEnd(start); inObject || isOpaque(s.text[start+1:end]) {
				hideString(start+1, end)
			}
		case inObject && first == '{':
			own(k, start)
		case inObject && first == '[':
			i = s.eachString(start, hideString)
		case inObject && (isDigit(first) || first == '-') && s.hideNumber(k, start):
		case strings.HasPrefix(key, "--") && isStyleValue(s.text[start:s.skip(start, isStyleByte)]):
		case !inObject && namesToken(key, s.text[start:s.skipAtMost(start, maxKeyLength, isKeyByte)]):
		case start == s.skip(i+1, isBlank):
			i = max(i, s.hideLineValue(k, start)-1)
		}
	}
}

// keyBefore returns the key that ends at a colon, and whether it is written as
// the key of an object.
func (s *scan) keyBefore(colon int) (key string, inObject bool) {
	end := s.skipBack(colon, isBlank)
	if quote := s.at(end - 1); isQuote(quote) {
		start := s.skipBack(end-1, func(c byte) bool { return c != quote && c != '\n' })
		if s.at(end-2) == '\\' || s.at(start-1) != quote && end-1-start < maxKeyLength {
			return "", false
		}
		return s.text[start : end-1], true
	}
	start := s.skipBack(end, isBase64URL)
	if s.at(start-1) == ' ' && isLetter(s.at(start-2)) {
		before := s.skipBack(start-1, isLetter)
		switch qualifier, word := strings.ToLower(s.text[before:start-1]), strings.ToLower(s.text[start:end]); {
		case harmlessPairs[qualifier+word] || word == "pass" && !accountWords[qualifier]:
			return "", false
		case word == "key":
			start = before // "API key"
		}
	}
	return s.text[start:end], isOneOf(s.at(s.skipBack(start, isSpace)-1), "{,")
}

// eachString visits the strings that an array starts with, and returns where
// they end.
func (s *scan) eachString(bracket int, visit func(start, end int)) int {
	i := s.skip(bracket+1, isSpace)
	for isQuote(s.at(i)) {
		end := s.stringEnd(i)
		visit(i+1, end)
		if i = s.skip(end+1, isSpace); s.at(i) != ',' {
			break
		}
		i = s.skip(i+1, isSpace)
	}
	return i
}

// hideNumber reports whether the member's value is a number. One of fewer than
// three digits is a flag or a count.
func (s *scan) hideNumber(k kind, start int) bool {
	end := s.skip(start, isNumberByte)
	if after := s.skip(end, isSpace); after < len(s.text) && !isOneOf(s.text[after], ",}") {
		return false
	}
	if end-start >= 3 && k.hides(s.text[start:end]) {
		s.spans = append(s.spans, span{start: start, end: end, quote: `"`})
	}
	return true
}

func isStyleByte(c byte) bool { return isKeyByte(c) || isOneOf(c, "#+/=") }

// isStyleValue knows the colours and lengths of design tokens, as in --token-gap: 1.25rem.
func isStyleValue(value string) bool {
	const maxLength = len("#rrggbbaa")
	if digits, isColour := strings.CutPrefix(value, "#"); isColour {
		return len(value) <= maxLength && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	return cssUnits[strings.TrimLeft(value, "+-.0123456789")]
}

var cssUnits = wordSet(`px em rem ch ex lh pt vw vh vmin vmax dvh svh fr s ms deg`)

func isNumberByte(c byte) bool { return isDigit(c) || isOneOf(c, "+-.eE") }

// hideLineValue handles the unquoted value of a header or log line, and returns
// how far it has dealt with the text.
func (s *scan) hideLineValue(k kind, start int) int {
	if k == cookieList || k == setCookie {
		if s.at(s.skip(start, isKeyByte)) != '=' {
			return start
		}
		end := start
		for !isOneOf(s.at(end), "\r\n\"\\<") && (s.at(end) != ':' || !isBlank(s.at(end+1))) {
			end++
		}
		for cookie := range cookies(s.text[start:end], k) {
			value, _, _ := strings.Cut(s.text[start+cookie.start:start+cookie.end], " ")
			if isOpaque(value) {
				s.hide(start+cookie.start, start+cookie.start+len(value))
			}
		}
		return end
	}
	if k == authorization {
		start += schemeLength(s.text[start:])
	}
	end := s.skip(start, func(c byte) bool { return c > ' ' && !isOneOf(c, "\"'`,;<>\\()[]{}") })
	value := strings.TrimRight(s.text[start:end], ".:")
	endsClause := !isBlank(s.at(end)) || !isAlnum(s.at(end+1))
	if isOpaque(value) && (k != doubtful || !numberedWord.MatchString(value)) && !isOneOf(s.at(end), "([") && (endsClause || len(value) >= longToken) {
		s.hide(start, start+len(value))
	}
	return start + len(value)
}

// findEntries finds the pairs in a list such as [["password", "…"]], which is how scripts give a form or storage.
func (s *scan) findEntries() {
	for i := s.next(0, `["`); i < len(s.text); i = s.next(i+1, `["`) {
		before := s.skipBack(i, isSpace)
		if s.at(before-1) != '[' && (s.at(before-1) != ',' || s.at(before-2) != ']') {
			continue
		}
		keyEnd := s.stringEnd(i + 1)
		start := s.skip(keyEnd+2, isBlank)
		if s.at(keyEnd+1) != ',' || s.at(start) != '"' {
			continue
		}
		key, end := s.text[i+2:keyEnd], s.stringEnd(start)
		if s.at(end+1) != ',' && !isMessage(key, s.text[start+1:end]) {
			s.hideValue(classify(key), start+1, end)
		}
	}
}

// findMultipartFields finds the fields of a multipart/form-data body.
func (s *scan) findMultipartFields() {
	const landmark = `form-data; name="`
	for i := s.next(0, landmark); i < len(s.text); i = s.next(i+1, landmark) {
		nameEnd := s.stringEnd(i + len(landmark) - 1)
		k := classify(s.text[i+len(landmark) : nameEnd])
		if k < doubtful || s.at(nameEnd+1) == ';' { // a file
			continue
		}
		const maxPartHeaders = 512
		headers := s.text[nameEnd:min(len(s.text), nameEnd+maxPartHeaders)]
		for _, blankLine := range []string{"\r\n\r\n", "\n\n"} {
			if offset := strings.Index(headers, blankLine); offset >= 0 {
				start := nameEnd + offset + len(blankLine)
				i = s.next(start, blankLine[:len(blankLine)/2]+"--")
				s.hideValue(k, start, i)
				break
			}
		}
	}
}
