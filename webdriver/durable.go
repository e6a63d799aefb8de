package webdriver

import (
	"context"
	_ "embed"
	"slices"
)

//go:embed page/dist/durable.js
var durableSource string

var durableScript = NewScript("durable", durableSource)

// Path leads to an element without refs, and so also after a reload or in another browser.
type Path struct {
	// Frames has a selector for each iframe on the way, outermost first.
	Frames []string
	// Selector is "" for a whole page.
	Selector string
}

// Durable returns the element's path. A ref gives way to a selector that matches
// only that element now: its label or its role and name if it can, else a telling
// attribute, its text, or its place. Any other selector stays as it is.
func (e *Element) Durable(ctx context.Context) (path Path, err error) {
	frame := e.frame
	path.Selector = e.selector
	if e.isRef() {
		var found Selector
		if frame, err = e.Call(ctx, durableFunc, &found); err != nil {
			return Path{}, err
		}
		path.Selector = found.String()
		if found.Kind == "" {
			return Path{}, e.notDurable()
		}
	}
	for ; frame.parent != nil; frame = frame.parent {
		var found Selector
		if err := frame.callOnContainer(ctx, durableFunc, &found); err != nil {
			return Path{}, err
		}
		if found.Kind == "" {
			return Path{}, e.notDurable()
		}
		path.Frames = append(path.Frames, found.String())
	}
	slices.Reverse(path.Frames)
	return path, nil
}

func (e *Element) notDurable() error {
	return e.named(elementFailure(ErrAmbiguous, "has a twin that no selector tells it from"))
}

// Purpose says what a field is for. Its strings come from the page.
type Purpose struct {
	// Label is the accessible name, and Name the name attribute or else the id.
	Label, Name string
	// IsSecret is set for a password, a one-time code and a card's numbers, and when the focus is inside a frame.
	IsSecret bool
}

// FocusedPurpose describes the field that keys would go to.
func (f *Frame) FocusedPurpose(ctx context.Context) (purpose Purpose, err error) {
	err = f.Call(ctx, focusedPurposeFunc, &purpose)
	return purpose, err
}
