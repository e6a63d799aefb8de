//go:build linux

package firefox

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"
)

func TestFailedStarts(t *testing.T) {
	home := newHome(t)
	for _, name := range []string{"XDG_CACHE_HOME", "DISPLAY", "WAYLAND_DISPLAY", "GECKODRIVER_PATH"} {
		t.Setenv(name, "")
	}
	failing := write(t, home+"/failing", "#!/bin/sh\necho libgtk is missing >&2\nexit 3\n")
	dead := must(must(openStore(failing)).newRun()) // as a killed owner leaves it, for a start to sweep up
	check(t, dead.lock.Unlock())
	for want, o := range map[string]Options{
		"FIREFOX_BINARY":    {Binary: home + "/missing"},
		"GECKODRIVER_PATH":  {Binary: failing, Geckodriver: home + "/missing"},
		"DISPLAY":           {Binary: failing, Headed: true},
		"as a string":       {Binary: failing, Prefs: map[string]any{"a": 1.5}},
		"of 32 bits":        {Binary: failing, Prefs: map[string]any{"a": int64(1) << 40}},
		"exit status 3":     {Binary: failing},
		"libgtk is missing": {Binary: failing},
	} {
		_, err := Launch(t.Context(), o)
		wantError(t, err, want)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := Launch(ctx, Options{Binary: write(t, home+"/stuck", "#!/bin/sh\nsleep 600\n")}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a stuck start gave %v", err)
	}
	if left := must(os.ReadDir(must(openStore(failing)).path("runs"))); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}
