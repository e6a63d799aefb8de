package tools

import (
	"context"
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// faulty makes a tool that is not in the registry, for faults that no real one has.
func faulty(run func()) *tool {
	return &tool{
		spec:   spec{Name: "faulty", Set: Core, Needs: needsNothing},
		params: func() *param { return paramOf(reflect.TypeFor[none](), "") },
		run:    func(context.Context, *call, []byte) error { run(); return nil },
	}
}

func testCaller() *caller {
	return &caller{host: hostView{Host: new(Host)}, gates: Gates{Toolset: Core, Timeout: 50 * time.Second}}
}

func TestAPanicIsOneFailedCall(t *testing.T) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	c := testCaller()
	if r := c.answer(t.Context(), faulty(func() { panic("boom") }), nil); !r.failed || !strings.Contains(r.text(), "fault in the server") {
		t.Errorf("the reply is %q", r.text())
	}
	if r := c.answer(t.Context(), faulty(func() {}), nil); r.failed {
		t.Errorf("the next reply is %q", r.text())
	}
}

func TestAToolThatIgnoresItsDeadlineIsAnsweredFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		r := testCaller().answer(t.Context(), faulty(func() { time.Sleep(time.Hour) }), nil)
		if time.Since(start) > 50*time.Second || !strings.HasPrefix(r.text(), "Timeout after 50s") {
			t.Errorf("after %s: %q", time.Since(start), r.text())
		}
		time.Sleep(time.Hour)
	})
}
