//go:build integration

package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestADownloadToAFullDiskLeavesNothingAndSaysWhy(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Home", "/large": attachment("large.bin", strings.Repeat("x", 8<<20)), "/small": attachment("small.bin", "x")})
	cmd := command(t)
	onSmallDisk := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", `mkdir output && mount -t tmpfs -o size=1m small output && exec "$0"`, binary)
	onSmallDisk.Dir, onSmallDisk.Env = cmd.Dir, cmd.Env
	s := connect(t, onSmallDisk)
	defer s.close()
	s.ok("browser_open", args{"url": site.URL})
	s.awaitNotice(s.call("browser_navigate", args{"url": "/large"}), "download failed").has("no space left on device")
	s.awaitNotice(s.ok("browser_navigate", args{"url": "/small"}), "downloaded: ")
	if left := filesBelow(fmt.Sprintf("/proc/%d/root%s", onSmallDisk.Process.Pid, s.output)); len(left) != 1 || left[0] != "small.bin" {
		t.Errorf("left: %q", left)
	}
}

func TestWhatAKilledServerWasDownloadingIsSweptUp(t *testing.T) {
	t.Parallel()
	running := start(t)
	running.ok("browser_open", args{"url": serve(t, pages{"/": "Home", "/file": attachment("a.bin", "x")}).URL})
	writeFile(t, filepath.Join(running.output, "downloads", ".incoming-1", "a.part"), "x")
	inboxes, _ := filepath.Glob(filepath.Join(running.output, "downloads", ".incoming-*"))
	for _, inbox := range inboxes {
		if err := os.Chtimes(inbox, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	start(t, "--output-dir", running.output).ok("browser_open", nil)
	if left := filesBelow(running.output); left != nil {
		t.Errorf("left: %q", left)
	}
	running.awaitNotice(running.ok("browser_navigate", args{"url": "/file"}), "downloaded: ")
}
