package devtools

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"mcp-server-webdriver/webdriver"
)

var (
	// axeSource is axe-core, unmodified, under the Mozilla Public License 2.0: see page/dist/axe.LICENSE.txt.
	//
	//go:embed page/dist/axe.min.js
	axeSource string
	//go:embed page/dist/accessibility.js
	accessibilitySource string
)

var accessibilityScript = webdriver.NewScript("accessibility", axeSource, accessibilitySource)

// The limits of [AuditAccessibility]. axe-core blocks the page while it works, at about half a millisecond an element.
const (
	// MaxAuditedElements bounds the elements examined, in all frames together.
	MaxAuditedElements = 10_000
	// AuditedPart is how many elements are examined at a time where there are more than that.
	AuditedPart      = 1000
	maxAuditedFrames = 50
	framesAtOnce     = 4
	maxNodesPerRule  = 10
)

var impacts = []string{"critical", "serious", "moderate", "minor"}

// Accessibility is what axe-core found.
type Accessibility struct {
	// Violations has the gravest first.
	Violations []Violation
	// Undecided counts, for each rule, the elements that only a person can judge.
	Undecided map[string]int
	// Skipped names the frames and checks that were left out, and why.
	Skipped []string
	// Elements counts those in the scope, without its frames'. Next is the skip that goes on with them, or 0 if none are left.
	Elements, Next int
}

// Violation is a rule that is broken.
type Violation struct {
	Rule, Impact, Help string
	// Count is how many elements break it. Nodes has the first ten.
	Count int
	Nodes []ViolatingNode
}

// ViolatingNode is an element that breaks a rule.
type ViolatingNode struct {
	// Element describes it, and ends with its ref.
	Element string
	Detail  string
}

