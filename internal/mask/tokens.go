package mask

import "strings"

func isBase64URL(c byte) bool { return isAlnum(c) || c == '-' || c == '_' }

// findJWTs finds JSON Web Tokens, also ones that are cut short after the header.
func (s *scan) findJWTs() {
	const landmark = "eyJ" // `{"` in base64
	const minHeader = 15   // {"alg":"x"}
	for i := s.next(0, landmark); i < len(s.text); i = s.next(i, landmark) {
		start := i
		i = s.skip(i, isBase64URL)
		if i-start < minHeader || s.at(i) != '.' || !strings.HasPrefix(s.text[i:], ".e") && !s.hasSegmentsAfter(i) {
			continue
		}
		i = s.skip(i, func(c byte) bool { return isBase64URL(c) || c == '.' })
		s.hide(start, start+len(strings.TrimRight(s.text[start:i], ".")))
	}
}

// hasSegmentsAfter recognises an encrypted token, whose second part is not JSON.
func (s *scan) hasSegmentsAfter(dot int) bool {
	second := s.skip(dot+1, isBase64URL)
	return s.at(second) == '.' && s.skip(second+1, isBase64URL)-second > longToken
}

// findAuthTokens finds what follows "Bearer" and "Basic", unless it is prose.
func (s *scan) findAuthTokens() {
	for _, scheme := range []string{"Bearer ", "bearer ", "Basic "} {
		for i := s.next(0, scheme); i < len(s.text); i = s.next(i+1, scheme) {
			start := i + len(scheme)
			end := s.skip(start, func(c byte) bool { return isBase64URL(c) || isOneOf(c, ".~+/|%") })
			padded := s.skip(end, func(c byte) bool { return c == '=' })
			token := strings.TrimRight(s.text[start:padded], ".")
			isToken := isOpaque(token)
			if scheme == "Basic " {
				_, isToken = basicPassword(token)
				isToken = isToken && len(token)%4 == 0 && token[1:] != strings.ToLower(token[1:])
			}
			// A challenge has parameters instead: Bearer resource_metadata="…".
			isParameter := padded == end+1 && s.at(padded) == '"' && isAlnum(s.at(padded+1))
			if isToken && !isParameter {
				s.hide(start, start+len(token))
			}
		}
	}
}

// findURLPasswords finds the password in scheme://user:password@host.
func (s *scan) findURLPasswords() {
	const landmark = "://"
	for i := s.next(0, landmark); i < len(s.text); i = s.next(i+1, landmark) {
		start := i + len(landmark)
		authority := s.text[start:s.skip(start, func(c byte) bool { return c > ' ' && !isOneOf(c, "/?#\"<>\\") })]
		if colon := strings.IndexByte(authority, ':'); colon >= 0 {
			s.hide(start+colon+1, start+strings.LastIndexByte(authority, '@'))
		}
	}
}
