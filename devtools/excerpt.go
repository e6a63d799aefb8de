package devtools

import (
	"fmt"
	"strings"
)

const (
	maxKeptText = 8 << 10
	// cutMargin is kept beyond what is shown, so that the masker sees the whole of a secret that lies across the cut.
	cutMargin = 2 << 10
)

// excerpt is the start of a text that may have been too long to keep.
type excerpt struct {
	text  string
	total int
}

func excerptOf(text string, limit int) excerpt {
	if len(text) <= limit+cutMargin {
		return excerpt{text, len(text)}
	}
	return excerpt{strings.Clone(text[:limit+cutMargin]), len(text)}
}

// show masks an excerpt, and then cuts it to limit bytes.
func (r *Recorder) show(e excerpt, limit int) string {
	text := r.options.Mask(e.text)
	if e.total > len(e.text) {
		limit = max(min(limit, len(text)-cutMargin), 0)
	}
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return fmt.Sprintf("%s… (%d bytes in all)", strings.ToValidUTF8(text[:limit], ""), e.total)
}

// showStart is show for a text that is at hand.
func (r *Recorder) showStart(text string, limit int) string {
	return r.show(excerptOf(text, limit), limit)
}
