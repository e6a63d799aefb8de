package webdriver

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// patienceForOptions covers a search that is debounced and then asks a server.
const patienceForOptions = 1500 * time.Millisecond

// offer is the answer of optionFor in page/choices.ts.
type offer struct {
	Ref, Name, Offered string
	IsChosen           bool
}

// Select chooses an option of a select, combo box, list box or radio group, as
// [Element.Fill] does. A multiple select keeps its other choices.
func (e *Element) Select(ctx context.Context, option string) (Outcome, error) {
	return e.fillAlone(ctx, option, selecting)
}

func (f *filling) expectChoice(choice string) {
	if choice != f.value {
		f.shown = choice
	}
	f.check = func(ctx context.Context) error {
		_, err := f.Call(ctx, core.Func("chosen"), nil, choice)
		return err
	}
}

func (f *filling) selectNative(ctx context.Context) error {
	var indexes []int
	err := f.retry(ctx, func(int) error {
		_, err := f.Call(ctx, core.Func("planChoice"), &indexes, f.value)
		return err
	})
	if err != nil {
		return err
	}
	var choice string
	err = f.apply(ctx, "chooseOption", &choice, indexes, f.mode != replacing)
	f.expectChoice(choice)
	return err
}

func (f *filling) pickFromList(ctx context.Context) error {
	found, err := read[offer](ctx, f.Element, core.Func("optionFor"), f.value)
	if err != nil {
		return err
	}
	if found.Ref == "" {
		return f.noSuchOption(found.Offered)
	}
	return f.pick(ctx, found)
}

func (f *filling) pick(ctx context.Context, option offer) error {
	f.expectChoice(option.Name)
	// In a combo box, aria-selected often marks only the highlighted option.
	if option.IsChosen && f.Kind == "list" {
		return nil
	}
	_, err := f.pinned(option.Ref).click(ctx, f.action, ClickOptions{})
	return err
}

// pickFromCombobox opens the list, narrows it by typing if it can, and clicks the
// option. A search box may also keep text that is no option.
func (f *filling) pickFromCombobox(ctx context.Context) error {
	if f.value == "" && f.TakesText {
		return f.enter(ctx, "")
	}
	found, err := f.search(ctx)
	if err != nil {
		return err
	}
	if found.Ref != "" {
		return f.pickAfresh(ctx, found)
	}
	if !f.TakesText {
		if found.Name != "" {
			return f.pickAfresh(ctx, found)
		}
		return cmp.Or(f.press(ctx, keyEscape), f.noSuchOption(found.Offered))
	}
	// Leaving the field shows whether the widget keeps free text.
	if err := cmp.Or(f.apply(ctx, "blur", nil), pause(ctx, 5*quietPeriod)); err != nil {
		return err
	}
	if err := f.check(ctx); !errors.Is(err, ErrInvalid) {
		f.note = "typed as free text; no option has that name"
		return err
	}
	if found.Name == "" {
		return f.listOptions(ctx, found.Offered)
	}
	if _, err := f.search(ctx); err != nil {
		return err
	}
	return f.pickAfresh(ctx, found)
}

// listOptions fails with what the search offered, or else with what the list has before any search.
func (f *filling) listOptions(ctx context.Context, offered string) error {
	if offered != "" {
		return f.noSuchOption(offered)
	}
	if err := cmp.Or(f.openList(ctx), pause(ctx, 10*quietPeriod)); err != nil {
		return err
	}
	all, err := read[offer](ctx, f.Element, core.Func("optionFor"), f.value)
	return cmp.Or(err, f.apply(ctx, "blur", nil), f.noSuchOption(all.Offered))
}

// pickAfresh looks the option up again if the list was drawn anew meanwhile.
func (f *filling) pickAfresh(ctx context.Context, option offer) (err error) {
	for range 3 {
		if option.Ref != "" {
			if err = f.pick(ctx, option); !errors.Is(err, ErrStale) {
				return err
			}
		}
		if option, err = f.awaitOption(ctx, option.Name); err != nil {
			return err
		}
		if option.Ref == "" {
			break
		}
	}
	return f.noSuchOption(option.Offered)
}

func (f *filling) openList(ctx context.Context) error {
	expanded, err := f.Attribute(ctx, "aria-expanded")
	if err == nil && expanded != "true" {
		_, err = f.click(ctx, f.action, ClickOptions{})
	}
	return err
}

func (f *filling) search(ctx context.Context) (offer, error) {
	if err := f.openList(ctx); err != nil {
		return offer{}, err
	}
	var searchBox string
	if _, err := f.Call(ctx, core.Func("searchBoxOf"), &searchBox); err != nil {
		return offer{}, err
	}
	if searchBox != "" {
		typing := *f
		typing.Element = f.pinned(searchBox)
		if err := typing.enter(ctx, f.value); err != nil {
			return offer{}, err
		}
	}
	return f.awaitOption(ctx, f.value)
}

func (f *filling) awaitOption(ctx context.Context, name string) (offer, error) {
	b, t := f.in.browser(), f.in.tab
	start := time.Now()
	for attempt := 0; ; attempt++ {
		found, err := read[offer](ctx, f.Element, core.Func("optionFor"), name)
		var loading bool
		b.locked(func() { loading = t.traffic.awaits(f.action.began) })
		waited := time.Since(start)
		if err != nil || found.Ref != "" || (waited > patienceForOptions && (!loading || waited > patienceForLoad)) {
			return found, err
		}
		if err := pause(ctx, backoff(attempt)); err != nil {
			return found, err
		}
	}
}

func (f *filling) noSuchOption(offered string) error {
	if offered == "" {
		return f.refuse("offered no options for that value", f.Target)
	}
	return f.refuse("has no such option. It offers these", offered)
}
