package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/internal/loading"
)

const dialogWhileTyping = "a dialog opened, and typing stopped there; check the value"

// swallowKeys runs in documents that arrive while Firefox still has keys for the one before.
const swallowKeys = `function(){const signal=AbortSignal.any([(globalThis.swallowing=new AbortController).signal,AbortSignal.timeout(5000)]);
for(const type of['keydown','keypress','keyup'])addEventListener(type,e=>{e.preventDefault();e.stopImmediatePropagation()},{capture:true,signal})}`

// whileGuarded sends the keys that page/typing.ts expects under id, and fails unless all reached the field.
func (f *filling) whileGuarded(ctx context.Context, id uint64, send func(context.Context) error) error {
	sending, stopSending := context.WithCancelCause(ctx)
	defer stopSending(nil)
	verdict := make(chan error, 1)
	go func() {
		err := unlessGone(f.in.Call(ctx, typedFunc, nil, id))
		if verdict <- err; err != nil {
			stopSending(err)
		}
	}()
	err := unlessGone(send(sending))
	if err == nil {
		lost := time.AfterFunc(loading.LastKeyTimeout, func() { f.in.tellTyping(endTypingFunc, id) })
		defer lost.Stop()
		if err = <-verdict; err == nil {
			return nil
		}
	}
	err = cmp.Or(context.Cause(sending), err)
	if errors.Is(err, ErrDialogOpen) && <-verdict != nil {
		f.note = dialogWhileTyping
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		f.in.swallowRest(id)
	}()
	if errors.Is(err, ErrStuck) || errors.Is(err, ErrDialogOpen) {
		return err // the page hears of the stop before the next key
	}
	select {
	case <-stopped:
	case <-time.After(loading.StopTimeout):
	}
	return err
}

// swallowRest sees to it that the keys which Firefox still has reach nothing. It outlasts
// the call, and its commands fail only if the tab, and so the keys, are gone.
func (f *Frame) swallowRest(id uint64) {
	b, life := f.browser(), f.tab.life
	go f.tellTyping(stopTypingFunc, id) // a stalled page must not hold up what follows
	preload, _ := bidi.AddPreloadScript.Call(life, b, bidi.AddPreloadScriptParams{FunctionDeclaration: swallowKeys, Sandbox: sandboxName, Contexts: []string{f.tab.id}})
	// Firefox performs actions in order, so these end after the keys.
	_ = bidi.PerformActions.Do(life, b, bidi.PerformActionsParams{Context: f.id, Actions: []inputSource{keyboard(idle(0))}})
	_ = bidi.RemovePreloadScript.Do(context.WithoutCancel(life), b, preload)
	f.tellTyping(endTypingFunc, id)
	for _, frame := range f.tab.Frames() {
		frame.evaluateUnchecked("globalThis.swallowing?.abort()")
	}
}

func (f *Frame) tellTyping(fn Func, id uint64) {
	f.evaluateUnchecked(fmt.Sprintf("globalThis[Symbol.for('scripts')]?.get('core').%s(%d)", fn.name, id))
}

// evaluateUnchecked queues code for the sandbox even while the page is stuck or shows a dialog.
func (f *Frame) evaluateUnchecked(expression string) {
	_ = bidi.Evaluate.Do(f.tab.life, f.browser(), f.evaluation(expression))
}
