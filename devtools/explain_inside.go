package devtools

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/inspector"
	"mcp-server-webdriver/webdriver"
)

const maxIneffective = 3

// Ineffective is a declaration that wins, and yet has no effect on the element.
type Ineffective struct {
	Property string
	// Reason is Firefox's, with what it suggests.
	Reason string
	Rule   *Rule
}

// explainInside adds what only the inspector sees. A question about properties gets only what concerns those.
func (r *Recorder) explainInside(ctx context.Context, e *Explanation, element *webdriver.Element, properties []string) error {
	frame, node, err := r.inspectable(ctx, element)
	if err != nil {
		return err
	}
	inactive, cssErr := inspector.InactiveCSS.Call(ctx, frame, node)
	if len(inactive.Reasons) > 0 {
		e.Ineffective, cssErr = r.ineffective(ctx, element, inactive.Reasons, properties)
	}
	if len(properties) > 0 {
		return cssErr
	}
	l, done := r.newLocator(ctx, frame.Tab(), reportTimeout)
	defer done()
	rendering, componentsErr := inspector.Components.Call(ctx, frame, node)
	e.Framework, e.isAround = rendering.Framework, rendering.IsAround
	e.Components, e.through = l.components(rendering.Components)
	node.All = true
	listening, err := inspector.Handlers.Call(ctx, frame, node)
	if err == nil {
		e.Listeners = l.listeners(listening, maxHandlers)
	}
	return errors.Join(cssErr, componentsErr, err)
}

// ineffective finds the page's own winning declarations among the properties that have a reason.
func (r *Recorder) ineffective(ctx context.Context, element *webdriver.Element, reasons map[string]string, asked []string) ([]Ineffective, error) {
	found, err := analyse[[]Ineffective](ctx, r, element, declaringFunc, slices.Collect(maps.Keys(reasons)), append([]string{}, asked...))
	if err != nil {
		return nil, err
	}
	cited := make([]*Rule, len(found.Result))
	for i, idle := range found.Result {
		found.Result[i].Reason, cited[i] = reasons[idle.Property], idle.Rule
	}
	err = r.placeRules(ctx, found.frame, found.Sources, cited)
	own := slices.DeleteFunc(found.Result, func(idle Ineffective) bool { return len(asked) == 0 && isLibrary(idle.Rule.At.URL) })
	return own[:min(len(own), maxIneffective)], err
}

func (e Explanation) writeInside(out *strings.Builder) {
	for _, idle := range e.Ineffective {
		out.WriteString("\n" + idle.Reason + "\n  " + idle.Rule.String())
	}
	e.writeComponents(out)
	listeners := e.Listeners
	// Beside a verdict on its looks, only its handlers are of interest.
	listeners.BuiltIn, listeners.Deaf = "", listeners.Deaf && e.Verdict == Usable
	if text := listeners.String(); text != "" {
		out.WriteString("\n" + text)
	}
	if e.Unseen != "" {
		out.WriteString("\nComponents, handlers and declarations without effect are not known without the inspector: " + e.Unseen)
	}
}
