package devtools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/webdriver"
)

// restoreTimeout bounds putting the viewport back, which outlives a cancelled call.
const restoreTimeout = 15 * time.Second

// defaultWidths are those of a phone, a tablet and a laptop.
var defaultWidths = []int{390, 768, 1280}

// FaultKind says what is wrong in a [LayoutFault].
type FaultKind string

// The kinds of [LayoutFault].
const (
	Overflow    FaultKind = "overflow" // the page scrolls sideways
	Overlap     FaultKind = "overlap"  // text lies over text, or under a fixed bar
	ClippedText FaultKind = "clipped"
)

// LayoutFault is one fault, and the styles to blame.
type LayoutFault struct {
	Kind FaultKind
	// Element names the element, with its ref.
	Element       string
	Problem, Hint string
	// Alike counts other elements of the same tag and class with the same kind of fault.
	Alike  int
	Styles []Style
}

// Layout is the state of a page at one width.
type Layout struct {
	Width  int
	Faults []LayoutFault
	// More means that only the first faults of some kind are listed.
	More bool
	// Unread lists stylesheets that apply but could not be read.
	Unread []string
}

// Layouts has a page at several widths.
type Layouts []Layout

// CheckLayout looks for faults in the tab's top document at each width, or at
// 390, 768 and 1280 pixels. It then puts back the viewport and the scroll position.
func (r *Recorder) CheckLayout(ctx context.Context, tab *webdriver.Tab, widths ...int) (layouts Layouts, err error) {
	if len(widths) == 0 {
		widths = defaultWidths
	}
	for _, width := range widths {
		if width < 1 || width > limit.ViewportSide {
			return nil, &webdriver.Error{Kind: webdriver.ErrInvalid, Message: fmt.Sprintf("A width must be from 1 to %d, not %d", limit.ViewportSide, width)}
		}
	}
	var before pageView
	if err := tab.Call(ctx, viewFunc, &before); err != nil {
		return nil, err
	}
	size, resized := before.Size, false
	defer func() {
		if resized {
			err = cmp.Or(err, before.restore(ctx, tab))
		}
	}()
	for _, width := range widths {
		if width != size.Width {
			size.Width, resized = width, true
			if err := tab.SetViewport(ctx, size); err != nil {
				return nil, err
			}
		}
		layout, err := r.layout(ctx, tab)
		if err != nil {
			return nil, err
		}
		layout.Width = width
		layouts = append(layouts, layout)
	}
	return layouts, nil
}

func (r *Recorder) layout(ctx context.Context, tab *webdriver.Tab) (Layout, error) {
	found, err := analyse[Layout](ctx, r, tab.Page(), layoutFaultsFunc)
	if err != nil {
		return Layout{}, err
	}
	var cited []*Rule
	for _, fault := range found.Result.Faults {
		cited = append(cited, rules(fault.Styles)...)
	}
	found.Result.Unread = found.Unread
	return found.Result, r.placeRules(ctx, tab.Frame, found.Sources, cited)
}

type pageView struct {
	Size   webdriver.Size
	Scroll json.RawMessage
}

func (v pageView) restore(ctx context.Context, tab *webdriver.Tab) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTimeout)
	defer cancel()
	if err := tab.SetViewport(ctx, v.Size); err != nil {
		return err
	}
	if tab.Browser().Info().Headed {
		if err := v.followWindow(ctx, tab); err != nil {
			return err
		}
	}
	return tab.Call(ctx, scrollBackFunc, nil, v.Scroll)
}

// followWindow lets a person's page resize with its window again, unless it had
// a size of its own.
func (v pageView) followWindow(ctx context.Context, tab *webdriver.Tab) error {
	if err := tab.FollowWindow(ctx); err != nil {
		return err
	}
	var now pageView
	if err := tab.Call(ctx, viewFunc, &now); err != nil || now.Size == v.Size {
		return err
	}
	return tab.SetViewport(ctx, v.Size)
}

// String gives each fault on a line under its width, with the rules to blame below it.
func (all Layouts) String() string {
	var parts []string
	firstAt := map[string]int{}
	for _, layout := range all {
		faults := layout.describe()
		if width, seen := firstAt[faults]; len(layout.Faults) == 0 {
			faults = " no faults"
		} else if seen {
			faults = fmt.Sprintf(" the same as at %dpx", width)
		} else {
			firstAt[faults] = layout.Width
		}
		parts = append(parts, fmt.Sprintf("%dpx:%s", layout.Width, faults))
	}
	return strings.Join(parts, "\n")
}

func (l Layout) describe() string {
	var out strings.Builder
	for _, fault := range l.Faults {
		fmt.Fprintf(&out, "\n%s: %s %s", fault.Kind, fault.Element, fault.Problem)
		if fault.Hint != "" {
			out.WriteString("; " + fault.Hint)
		}
		if fault.Alike > 0 {
			fmt.Fprintf(&out, " (and %d like it)", fault.Alike)
		}
		writeEvidence(&out, "", fault.Styles)
	}
	if l.More {
		out.WriteString("\nThere are more faults.")
	}
	writeUnread(&out, l.Unread)
	return out.String()
}
