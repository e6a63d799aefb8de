//go:build integration

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcp-server-webdriver/webdriver/firefox"
)

func TestDoctorSaysWhetherTheInspectorLoaded(t *testing.T) {
	t.Parallel()
	if said := runCommand(t, "doctor"); !strings.Contains(said, "ok    inspector    loaded") {
		t.Errorf("a healthy Firefox gave:\n%s", said)
	}

	installed, err := firefox.Find("")
	if err != nil {
		t.Fatal(err)
	}
	// Like a Firefox whose policy disables the developer tools, this one ignores the flag that opens their socket.
	wrapper := writeFile(t, filepath.Join(t.TempDir(), "firefox"), `#!/bin/sh
		for word; do
			shift
			[ "$word" = --start-debugger-server ] || [ "$last" = --start-debugger-server ] || set -- "$@" "$word"
			last=$word
		done
		exec "$REAL_FIREFOX" "$@"`)
	if err := os.Chmod(wrapper, 0o700); err != nil {
		t.Fatal(err)
	}
	said := runCommand(t, "doctor", "FIREFOX_BINARY="+wrapper, "REAL_FIREFOX="+installed)
	for _, want := range []string{"ok    launch", "warn  inspector    not loaded: this Firefox did not open its DevTools socket", "Fix: allow the developer tools"} {
		if !strings.Contains(said, want) {
			t.Errorf("%q is missing from:\n%s", want, said)
		}
	}
}
