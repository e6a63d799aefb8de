package devtools

import (
	"fmt"
	"time"
)

// A call that is made loopCount times within loopPeriod is in a loop. Polling is slower.
const (
	loopCount    = 25
	loopPeriod   = 2 * time.Second
	maxRepeating = 500
)

// repetition counts the recent calls that are alike.
type repetition struct {
	since time.Time
	count int
	told  bool
}

// repeatKey is the same for calls that look identical, without their bodies being read.
func (e *exchange) repeatKey() string {
	return fmt.Sprint(e.request.Method, e.request.URL, e.request.BodySize, e.request.Headers.Get("Range"))
}

// noteRepeat makes a finding of the call that shows a loop, once for each page.
func (t *tabRecord) noteRepeat(e *exchange) {
	if t.repeating == nil || len(t.repeating) > maxRepeating {
		t.repeating = map[string]repetition{}
	}
	seen := t.repeating[e.repeatKey()]
	if e.start.Sub(seen.since) > loopPeriod {
		seen.since, seen.count = e.start, 0
	}
	if seen.count++; seen.count == loopCount && !seen.told {
		seen.told = true
		t.remark(e, fmt.Sprintf("is in a loop: it was requested %d times in %d ms", loopCount, e.start.Sub(seen.since).Milliseconds()), e.cursor)
	}
	t.repeating[e.repeatKey()] = seen
}
