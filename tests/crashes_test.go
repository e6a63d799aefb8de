//go:build integration

package tests

import (
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestACrashedTabRecovers(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.ok("browser_open", args{"url": serve(t, pages{"/": "Alive"}).URL})
	s.ok("browser_open", args{"url": serve(t, pages{"/": "Alive"}).URL, "new_tab": true})
	s.signal(syscall.SIGKILL, isContentProcess)
	for _, tab := range []string{"t1", "t2"} { // in the background, and in front
		eventually(t, "the crash is told", func() bool {
			return strings.Contains(s.call("browser_snapshot", args{"tab": tab}).text, tab+" has crashed")
		})
	}
	for _, tab := range []string{"t1", "t2"} {
		s.ok("browser_refresh", args{"tab": tab})
		s.ok("browser_snapshot", args{"tab": tab}).has("Alive")
	}
}

func TestAKilledFirefoxIsStartedAgainOnce(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Alive", "/held": neverEnding("", "")})
	s := start(t)
	s.ok("browser_open", args{"url": site.URL})
	var calls sync.WaitGroup
	calls.Go(func() {
		s.call("browser_navigate", args{"url": "/held"}).has("Firefox ended", "tabs and logins are gone")
	})
	eventually(t, "the call is waiting", func() bool { return len(site.requests("GET /held")) > 0 })
	s.signal(syscall.SIGKILL, isFirefox)
	calls.Wait()

	replies := make([]string, 4)
	for i := range replies {
		calls.Go(func() { replies[i] = s.call("browser_navigate", args{"url": site.URL}).has("Navigated to").text })
	}
	calls.Wait()
	if told := strings.Count(strings.Join(replies, ""), "tabs and logins are gone"); told != 1 {
		t.Errorf("the loss was told %d times: %q", told, replies)
	}
	s.ok("browser_tabs", nil).lacks("t2")
}
