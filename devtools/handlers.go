package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/inspector"
	"mcp-server-webdriver/webdriver"
)

const (
	maxHandlers      = 6
	maxClickHandlers = 3
)

// Handler is a function that an element's events reach, found behind its framework's wrappers.
type Handler struct {
	// Type is the event's.
	Type string
	// On names the node that it is on, unless that is the element. Selector is what it is delegated for.
	On, Selector string
	// At has no URL for a handler that is an attribute, whose code is then the Text.
	At Place
}

func (h Handler) String() string {
	text := h.Type
	if h.On != "" {
		text += " on " + h.On
	}
	if h.Selector != "" {
		text += " for " + h.Selector
	}
	switch {
	case h.At.URL != "":
		text += " at " + h.At.String()
	case h.At.Text != "":
		text += " as an attribute"
	default:
		text += " (its place is unknown)"
	}
	if h.At.Text != "" {
		text += " > " + h.At.Text
	}
	return text
}

// Listeners says what an element's events reach.
type Listeners struct {
	// Handlers has the page's own before any library's, and More counts those that are left out.
	Handlers []Handler
	More     int
	// BuiltIn says what Firefox itself does with a click, as in "it is a link".
	BuiltIn string
	// Deaf means that a click reaches no handler, and that Firefox does nothing with it either.
	Deaf bool
}

// String gives a line for each handler, below what a click comes to. It is empty if there is nothing to tell.
func (l Listeners) String() string {
	var lines []string
	if l.Deaf {
		lines = append(lines, "Nothing listens for a click on it.")
	}
	if l.BuiltIn != "" {
		lines = append(lines, "A click needs no handler: "+l.BuiltIn+".")
	}
	if len(l.Handlers) > 0 {
		lines = append(lines, "Handlers:")
	}
	for _, handler := range l.Handlers {
		lines = append(lines, "  "+handler.String())
	}
	if l.More > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", l.More))
	}
	return strings.Join(lines, "\n")
}

// ClickListeners says what a click reaches that lands on this very element, such as [webdriver.Outcome.Unanswered].
// It needs the inspector.
func (r *Recorder) ClickListeners(ctx context.Context, element *webdriver.Element) (Listeners, error) {
	frame, node, err := r.inspectable(ctx, element)
	if err != nil {
		return Listeners{}, err
	}
	found, err := inspector.Handlers.Call(ctx, frame, node)
	if err != nil {
		return Listeners{}, err
	}
	l, done := r.newLocator(ctx, frame.Tab(), findingsTimeout)
	defer done()
	return l.listeners(found, maxClickHandlers), nil
}

// inspectable names an element as the inspector knows it.
func (r *Recorder) inspectable(ctx context.Context, element *webdriver.Element) (*webdriver.Frame, inspector.OnElement, error) {
	if err := r.browser.InspectorError(); err != nil {
		return nil, inspector.OnElement{}, err
	}
	frame, node, err := element.FrameAndNode(ctx)
	if err != nil {
		return nil, inspector.OnElement{}, err
	}
	return frame, inspector.OnElement{Context: frame.ContextID(), SharedID: node.SharedID}, nil
}

func (l *locator) listeners(found inspector.Listening, limit int) Listeners {
	r := l.recorder
	var own, libraries []Handler
	for _, h := range found.Handlers {
		handler := Handler{Type: r.showName(h.Type), On: r.showName(h.On), Selector: r.showName(h.Selector), At: l.placeOf(h.At)}
		handler.At.Text = cmp.Or(handler.At.Text, oneLine(r.show(keptOf(h.Attribute), maxLineText)))
		if handler.At.library {
			handler.At.Text = ""
			libraries = append(libraries, handler)
		} else {
			own = append(own, handler)
		}
	}
	all := slices.Compact(slices.Concat(own, libraries))
	isHeard := slices.ContainsFunc(found.Handlers, func(h inspector.Handler) bool { return h.HearsClick })
	return Listeners{
		Handlers: all[:min(len(all), limit)], More: max(len(all)-limit, 0),
		BuiltIn: found.BuiltIn, Deaf: !isHeard && found.BuiltIn == "" && !found.IsPartial,
	}
}
