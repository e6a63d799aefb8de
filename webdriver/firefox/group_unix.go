//go:build unix

package firefox

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// guardScript waits for the end of its input, then kills its process group.
const guardScript = `trap '' HUP INT TERM; read -r _; kill -s KILL 0`

// cleanupScript waits for the end of its input, then does what runDir's putBack
// and remove would have done. It cannot be Go: this program is dead by then, and
// may be any that uses the library. Nor can they be this script: Windows has no shell.
const cleanupScript = `trap '' HUP INT TERM; read -r _
run=$1 lock=$2 kept=$3 profile=$4; shift 4
[ -d "$kept" ] && for name; do
	if [ -e "$kept/$name" ]; then
		cp -p "$kept/$name" "$profile/$name.tmp" && mv -f "$profile/$name.tmp" "$profile/$name"
	else
		rm -f "$profile/$name"
	fi
done
rm -rf "$run" "$lock"`

// group is a set of processes that cannot outlive this one.
//
// It is a process group led by a guard, which waits on a pipe from us. Linux's
// parent-death signal would not do: it misses a Firefox behind a wrapper
// script, and macOS has none. The cleanup shell, outside the group, waits on a
// pipe from the guard.
type group struct {
	guard, cleanupShell *exec.Cmd
	members             []*process
	// home is added to the members' environment.
	home []string
}

// newGroup returns a group for a run on profile.
func newGroup(run runDir, profile string) (*group, error) {
	g := &group{
		guard:        shell(guardScript),
		cleanupShell: shell(cleanupScript, append([]string{run.dir, run.lock.Path(), run.kept(), profile}, keptFiles...)...),
	}
	var err error
	if g.home, err = run.homeVariables(); err != nil {
		return nil, err
	}
	if _, err := g.guard.StdinPipe(); err != nil {
		return nil, err
	}
	if g.cleanupShell.Stdin, err = g.guard.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := g.guard.Start(); err != nil {
		return nil, fmt.Errorf("start the shell that stops Firefox when this program ends: %w", err)
	}
	if err := g.cleanupShell.Start(); err != nil {
		_ = g.guard.Process.Kill()
		_ = g.guard.Wait()
		return nil, fmt.Errorf("start the shell that tidies up when this program ends: %w", err)
	}
	return g, nil
}

func shell(script string, args ...string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Environ(), g.home...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.guard.Process.Pid}
	return cmd.Start()
}

// kill ends every member, and leaves the tidying to the caller.
func (g *group) kill() {
	_ = g.cleanupShell.Process.Kill()
	_ = g.cleanupShell.Wait()
	// The guard is reaped afterwards, so the group's id cannot have been reused.
	_ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGKILL)
	_ = g.guard.Wait()
}

// homeVariables lend Firefox a home in the run's folder if it cannot make its own folders in the
// user's. Whatever profile it is given, it would show an error that nobody sees, and wait.
func (r runDir) homeVariables() ([]string, error) {
	config, _ := os.UserConfigDir()
	cache, _ := os.UserCacheDir()
	if canMake(inHome(".mozilla")) && canMake(filepath.Join(config, "mozilla")) && canMake(filepath.Join(cache, "mozilla")) {
		return nil, nil
	}
	home := filepath.Join(r.dir, "home")
	return []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "XDG_CACHE_HOME=" + filepath.Join(home, ".cache"),
		"XAUTHORITY=" + cmp.Or(os.Getenv("XAUTHORITY"), inHome(".Xauthority")),
	}, os.MkdirAll(home, 0o700)
}

// canMake reports whether dir is a folder that may be written to, or could become one.
func canMake(dir string) bool {
	if !filepath.IsAbs(dir) {
		return false
	}
	info, err := os.Stat(dir)
	if os.IsNotExist(err) && dir != filepath.Dir(dir) {
		return canMake(filepath.Dir(dir))
	}
	return err == nil && info.IsDir() && unix.Access(dir, unix.W_OK|unix.X_OK) == nil
}