func (a Accessibility) String() string {
	var lines []string
	for _, v := range a.Violations {
		lines = append(lines, fmt.Sprintf("%s %s (%d): %s", v.Impact, v.Rule, v.Count, v.Help))
		previous := ""
		for _, node := range v.Nodes {
			line := "  " + node.Element
			if node.Detail != previous && node.Detail != "" {
				line += ": " + node.Detail
			}
			lines, previous = append(lines, line), node.Detail
		}
		if more := v.Count - len(v.Nodes); more > 0 {
			lines = append(lines, fmt.Sprintf("  and %d more", more))
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(a.Undecided)) {
		lines = append(lines, fmt.Sprintf("undecided %s (%d)", rule, a.Undecided[rule]))
	}
	for _, frame := range a.Skipped {
		lines = append(lines, "not examined: "+frame)
	}
	return strings.Join(lines, "\n")
}

// AuditAccessibility runs axe-core's default rules on an element or a page, with its frames and shadow roots.
// If that is too large, or skip is not 0, it examines [AuditedPart] elements after the first skip.
func AuditAccessibility(ctx context.Context, scope *webdriver.Element, skip int) (Accessibility, error) {
	var a accessibilityAudit
	top := new(auditedFrame)
	if err := a.examine(ctx, top, scope, nil, max(skip, 0)); err != nil {
		return Accessibility{}, err
	}
	found := Accessibility{Elements: top.elements, Next: top.next}
	var partials []json.RawMessage
	top.walk(func(f *auditedFrame) {
		partials, found.Skipped = append(partials, f.partial), append(found.Skipped, f.skipped...)
	})
	var judged struct {
		Violations []struct {
			Violation
			Nodes []struct {
				Frame, Index int
				Detail       string
			}
		}
		Undecided map[string]int
	}
	if err := top.frame.Call(ctx, accessibilityScript.Func("judge").Slow(), &judged, partials[1:], maxNodesPerRule); err != nil {
		return Accessibility{}, err
	}
	found.Undecided = judged.Undecided
	indexes, nodes := make([][]int, len(a.frames)), make([][]*ViolatingNode, len(a.frames))
	for _, v := range judged.Violations {
		v.Violation.Nodes = make([]ViolatingNode, len(v.Nodes))
		for i, node := range v.Nodes {
			v.Violation.Nodes[i].Detail = node.Detail
			indexes[node.Frame], nodes[node.Frame] = append(indexes[node.Frame], node.Index), append(nodes[node.Frame], &v.Violation.Nodes[i])
		}
		found.Violations = append(found.Violations, v.Violation)
	}
	descriptions := make([][]string, len(a.frames))
	var describing errgroup.Group
	for number, f := range a.frames {
		if f.frame != nil {
			describing.Go(func() error {
				err := f.frame.Call(ctx, accessibilityScript.Func("describe"), &descriptions[number], append([]int{}, indexes[number]...))
				if len(nodes[number]) == 0 {
					return nil // it was called only to let go of its elements
				}
				return err
			})
		}
	}
	if err := describing.Wait(); err != nil {
		return Accessibility{}, err
	}
	for number := range nodes {
		for i, node := range nodes[number] {
			node.Element = descriptions[number][i]
		}
	}
	slices.SortStableFunc(found.Violations, func(a, b Violation) int { return slices.Index(impacts, a.Impact) - slices.Index(impacts, b.Impact) })
	return found, nil
}

// accessibilityAudit shares the limits among frames that are examined at the same time.
type accessibilityAudit struct {
	mu       sync.Mutex
	frames   []*auditedFrame // by the numbers that results know them by
	elements int
}

type auditedFrame struct {
	frame          *webdriver.Frame
	partial        json.RawMessage // nil for a frame that was skipped
	elements, next int
	skipped        []string
	children       []auditedFrame
}

// walk goes depth first, the order in which axe-core wants results.
func (f *auditedFrame) walk(visit func(*auditedFrame)) {
	visit(f)
	for i := range f.children {
		f.children[i].walk(visit)
	}
}

type innerFrame struct {
	Ref, Description string
	Context          json.RawMessage
}

func (a *accessibilityAudit) examine(ctx context.Context, f *auditedFrame, scope *webdriver.Element, inherited json.RawMessage, skip int) error {
	if _, err := scope.Call(ctx, accessibilityScript.Func("size").Slow(), &f.elements); err != nil {
		return err
	}
	number, count, err := a.admit(f, skip)
	if err != nil {
		return err
	}
	var examined struct {
		Partial   json.RawMessage
		OutOfTime []string
		Frames    []*innerFrame // nil for one outside the part
	}
	frame, err := scope.Call(ctx, accessibilityScript.Func("examine").Slow(), &examined, number, inherited, skip, count)
	if err != nil {
		return err
	}
	f.frame, f.partial, f.children = frame, examined.Partial, make([]auditedFrame, len(examined.Frames))
	if skip+count < f.elements {
		f.next = skip + count
	}
	for _, check := range examined.OutOfTime {
		f.skipped = append(f.skipped, "the rest of "+check+", which ran out of time. Audit a smaller part")
	}
	var children errgroup.Group
	children.SetLimit(framesAtOnce)
	for i, inner := range examined.Frames {
		if inner != nil {
			children.Go(func() error {
				if err := a.examineInner(ctx, &f.children[i], frame, inner); err != nil {
					f.children[i].skipped = append(f.children[i].skipped, inner.Description+": "+err.Error())
				}
				return context.Cause(ctx)
			})
		}
	}
	return children.Wait()
}

func (a *accessibilityAudit) examineInner(ctx context.Context, f *auditedFrame, outer *webdriver.Frame, inner *innerFrame) error {
	if a.admitted() >= maxAuditedFrames {
		return errAuditFull
	}
	frame, err := outer.Locate(inner.Ref).Frame(ctx)
	if err != nil {
		return err
	}
	if err := a.examine(ctx, f, frame.Page(), inner.Context, 0); err != nil || f.next == 0 {
		return err
	}
	var root string
	if err := frame.Call(ctx, accessibilityScript.Func("rootRef"), &root); err != nil {
		return err
	}
	return fmt.Errorf("all but the first %d of its %d elements. Go on with selector=%s skip=%[1]d", f.next, f.elements, root)
}

var errAuditFull = errors.New("the audit is full. Audit this frame by its ref")

func (a *accessibilityAudit) admitted() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.frames)
}

// admit numbers a frame, and says how many of its elements to examine.
func (a *accessibilityAudit) admit(f *auditedFrame, skip int) (number, count int, err error) {
	if skip >= f.elements {
		return 0, 0, &webdriver.Error{Kind: webdriver.ErrInvalid, Message: fmt.Sprintf("There are only %d elements, so skip must be less", f.elements)}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	room := MaxAuditedElements - a.elements
	if count = f.elements - skip; count > room || skip > 0 {
		count = min(count, AuditedPart)
	}
	if count > room {
		return 0, 0, errAuditFull
	}
	a.frames, a.elements = append(a.frames, f), a.elements+count
	return len(a.frames) - 1, count, nil
}
