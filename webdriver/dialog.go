package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/internal/loading"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type    string
	Message string
	// Frame has opened the dialog. It may be in the tab's pop-up or its opener.
	Frame       *Frame
	defaultText string
}

func (d Dialog) String() string {
	if d.Type == "beforeunload" {
		return "beforeunload (the page asks whether to leave)"
	}
	return fmt.Sprintf("%s %q", d.Type, d.Message)
}

// Dialog returns the open dialog, or nil. The action that opens one returns at
// once, and no other runs until it is answered.
func (t *Tab) Dialog() *Dialog { return guarded(t.owner, &t.dialog) }

// DismissDialogs makes the tab, and those it opens, dismiss each dialog and
// leave a [Notice] of it. A page that asks whether to leave is left. It has no
// effect on a person's tab.
func (t *Tab) DismissDialogs(on bool) {
	t.owner.locked(func() { t.dismissDialogs = on && t.role != userTab })
}

// AcceptDialog presses OK. A prompt gets text, or keeps its default if that is nil.
func (t *Tab) AcceptDialog(ctx context.Context, text *string) (Outcome, error) {
	return t.answerDialog(ctx, true, text)
}

// DismissDialog presses Cancel.
func (t *Tab) DismissDialog(ctx context.Context) (Outcome, error) {
	return t.answerDialog(ctx, false, nil)
}

func (t *Tab) answerDialog(ctx context.Context, accept bool, text *string) (Outcome, error) {
	dialog := t.Dialog()
	none := failure(ErrNotFound, "No dialog is open in tab %s", t.name)
	if dialog == nil {
		return Outcome{}, none
	}
	params := bidi.HandleUserPromptParams{Context: dialog.Frame.id, Accept: accept, UserText: cmp.Or(text, &dialog.defaultText)}
	if text != nil && dialog.Type != "prompt" {
		return Outcome{}, failure(ErrInvalid, "Only a prompt takes text. Answer this dialog without it").showing(dialog.String())
	}
	return resumeAction(t).run(ctx, func(ctx context.Context, a *action) error {
		_ = t.Call(ctx, watchFunc, nil, nil, a.began) // without it, the changes only go untold
		a.target, a.acted = dialog.String(), true
		err := bidi.HandleUserPrompt.Do(ctx, t.owner, params)
		isGone := errors.Is(err, bidi.NoSuchAlert) || errors.Is(err, bidi.NoSuchFrame)
		if err != nil && !isGone {
			return err
		}
		t.owner.locked(func() { t.owner.forgetDialog(dialog) })
		if isGone {
			return none
		}
		// A dialog that follows at once interrupts the action when it is announced. Until then, the page's timers stand still.
		ctx, cancel := context.WithTimeout(ctx, loading.DialogTimeout)
		defer cancel()
		_ = t.Call(ctx, timersRunFunc, nil) // settling meets any failure again
		return nil
	})
}

func (b *Browser) forgetDialog(dialog *Dialog) {
	for _, t := range b.tabs {
		if t.dialog == dialog {
			t.dialog, t.loading.HasDialog = nil, false
		}
	}
}

// endDialog is also for a frame that has gone, whose dialog Firefox says no more of.
func (f *Frame) endDialog() {
	if dialog := f.tab.dialog; dialog != nil && dialog.Frame == f {
		f.browser().forgetDialog(dialog)
	}
}

func (t *Tab) holdFor(dialog *Dialog) {
	t.dialog, t.loading.HasDialog = dialog, true
	if t.action != nil {
		t.action.interrupt(t.dialogError())
	}
}

func (f *Frame) trackDialog(method string, prompt *bidi.UserPrompt) {
	t := f.tab
	if method == bidi.UserPromptClosed {
		f.endDialog()
		return
	}
	dialog := &Dialog{Type: prompt.Type, Message: prompt.Message, Frame: f, defaultText: prompt.DefaultValue}
	if !t.dismissDialogs {
		t.holdFor(dialog)
		// A script can open a dialog in its pop-up or its opener, and then waits for it all the same.
		for _, other := range t.owner.tabs {
			if (other.opener == t || other == t.opener) && other.action != nil && !other.action.settling {
				other.holdFor(dialog)
			}
		}
		return
	}
	leave := dialog.Type == "beforeunload"
	if !leave {
		t.notify(Notice{Kind: DialogDismissed, Detail: dialog.String()})
	}
	go func() {
		// It fails only if the dialog is gone already.
		_ = bidi.HandleUserPrompt.Do(t.life, t.owner, bidi.HandleUserPromptParams{Context: dialog.Frame.id, Accept: leave})
	}()
}

// dialogError is nil if no dialog is open.
func (t *Tab) dialogError() error {
	if t.dialog == nil {
		return nil
	}
	return failure(ErrDialogOpen, "A dialog is open in tab %s. Accept or dismiss it first", t.name).showing(t.dialog.String())
}
