//go:build integration

package webdriver_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/bidi"
)

func TestAnEmulationThatFailedIsAppliedByARetry(t *testing.T) {
	ctx, tab := t.Context(), tabShowing(t, webdriver.Options{}, "here")
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	berlin := webdriver.Emulation{Geolocation: "52.5,13.4"}
	if err := tab.Emulate(cancelled, berlin); err == nil || tab.Emulation().Geolocation != "" {
		t.Errorf("a cancelled call gave %v, and left %+v", err, tab.Emulation())
	}
	if err := tab.Emulate(ctx, berlin); err != nil {
		t.Fatal(err)
	}
	const permitted = `return (await navigator.permissions.query({name: "geolocation"})).state == "granted" &&
		new Promise((found) => navigator.geolocation.getCurrentPosition((at) => found(at.coords.latitude)))`
	if got, err := tab.Execute(ctx, permitted); string(got) != "52.5" {
		t.Errorf("the latitude is %s, %v", got, err)
	}

	if err := tab.Emulate(ctx, webdriver.Emulation{Device: "iphone"}); err != nil {
		t.Fatal(err)
	}
	undo := webdriver.Emulation{Device: webdriver.NoEmulation}
	if tab.Emulate(cancelled, undo) == nil || tab.Emulate(ctx, undo) != nil {
		t.Fatal("only the retry should succeed")
	}
	if got, err := tab.Execute(ctx, "return innerWidth"); string(got) != "1280" {
		t.Errorf("the width is %s, %v", got, err)
	}
}

func TestACancelledNewTabLeavesNoTab(t *testing.T) {
	browser := tabShowing(t, webdriver.Options{}, "").Browser()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	closed := make(chan struct{}, 1)
	browser.Listen(func(event webdriver.Event) {
		switch event.Method {
		case bidi.ContextCreated:
			cancel()
		case bidi.ContextDestroyed:
			closed <- struct{}{}
		}
	})
	if _, err := browser.NewTab(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Fatalf("NewTab gave %v", err)
	}
	select {
	case <-closed:
	case <-time.After(15 * time.Second):
		t.Error("the tab stayed open")
	}
}
