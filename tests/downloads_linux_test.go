//go:build integration

package tests

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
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
