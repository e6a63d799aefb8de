package devtools

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver"
)

// The limits of [AuditAccessibility]. axe-core blocks the page while it works, at about half a millisecond an element.
const (
	// AuditedPart is how many elements are examined at a time where there are more than that.
	AuditedPart      = 1000
	maxAuditedFrames = 50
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
	defer a.end(ctx)
	top := new(auditedDocument)
	if err := a.examineScope(ctx, top, scope, nil, max(skip, 0)); err != nil {
		return Accessibility{}, err
	}
	found := Accessibility{Elements: top.elements, Next: top.next}
	var partials []json.RawMessage
	top.walk(func(d *auditedDocument) {
		partials, found.Skipped = append(partials, d.partial), append(found.Skipped, d.skipped...)
	})

	var judged struct {
		Violations []struct {
			Violation
			Nodes []struct {
				Sandbox, Index int
				Detail         string
			}
		}
		Undecided map[string]int
	}
	if err := a.sandboxes[0].Call(ctx, judgeFunc, &judged, partials[1:], maxNodesPerRule); err != nil {
		return Accessibility{}, err
	}
	found.Undecided = judged.Undecided
	indexes, nodes := map[int][]int{}, map[int][]*ViolatingNode{} // by sandbox
	for _, v := range judged.Violations {
		v.Violation.Nodes = make([]ViolatingNode, len(v.Nodes))
		for i, node := range v.Nodes {
			v.Violation.Nodes[i].Detail = node.Detail
			indexes[node.Sandbox], nodes[node.Sandbox] = append(indexes[node.Sandbox], node.Index), append(nodes[node.Sandbox], &v.Violation.Nodes[i])
		}
		found.Violations = append(found.Violations, v.Violation)
	}
	for _, number := range slices.Sorted(maps.Keys(indexes)) {
		states, err := a.sandboxes[number].describe(ctx, indexes[number]...)
		if err != nil {
			return Accessibility{}, err
		}
		for i, state := range states {
			nodes[number][i].Element = state.Description
		}
	}
	slices.SortStableFunc(found.Violations, func(a, b Violation) int { return slices.Index(impacts, a.Impact) - slices.Index(impacts, b.Impact) })
	return found, nil
}
