package webdriver

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"
)

// The page writes an element's number in its document between these. See page/refs.ts.
const (
	refStart = "\ufdd0"
	refEnd   = "\ufdd1"
)

// lastRef is shared by all browsers, so that no ref is reused, even after a restart.
var lastRef atomic.Int64

// document maps the numbers that a document gave its elements to refs.
type document struct {
	id    string
	count int
	runs  []refRun
}

// refRun is a run of element numbers that map to consecutive refs.
type refRun struct{ firstNumber, firstRef, length int }

// extend gives refs to the elements that the document has numbered since it last answered.
func (d *document) extend(id string, count int) {
	if d.id != id {
		*d = document{id: id}
	}
	if added := count - d.count; added > 0 {
		first := int(lastRef.Add(int64(added))) - added + 1
		d.runs = append(d.runs, refRun{firstNumber: d.count, firstRef: first, length: added})
		d.count = count
	}
}

func (d *document) numberOf(ref int) (int, bool) {
	i := slices.IndexFunc(d.runs, func(run refRun) bool { return ref >= run.firstRef && ref < run.firstRef+run.length })
	if i < 0 {
		return 0, false
	}
	return d.runs[i].firstNumber + ref - d.runs[i].firstRef, true
}

// writeRefs replaces each element number in text with its ref.
func (d *document) writeRefs(text string) string {
	if !strings.Contains(text, refStart) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for i, piece := range strings.Split(text, refStart) {
		digits, rest, closed := strings.Cut(piece, refEnd)
		number, err := strconv.Atoi(digits)
		if i == 0 || !closed || err != nil || number < 0 || number >= d.count {
			out.WriteString(piece)
			continue
		}
		run := d.runs[sort.Search(len(d.runs), func(i int) bool { return d.runs[i].firstNumber > number })-1]
		out.WriteString("@e")
		out.WriteString(strconv.Itoa(run.firstRef + number - run.firstNumber))
		out.WriteString(rest)
	}
	return out.String()
}

// locateRef finds the frame whose document has the ref, and names the element as the page knows it.
func (t *Tab) locateRef(ref int) (*Frame, target, error) {
	t.owner.mu.Lock()
	defer t.owner.mu.Unlock()
	for _, frame := range t.owner.frames {
		number, ok := frame.document.numberOf(ref)
		if !ok {
			continue
		}
		if frame.tab != t {
			return nil, target{}, elementFailure(ErrInvalid, "is in tab %s, not %s", frame.tab.name, t.name)
		}
		return frame, target{Kind: ByRef, Document: frame.document.id, Number: number}, nil
	}
	if int64(ref) > lastRef.Load() {
		return nil, target{}, elementFailure(ErrInvalid, "was never given out. Take a snapshot for refs")
	}
	return nil, target{}, elementFailure(ErrStale, "is stale: its element has left the page. Take a new snapshot")
}
