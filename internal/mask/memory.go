package mask

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	minSecretLength = 6
	maxSecretLength = 4096
	// maxRemembered bounds each queue, so memory stays under 12 MB.
	maxRemembered = 1024
	// telltaleLength is how much of a secret gives it away when text is cut short.
	telltaleLength = 24
)

// everydayWords are poor passwords and usual cookie values.
var everydayWords = wordSet(`password secret masked undefined default enabled disabled accepted rejected declined
	granted denied allowed dismiss dismissed deleted system desktop mobile english welcome testing example
	administrator postgres localhost required invalid active hidden closed`)

// Text and attributes are serialised with only some characters escaped, and "+"
// in a URL may be a space or not. Decoding does not undo these, so they are remembered.
var spellings = []*strings.Replacer{
	strings.NewReplacer(),
	strings.NewReplacer(" ", "+"),
	strings.NewReplacer("+", " "),
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;"),
	strings.NewReplacer("&", "&amp;", `"`, "&quot;"),
}

// memory holds the remembered secrets. Those from headers and those found in text have
// their own queues, so that a flood of either cannot push out a typed password.
type memory struct {
	mu                   sync.RWMutex
	told, learned, found []string // oldest first
	sorted               []string // all queues
	// heads counts the secrets by a hash of their first bytes, which rules out
	// nearly every position of a text with one look.
	heads [1 << 16]uint16
}

// headHash hashes the last minSecretLength bytes shifted into window.
func headHash(window uint64) uint16 {
	return uint16(window << (64 - 8*minSecretLength) * 0x9E3779B97F4A7C15 >> 48)
}

func headOf(secret string) uint16 {
	var window uint64
	for _, c := range []byte(secret[:minSecretLength]) {
		window = window<<8 | uint64(c)
	}
	return headHash(window)
}

func (m *memory) add(queue *[]string, secret string) {
	secret = shorten(strings.TrimSpace(secret))
	if utf8.RuneCountInString(secret) < 4 || len(secret) < minSecretLength || everydayWords[strings.ToLower(secret)] ||
		strings.Contains(secret, Hidden) || strings.HasPrefix(secret, "http://") || strings.HasPrefix(secret, "https://") {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, spelling := range spellings {
		spelled := shorten(spelling.Replace(secret))
		place, present := slices.BinarySearch(m.sorted, spelled)
		if present && slices.Contains(*queue, spelled) {
			continue
		}
		spelled = strings.Clone(spelled) // it may be part of a large body
		m.sorted = slices.Insert(m.sorted, place, spelled)
		m.heads[headOf(spelled)]++
		if *queue = append(*queue, spelled); len(*queue) > maxRemembered {
			place, _ = slices.BinarySearch(m.sorted, (*queue)[0])
			m.heads[headOf(m.sorted[place])]--
			m.sorted = slices.Delete(m.sorted, place, place+1)
			*queue = slices.Delete(*queue, 0, 1)
		}
	}
}

func (m *memory) has(secret string) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.match(secret) == len(secret)
}

func shorten(secret string) string {
	return strings.ToValidUTF8(secret[:min(len(secret), maxSecretLength)], "")
}

// match returns the length of the longest secret that text starts with, or of
// a telltale start of one.
func (m *memory) match(text string) int {
	for len(text) >= minSecretLength {
		place, exact := slices.BinarySearch(m.sorted, text)
		if exact {
			return len(text)
		}
		before, after := 0, 0
		if place > 0 {
			before = commonPrefix(m.sorted[place-1], text)
		}
		if place < len(m.sorted) {
			after = commonPrefix(m.sorted[place], text)
		}
		if longest := max(before, after); longest >= telltaleLength {
			return longest
		}
		text = text[:before]
	}
	return 0
}

// commonPrefix counts whole characters of a, which is valid UTF-8.
func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

// findRemembered needs the memory's lock held.
func (s *scan) findRemembered(known *memory) {
	if len(known.sorted) == 0 {
		return
	}
	var window uint64
	done := 0
	for i, c := range []byte(s.text) {
		window = window<<8 | uint64(c)
		start := i + 1 - minSecretLength
		if known.heads[headHash(window)] == 0 || start < done {
			continue
		}
		end := start + known.match(s.text[start:])
		if end == start {
			continue
		}
		// A short word or number is the secret only where it stands alone.
		isPart := isAlnum(s.at(start-1)) || isAlnum(s.at(end))
		if found := s.text[start:end]; !isPart || len(found) >= longToken || !isWordOrNumber(found) {
			s.hide(start, end)
			done = end
		}
	}
}

func isWordOrNumber(text string) bool {
	s := scan{text: text}
	return s.skip(0, isLetter) == len(text) || s.skip(0, isDigit) == len(text)
}

// findWord finds a word where it stands alone. An escape such as \n before it is no part of it.
func (s *scan) findWord(word string) {
	for i := s.next(0, word); i < len(s.text); i = s.next(i+len(word), word) {
		if (!isAlnum(s.at(i-1)) || s.at(i-2) == '\\') && !isAlnum(s.at(i+len(word))) {
			s.hide(i, i+len(word))
		}
	}
}
