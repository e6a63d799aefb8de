package webdriver

import (
	"context"
	"errors"
	"fmt"

	"mcp-server-webdriver/webdriver/bidi"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type                 string
	Message              string
	context, defaultText string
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
func (t *Tab) DismissDialogs(on bool) { t.owner.locked(func() { t.dismissDialogs = on && !t.persons }) }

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
	params := bidi.Params{"context": dialog.context, "accept": accept, "userText": dialog.defaultText}
	if text != nil {
		if dialog.Type != "prompt" {
			return Outcome{}, failure(ErrInvalid, "Only a prompt takes text. Answer this dialog without it").showing(dialog.String())
		}
		params["userText"] = *text
	}
	return t.run(ctx, t.resumedAction(), func(ctx context.Context, a *action) error {
		a.target, a.acted = dialog.String(), true
		err := t.owner.Command(ctx, "browsingContext.handleUserPrompt", params, nil)
		t.owner.locked(func() {
			if t.dialog == dialog && (err == nil || errors.Is(err, bidi.NoSuchAlert)) {
				t.dialog = nil
			}
		})
		if errors.Is(err, bidi.NoSuchAlert) {
			return none
		}
		return err
	})
}

func (t *Tab) trackDialog(method string, prompt *bidi.UserPrompt) {
	if method == bidi.UserPromptClosed {
		t.dialog = nil
		return
	}
	dialog := &Dialog{Type: prompt.Type, Message: prompt.Message, context: prompt.Context, defaultText: prompt.DefaultValue}
	if !t.dismissDialogs {
		t.dialog = dialog
		if t.action != nil {
			t.action.interrupt(t.dialogError())
		}
		return
	}
	leave := dialog.Type == "beforeunload"
	if !leave {
		t.notify(Notice{Kind: DialogDismissed, Detail: dialog.String()})
	}
	go func() {
		// It fails only if the dialog is gone already.
		_ = t.owner.Command(t.life, "browsingContext.handleUserPrompt", bidi.Params{"context": dialog.context, "accept": leave}, nil)
	}()
}

func (t *Tab) dialogError() error {
	return failure(ErrDialogOpen, "A dialog is open in tab %s. Accept or dismiss it first", t.name).showing(t.dialog.String())
}
