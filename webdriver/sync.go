package webdriver

import (
	"context"
	"time"

	"mcp-server-webdriver/webdriver/internal/loading"
)

// await blocks until ready, which runs under the lock after every event, gives
// a time that has passed. That is the zero time when there is nothing to wait for.
func (b *Browser) await(ctx context.Context, ready func() time.Time) error {
	for {
		b.mu.Lock()
		wait := time.Until(ready())
		if b.changed == nil {
			b.changed = make(chan struct{})
		}
		changed := b.changed
		b.mu.Unlock()
		if wait <= 0 {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-b.life.Done():
			return context.Cause(b.life)
		}
	}
}

// awaitEvent waits until holds, which runs under the lock after every event, or until timeout has passed.
func (b *Browser) awaitEvent(ctx context.Context, timeout time.Duration, holds func() bool) (held bool, err error) {
	giveUp := time.Now().Add(timeout)
	err = b.await(ctx, func() time.Time {
		if held = holds(); held {
			return time.Time{}
		}
		return giveUp
	})
	return held, err
}

// poll is awaitEvent for what no event tells of.
func poll(ctx context.Context, timeout time.Duration, holds func() (bool, error)) (held bool, err error) {
	for attempt, giveUp := 0, time.Now().Add(timeout); err == nil; attempt++ {
		if held, err = holds(); held || err != nil || time.Now().After(giveUp) {
			break
		}
		err = pause(ctx, min(backoff(attempt), loading.MaxPollInterval, time.Until(giveUp)))
	}
	return held, err
}

func (b *Browser) announceChange() {
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

func (b *Browser) locked(f func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f()
}

// guarded reads state that the browser's lock guards.
func guarded[T any](b *Browser, state *T) T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return *state
}

// ask is guarded for what must be worked out, as by the loading state machine.
func ask[T any](b *Browser, question func() T) (answer T) {
	b.locked(func() { answer = question() })
	return answer
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// until derives a context that also ends with life, and for the same cause.
func until(ctx, life context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if life.Err() != nil {
		cancel(context.Cause(life))
	}
	stop := context.AfterFunc(life, func() { cancel(context.Cause(life)) })
	return ctx, func(cause error) {
		stop()
		cancel(cause)
	}
}
