//go:build integration

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// markVariable is inherited by all that a server starts, so that tests find those processes and no others.
const markVariable = "WEBDRIVER_TESTS_MARK"

type process struct {
	pid     int
	command string
}

// processesMarked lists the live processes whose mark starts with prefix.
func processesMarked(prefix string) []process {
	var found []process
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if environment, _ := os.ReadFile(path); strings.Contains(string(environment), markVariable+"="+prefix) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			found = append(found, process{pid, strings.ReplaceAll(string(command), "\x00", " ")})
		}
	}
	return found
}

// eventually fails the test unless the condition comes true, however slow the machine.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// signal signals those of the server's processes whose command line matches.
func (s *server) signal(signal syscall.Signal, matches func(command string) bool) {
	s.t.Helper()
	signalled := 0
	for _, p := range s.processes() {
		if p.pid != s.cmd.Process.Pid && matches(p.command) {
			_ = syscall.Kill(p.pid, signal)
			signalled++
		}
	}
	if signalled == 0 {
		s.t.Fatalf("nothing to signal among %v", s.processes())
	}
}

func isGeckodriver(command string) bool { return strings.Contains(command, "--connect-existing") }

func isFirefox(command string) bool { return strings.Contains(command, "--remote-debugging-port") }

func isContentProcess(command string) bool {
	return strings.HasSuffix(strings.TrimSpace(command), " tab")
}

func (s *server) awaitExit() {
	s.t.Helper()
	eventually(s.t, "the server and all it started are gone", func() bool { return len(s.processes()) == 0 })
}

var profilePattern = regexp.MustCompile(` --?profile (\S+)`)

// profileInUse reads the profile's folder from Firefox's command line.
func (s *server) profileInUse() string {
	s.t.Helper()
	for _, p := range s.processes() {
		if match := profilePattern.FindStringSubmatch(p.command); match != nil && isFirefox(p.command) {
			return match[1]
		}
	}
	s.t.Fatalf("no Firefox among %v", s.processes())
	return ""
}

func (s *server) peakMegabytes() int {
	status := readFile(s.t, fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	kilobytes, _ := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(status)[1])
	return kilobytes >> 10
}

// firefoxGroup is the process group of the Firefox that was started first.
func (s *server) firefoxGroup() int {
	s.t.Helper()
	browsers := slices.DeleteFunc(s.processes(), func(p process) bool { return !isFirefox(p.command) })
	group, err := syscall.Getpgid(slices.MinFunc(browsers, func(a, b process) int { return a.pid - b.pid }).pid)
	if err != nil {
		s.t.Fatal(err)
	}
	return group
}

// proportionalMB is the memory of the server and of one Firefox's process group, with shared pages counted once.
func (s *server) proportionalMB(firefoxGroup int) float64 {
	total := 0
	for _, p := range s.processes() {
		if group, _ := syscall.Getpgid(p.pid); group != firefoxGroup && p.pid != s.cmd.Process.Pid {
			continue // another Firefox may be making the profile template
		}
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.pid))
		// Not all of Pss: the share of Firefox's files changes as other tests start and stop theirs.
		for _, kind := range []string{"Pss_Anon:", "Pss_Shmem:"} {
			_, line, _ := strings.Cut(string(rollup), kind)
			var kB int
			_, _ = fmt.Sscan(line, &kB)
			total += kB
		}
	}
	return float64(total) / 1024
}
