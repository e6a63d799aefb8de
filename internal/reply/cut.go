package reply

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// cut says which characters of a text are shown.
type cut struct{ from, to, total int }

func (c cut) describe(pageable bool) string {
	shown := fmt.Sprintf("Cut: showing characters %d to %d of %d.", c.from, c.to, c.total)
	switch {
	case c.to == c.total:
		return shown
	case pageable:
		return fmt.Sprintf("%s For the other %d, pass offset=%d or a larger max_chars.", shown, c.total-c.to, c.to)
	}
	return shown + " browser_snapshot and devtools_report have the rest."
}

// page returns up to limit characters from offset on. It ends with a line where that loses little.
func page(text string, offset, limit int) (string, *cut) {
	if offset == 0 && len(text) <= limit {
		return text, nil
	}
	total := utf8.RuneCountInString(text)
	rest := text[len(firstChars(text, offset)):]
	shown := firstChars(rest, limit)
	if len(shown) == len(text) {
		return text, nil
	}
	if lineEnd := strings.LastIndexByte(shown, '\n'); len(shown) < len(rest) && lineEnd > len(shown)*4/5 {
		shown = shown[:lineEnd+1]
	}
	from := min(offset, total)
	return shown, &cut{from: from, to: from + utf8.RuneCountInString(shown), total: total}
}

func firstChars(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[:i]
		}
		n--
	}
	return text
}

// Clip cuts a text to limit characters, and shows that it did.
func Clip(text string, limit int) string {
	if start := firstChars(text, limit); len(start) < len(text) {
		return start + "…"
	}
	return text
}
