package mask

import (
	"regexp"
	"sort"
	"strings"
)

const handleStart = "[masked:"

var withHandle = regexp.MustCompile(`\[masked:[a-z0-9]{6}\]`)

// Plain takes the handles out of a text's masks.
func Plain(text string) string {
	if !strings.Contains(text, handleStart) {
		return text
	}
	return withHandle.ReplaceAllLiteralString(text, Hidden)
}

// replace writes a mask for each span that find gives. A mask that is there already stays.
func (m *Masker) replace(text string, find func(string) []span) string {
	spans := spansAroundHandles(text, find)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, hidden := range spans {
		mask := Hidden
		if value := text[hidden.start:hidden.end]; Plain(value) == Hidden {
			mask = value
		} else if m.label != nil {
			mask = m.label(text, hidden)
		}
		out.WriteString(text[done:hidden.start])
		out.WriteString(hidden.quote + mask + hidden.quote)
		done = hidden.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// spansAroundHandles shows find only plain masks, so that no finder needs to know of handles.
func spansAroundHandles(text string, find func(string) []span) []span {
	if !strings.Contains(text, handleStart) {
		return find(text)
	}
	const extra = len(":") + handleLength
	masks := withHandle.FindAllStringIndex(text, -1)
	// place turns a position in the plain text into one in text. Within a mask, it gives that edge of it.
	place := func(position, edge int) int {
		before := sort.Search(len(masks), func(i int) bool { return masks[i][1]-(i+1)*extra > position })
		if position += before * extra; before < len(masks) && position > masks[before][0] {
			return masks[before][edge]
		}
		return position
	}
	spans := find(Plain(text))
	for i, found := range spans {
		spans[i].start, spans[i].end = place(found.start, 0), place(found.end, 1)
	}
	return merge(spans)
}
