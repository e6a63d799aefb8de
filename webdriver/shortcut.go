package webdriver

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// WebDriver's keys reach the page alone, so what the browser's window would do with one is done here, or told.

type shortcut func(*action, context.Context) error

var shortcuts = []struct {
	chords string
	effect shortcut // nil for one that only the window could act on
}{
	{"f5 ctrl+r", (*action).reload},
	{"ctrl+f5 shift+f5 ctrl+shift+r", (*action).reloadAfresh},
	{"alt+left ctrl+[", (*action).back},
	{"alt+right ctrl+]", (*action).forward},
	{"ctrl+p", func(a *action, _ context.Context) error {
		a.tab.owner.locked(func() { a.tab.notify(Notice{Kind: NotPrinted, Detail: a.tab.loading.URL}) })
		return nil
	}},
	{"ctrl+t ctrl+n ctrl+w ctrl+f4 ctrl+q ctrl+shift+t ctrl+shift+n ctrl+shift+w ctrl+shift+p ctrl+tab ctrl+shift+tab ctrl+pageup ctrl+pagedown " +
		"ctrl+1 ctrl+2 ctrl+3 ctrl+4 ctrl+5 ctrl+6 ctrl+7 ctrl+8 ctrl+9 ctrl+l ctrl+k alt+d alt+home f6 ctrl+f ctrl+g f3 ctrl+s ctrl+o ctrl+d ctrl+h ctrl+j " +
		"ctrl++ ctrl+= ctrl+- ctrl+0 f11 f12 ctrl+shift+i ctrl+shift+j ctrl+shift+k ctrl+shift+c ctrl+shift+m ctrl+shift+delete", nil},
}

// shortcutFor gives what the browser does for a chord, or nil. Meta counts as ctrl, as on a Mac.
func shortcutFor(chord string, keys []string) shortcut {
	keys = slices.Clone(keys)
	if i := slices.Index(keys, modifiers["meta"]); i >= 0 {
		keys[i] = modifiers["ctrl"]
	}
	pressed := spell(keys)
	for _, s := range shortcuts {
		for known := range strings.FieldsSeq(s.chords) {
			if keys, _ := parseChord(known); spell(keys) != pressed {
				continue
			}
			if s.effect != nil {
				return s.effect
			}
			return func(a *action, _ context.Context) error {
				a.tab.owner.locked(func() { a.tab.notify(Notice{Kind: ShortcutIgnored, Detail: chord}) })
				return nil
			}
		}
	}
	return nil
}

// spell is the same for two chords whose modifiers differ only in order.
func spell(keys []string) string {
	return strings.Join(slices.Sorted(slices.Values(keys)), "")
}

// pressShortcut leaves the first say to the page, as the browser does.
func (a *action) pressShortcut(ctx context.Context, frame *Frame, keys []string, effect shortcut) error {
	if err := frame.Call(ctx, watchKeysFunc, nil); err != nil {
		return err
	}
	var taken bool
	err := a.perform(ctx, frame, keyboard(holding(keys)...))
	if err == nil {
		err = frame.Call(ctx, keyWasTakenFunc, &taken)
	}
	if errors.Is(err, ErrStale) || (err == nil && (taken || ask(a.tab.owner, a.loading.Navigated))) {
		return nil
	}
	if err == nil {
		err = effect(a, ctx)
	}
	if refused, ok := errors.AsType[*Error](err); ok && (refused.Kind == ErrInvalid || refused.Kind == ErrNotFound) {
		return failure(refused.Kind, "The key was pressed, and the browser did not act on it. %s", refused.Message)
	}
	return err
}
