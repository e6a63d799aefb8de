//go:build unix

package firefox

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

var platformArgs []string

// profileInUse tests Firefox's lock on a profile. The lock's file alone proves nothing.
func profileInUse(dir string) bool {
	file, err := os.Open(filepath.Join(dir, ".parentlock"))
	if err != nil {
		return false
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	return syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
}

// checkOwnFolder refuses what another user may have put in a shared temporary directory.
func checkOwnFolder(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", dir)
	}
	return os.Chmod(dir, 0o700)
}

// Detached makes a process independent of this one and of its terminal.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
