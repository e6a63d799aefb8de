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
	// MaxAuditedDocument bounds a document of which any part is examined, since axe-core indexes all of it.
	MaxAuditedDocument = 100_000
	maxAuditedFrames   = 50
	maxNodesPerRule    = 10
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
func AuditAccessibility(ctx context.Context, scope *webdriver.Element) (Accessibility, error) {
	var a accessibilityAudit
	if err := a.examine(ctx, scope, nil); err != nil {
		return Accessibility{}, err
	}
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
	if err := a.frames[0].Call(ctx, accessibilityScript.Func("judge").Slow(), &judged, a.partials[1:], maxNodesPerRule); err != nil {
		return Accessibility{}, err
	}
	found := Accessibility{Undecided: judged.Undecided, Skipped: a.skipped}
	indexes, nodes := make([][]int, len(a.frames)), make([][]*ViolatingNode, len(a.frames))
	for _, v := range judged.Violations {
		v.Violation.Nodes = make([]ViolatingNode, len(v.Nodes))
		for i, node := range v.Nodes {
			v.Violation.Nodes[i].Detail = node.Detail
			indexes[node.Frame], nodes[node.Frame] = append(indexes[node.Frame], node.Index), append(nodes[node.Frame], &v.Violation.Nodes[i])
		}
		found.Violations = append(found.Violations, v.Violation)
	}
	for number, frame := range a.frames {
		var descriptions []string
		if err := frame.Call(ctx, accessibilityScript.Func("describe"), &descriptions, append([]int{}, indexes[number]...)); err != nil && len(nodes[number]) > 0 {
			return Accessibility{}, err
		}
		for i, description := range descriptions {
			nodes[number][i].Element = description
		}
	}
	slices.SortStableFunc(found.Violations, func(a, b Violation) int { return slices.Index(impacts, a.Impact) - slices.Index(impacts, b.Impact) })
	return found, nil
}

// accessibilityAudit gathers the results of frames, depth first as axe-core wants them.
type accessibilityAudit struct {
	frames   []*webdriver.Frame
	partials []json.RawMessage // nil for a frame that was skipped
	elements int
	skipped  []string
}

func (a *accessibilityAudit) examine(ctx context.Context, scope *webdriver.Element, inherited json.RawMessage) error {
	if err := a.admit(ctx, scope); err != nil {
		return err
	}
	var examined struct {
		Partial   json.RawMessage
		OutOfTime []string
		Frames    []struct {
			Ref, Description string
			Context          json.RawMessage
		}
	}
	frame, err := scope.Call(ctx, accessibilityScript.Func("examine").Slow(), &examined, len(a.frames), inherited)
	if err != nil {
		return err
	}
	a.frames, a.partials = append(a.frames, frame), append(a.partials, examined.Partial)
	for _, check := range examined.OutOfTime {
		a.skipped = append(a.skipped, "the rest of "+check+", which ran out of time. Audit a smaller part")
	}
	for _, child := range examined.Frames {
		inner, err := frame.Locate(child.Ref).Frame(ctx)
		if err == nil {
			err = a.examine(ctx, inner.Page(), child.Context)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			a.partials, a.skipped = append(a.partials, nil), append(a.skipped, child.Description+": "+err.Error())
		}
	}
	return nil
}

func (a *accessibilityAudit) admit(ctx context.Context, scope *webdriver.Element) error {
	if len(a.frames) == maxAuditedFrames {
		return errors.New("there are too many frames. Audit this one by its ref")
	}
	var size struct{ InScope, InDocument int }
	if _, err := scope.Call(ctx, accessibilityScript.Func("size").Slow(), &size); err != nil {
		return err
	}
	switch total := a.elements + size.InScope; {
	case size.InDocument > MaxAuditedDocument:
		return &webdriver.Error{Kind: webdriver.ErrInvalid, Message: fmt.Sprintf("The page has %d elements, and axe-core is too slow for any part of one with over %d. Show fewer, as by filtering a list", size.InDocument, MaxAuditedDocument)}
	case total > MaxAuditedElements:
		return &webdriver.Error{Kind: webdriver.ErrInvalid, Message: fmt.Sprintf("There are %d elements to examine; the limit is %d. Audit one part at a time, by its selector", total, MaxAuditedElements)}
	}
	a.elements += size.InScope
	return nil
}
