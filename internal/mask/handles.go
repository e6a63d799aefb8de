package mask

import (
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// handleLength is enough that a page cannot guess a handle.
	handleLength   = 6
	maxHandles     = 4096
	maxHandleBytes = 4 << 20
	// maxLookups bounds the searches for origins that one reply causes.
	maxLookups = 500
	// A value shorter than this may be in another origin's text by chance, or as one of many guesses.
	unguessableLength = 16
)

// Handles remembers what the masks shown to one client stand for, such as
// [masked:k7x2qe]. The oldest are forgotten first. The zero value is ready to use.
type Handles struct {
	mu      sync.Mutex
	secrets map[string]original // by mask
	masks   map[original]string
	order   []string
	bytes   int
}

// An original is what a mask replaced, as it stood.
type original struct {
	value   string
	origins string // that have shown it, with spaces between
	quote   string // was put around the mask, which replaced a JSON number
	inURL   bool   // so it is percent-encoded already
}

func (h *Handles) maskFor(s original) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if mask, known := h.masks[s]; known {
		return mask
	}
	if h.secrets == nil {
		h.secrets, h.masks = map[string]original{}, map[original]string{}
	}
	mask := ""
	for mask == "" || h.secrets[mask].value != "" {
		mask = handleStart + strings.ToLower(rand.Text()[:handleLength]) + "]"
	}
	s.value = strings.Clone(s.value) // it may be part of a large body
	h.secrets[mask], h.masks[s], h.order, h.bytes = s, mask, append(h.order, mask), h.bytes+len(s.value)
	for len(h.order) > maxHandles || h.bytes > maxHandleBytes {
		oldest := h.secrets[h.order[0]]
		delete(h.secrets, h.order[0])
		delete(h.masks, oldest)
		h.order, h.bytes = h.order[1:], h.bytes-len(oldest.value)
	}
	return mask
}

func (h *Handles) secretOf(mask string) (original, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s, known := h.secrets[mask]
	return s, known
}

// Sources is what each origin has shown during one call. A secret belongs to an
// origin only if it is in that origin's own text, so a page gains nothing by
// repeating a mask, or by having a frame.
type Sources struct {
	mu      sync.Mutex
	texts   []source
	origins map[string]string // by value
	lookups int
}

type source struct{ origin, json string }

// Add notes a piece of JSON that came from an origin.
func (s *Sources) Add(origin, json string) {
	const maxSources = 256
	s.mu.Lock()
	defer s.mu.Unlock()
	if added := (source{origin, json}); !slices.Contains(s.texts, added) {
		s.texts = append(s.texts[max(0, len(s.texts)-maxSources):], added)
		clear(s.origins)
	}
}

// Origins lists those that have shown a value, with spaces between.
func (s *Sources) Origins(value string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if origins, known := s.origins[value]; known || s.lookups == maxLookups {
		return origins
	}
	s.lookups++
	var origins []string
	escaped := escapeJSON(value)
	for _, text := range s.texts {
		if !slices.Contains(origins, text.origin) && strings.Contains(text.json, escaped) {
			origins = append(origins, text.origin)
		}
	}
	if len(origins) > 1 && len(value) < unguessableLength {
		origins = nil
	}
	if s.origins == nil {
		s.origins = map[string]string{}
	}
	s.origins[value] = strings.TrimSpace(strings.Join(origins, " "))
	return s.origins[value]
}

func escapeJSON(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return out.String()[1 : out.Len()-len("\"\n")]
}

// Spelling says how far a text is as its origin wrote it.
type Spelling int

const (
	// Quoted text may have escapes that were added on the way. A secret with one gets no handle.
	Quoted Spelling = iota
	// Verbatim text is as the origin wrote it.
	Verbatim
)

var escapes = regexp.MustCompile(`\\|&#?\w+;`)

// WithHandles returns a masker with the same memory, whose masks have a handle
// wherever originsOf names an origin for the secret.
func (m *Masker) WithHandles(h *Handles, spelling Spelling, originsOf func(value string) string) *Masker {
	if m == nil {
		return nil
	}
	return &Masker{known: m.known, words: m.words, label: func(text string, hidden span) string {
		value := text[hidden.start:hidden.end]
		isCut := strings.Contains(value, "…") || strings.HasPrefix(text[hidden.end:], "…")
		if isCut || Holds(value) || len(value) > maxHandleBytes/64 || spelling == Quoted && escapes.MatchString(value) {
			return Hidden
		}
		origins := originsOf(value)
		if origins == "" {
			return Hidden
		}
		return h.maskFor(original{value, origins, hidden.quote, followsURL(text[:hidden.start])})
	}}
}

// followsURL reports whether what comes after a text is part of a URL or a form's body.
func followsURL(text string) bool {
	const maxURL = 2048
	text = text[max(0, len(text)-maxURL):]
	word := text[strings.LastIndexAny(text, " \t\r\n\"'<>")+1:]
	return strings.HasSuffix(word, "=") || strings.ContainsAny(word, "/?&")
}

// Whole hides all of a value.
func (m *Masker) Whole(value string) string {
	if m == nil || value == "" {
		return value
	}
	return m.replace(value, func(value string) []span { return []span{{end: len(value)}} })
}
