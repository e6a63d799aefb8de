package toolkit

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcp-server-webdriver/internal/host"
)

// faulty makes a tool with a fault that no real one has.
func faulty(run func()) *Tool {
	return Define(Spec{Name: "faulty", Set: Core, Effect: Reads, Needs: NeedsNothing}, func(context.Context, *Call, struct{}) error { run(); return nil }).Tool
}

func testCaller() *caller {
	return &caller{Client: new(host.Client), host: new(host.Host), Gates: Gates{Toolset: Core, Timeout: 50 * time.Second}}
}

func TestAToolThatStatesNoEffectIsRefused(t *testing.T) {
	silent := faulty(func() { t.Error("it ran") })
	silent.Effect = 0
	if r := testCaller().answer(t.Context(), silent, nil); !strings.Contains(r.Text(), "does not state its effect") {
		t.Errorf("the reply is %q", r.Text())
	}
}

func TestAPanicIsOneFailedCall(t *testing.T) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	c := testCaller()
	if r := c.answer(t.Context(), faulty(func() { panic("boom") }), nil); !r.Result().IsError || !strings.Contains(r.Text(), "fault in the server") {
		t.Errorf("the reply is %q", r.Text())
	}
	if r := c.answer(t.Context(), faulty(func() {}), nil); r.Result().IsError {
		t.Errorf("the next reply is %q", r.Text())
	}
}

func TestAToolThatIgnoresItsDeadlineIsAnsweredFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		r := testCaller().answer(t.Context(), faulty(func() { time.Sleep(time.Hour) }), nil)
		if time.Since(start) > 50*time.Second || !strings.HasPrefix(r.Text(), "Timeout after 50s") {
			t.Errorf("after %s: %q", time.Since(start), r.Text())
		}
		time.Sleep(time.Hour)
	})
}
