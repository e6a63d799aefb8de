//go:build unix

package firefox

import (
	"fmt"
	"os/exec"
	"syscall"
)

// group is a set of processes that cannot outlive this one.
//
// It is a process group led by a shell that waits on a pipe from us, and kills
// the group when that closes. Linux's parent-death signal would not do: it
// misses a Firefox behind a wrapper script, and macOS has none.
type group struct{ guard *exec.Cmd }

func newGroup() (*group, error) {
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, fmt.Errorf("start the shell that stops Firefox when this program ends: %w", err)
	}
	return &group{guard}, nil
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.guard.Process.Pid}
	return cmd.Start()
}

// kill ends every member. The guard is reaped last, so the group's id cannot have been reused.
func (g *group) kill() {
	_ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGKILL)
	_ = g.guard.Wait()
}
