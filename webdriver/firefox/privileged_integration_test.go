//go:build integration && linux

package firefox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func listeningPorts(pid int) (ports []int) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for i, file := range files {
		files[i], _ = os.Readlink(file)
	}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			const listening = "0A"
			if row := strings.Fields(line); row[3] == listening && slices.Contains(files, "socket:["+row[9]+"]") {
				_, port, _ := strings.Cut(row[1], ":")
				ports = append(ports, int(must(strconv.ParseInt(port, 16, 32))))
			}
		}
	}
	return ports
}

func TestTheDevtoolsSocketIsPrivateAndServesOnce(t *testing.T) {
	for name, cache := range map[string]string{"usual": "cache", "too long for a socket": strings.Repeat("long", 30)} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("XDG_CACHE_HOME", filepath.Join(newHome(t), cache))
			s := launch(t, Options{Profile: Profile{Dir: filepath.Dir(write(t, filepath.Join(t.TempDir(), "prefs.js"), ""))}})
			wantError(t, s.RunPrivileged(t.Context(), `throw new Error(Services.appinfo.name + " ran it")`), "Firefox ran it")
			wantError(t, s.RunPrivileged(t.Context(), "0"), "closed")

			args := strings.Split(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", s.Info.PID)))), "\x00")
			socket := args[slices.Index(args, "--start-debugger-server")+1]
			if mode := must(os.Stat(filepath.Dir(socket))).Mode().Perm(); mode != 0o700 || exists(socket) {
				t.Errorf("the folder of %s has mode %o; the socket is there: %t", socket, mode, exists(socket))
			}
			ports := listeningPorts(s.Info.PID)
			if len(ports) == 0 || slices.ContainsFunc(ports, func(port int) bool { return !slices.Contains(s.Info.ControlPorts, port) }) {
				t.Errorf("Firefox listens on %v, and is driven through %v", ports, s.Info.ControlPorts)
			}
		})
	}
}
