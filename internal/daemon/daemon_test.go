package daemon

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"mcp-server-webdriver/internal/host"
	"mcp-server-webdriver/internal/toolkit"
)

func TestAnotherVersionIsRefused(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	p, err := placeFor("")
	if err != nil {
		t.Fatal(err)
	}
	ping := toolkit.Define(toolkit.Spec{Name: "ping", Set: toolkit.Core, Effect: toolkit.Reads, Needs: toolkit.NeedsNothing},
		func(context.Context, *toolkit.Call, struct{}) error { return nil })
	served := make(chan error)
	go func() { served <- Serve(t.Context(), string(p), "1.0", toolkit.Catalog{ping.Tool}) }()
	for _, err := os.Stat(p.socket()); err != nil; _, err = os.Stat(p.socket()) {
		select {
		case err := <-served:
			t.Fatalf("the daemon ended: %v", err)
		case <-time.After(pollInterval):
		}
	}
	link := func(version string) *Link {
		return NewLink(version, host.Settings{Shared: true}, toolkit.Gates{Toolset: toolkit.Standard, Timeout: time.Minute})
	}
	same := link("1.0")
	if result, err := same.Call(t.Context(), "ping", nil, func() {}); err != nil || result.IsError {
		t.Fatalf("the same version got %v, %v", result, err)
	}
	if _, err := link("2.0").Call(t.Context(), "ping", nil, func() {}); err == nil || !strings.Contains(err.Error(), "run by version 1.0, and this server is version 2.0") {
		t.Errorf("another version got %v", err)
	}
	same.Close()
	if err := <-served; err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(p.socket()); err == nil {
		t.Error("the socket is left")
	}
}
