//go:build integration

package tests

import (
	"os"
	"syscall"
	"testing"
)

func TestNothingOutlivesTheServer(t *testing.T) {
	t.Parallel()
	ends := map[string]func(*server){
		"stdin":   func(s *server) { _ = s.session.Close() },
		"SIGTERM": func(s *server) { _ = s.cmd.Process.Signal(syscall.SIGTERM) },
		"SIGKILL": func(s *server) { _ = s.cmd.Process.Kill() },
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			s.ok("browser_open", args{"url": serve(t, pages{"/": "Hello"}).URL})
			profile := s.profileInUse()
			end(s)
			s.awaitExit()
			if name == "SIGKILL" { // the next run sweeps up
				next := start(t)
				next.ok("browser_open", nil)
				_ = next.session.Close()
			}
			if _, err := os.Stat(profile); err == nil {
				t.Errorf("%s is left", profile)
			}
		})
	}
}
