package firefox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcp-server-webdriver/internal/inspector"
)

// UserOptions says which of the user's browsers [LaunchForUser] starts.
type UserOptions struct {
	// Binary is the path of Firefox or a fork. See [Find] for the default.
	Binary string
	// Profile is always used in place. The zero value is the browser's default profile.
	Profile Profile
	// Port is the debugging port. Zero is [DefaultPort].
	Port int
}

// LaunchForUser starts the user's browser as they would, with its window and
// tabs, but with its debugging port open, and returns the address for [Attach].
// The browser outlives this process, and no pref is written to its profile.
func LaunchForUser(ctx context.Context, o UserOptions) (address string, err error) {
	binary, err := Find(o.Binary)
	if err != nil {
		return "", err
	}
	if err := checkDisplay(); err != nil {
		return "", err
	}
	profileArgs, err := userProfileArgs(ctx, o.Profile, binary)
	if err != nil {
		return "", err
	}
	port := strconv.Itoa(cmp.Or(o.Port, DefaultPort))
	address = net.JoinHostPort("127.0.0.1", port)
	// Firefox would open the user's tabs, and then quit.
	probe, err := net.Listen("tcp", address)
	if err != nil {
		return "", fmt.Errorf("cannot open the debugging port: %w; attach to the browser that has it, or choose another port", err)
	}
	probe.Close()
	st, err := openStore(binary)
	if err != nil {
		return "", err
	}
	var s Session
	defer s.Close()
	run, err := s.ownRun(st)
	if err != nil {
		return "", err
	}
	giveUp := make(chan struct{})
	defer close(giveUp)
	args, imposed := s.openDevtools(run.dir, giveUp)
	cmd, err := firefoxCommand(binary, slices.Concat(platformArgs, profileArgs, args, []string{"--remote-debugging-port", port}), merged(withoutRecommended, imposed))
	if err != nil {
		return "", err
	}
	log, err := os.Create(st.path("launch.log"))
	if err != nil {
		return "", err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, Detached()
	if err := cmd.Start(); err != nil {
		return "", err
	}
	exited := make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	if err := awaitPort(ctx, address, exited); err != nil {
		output, _ := os.ReadFile(log.Name())
		return "", fmt.Errorf("%w\n%s", err, strings.TrimSpace(string(output[max(0, len(output)-keptLines*keptLineBytes):])))
	}
	_ = s.RunPrivileged(ctx, inspector.GuardScript(imposed)) // attaching finds out if that failed
	return address, nil
}

func userProfileArgs(ctx context.Context, p Profile, binary string) ([]string, error) {
	if p.Mode == ModeCopy {
		return nil, errors.New("the user's own browser runs on its profile, never on a copy: drop the profile mode")
	}
	dir, err := p.resolve(binary)
	if err != nil || dir == "" {
		return nil, err
	}
	if profileInUse(dir) {
		return nil, fmt.Errorf("%s is open in a running browser: quit that first", dir)
	}
	switch last, err := lastUserOf(ctx, dir, binary); {
	case err != nil:
		return nil, err
	case last == newerVersion, last == otherInstallation && p.Mode == ModeAuto:
		return nil, fmt.Errorf("%s was last used by another browser than %s: set FIREFOX_BINARY to that one", dir, binary)
	}
	return []string{"--profile", dir}, nil
}

func awaitPort(ctx context.Context, address string, exited <-chan struct{}) error {
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			return conn.Close()
		}
		select {
		case <-exited:
			return errors.New("the browser ended without opening its debugging port; if it is running already, quit it first")
		case <-ctx.Done():
			return fmt.Errorf("the browser runs, but has not opened its debugging port: %w", context.Cause(ctx))
		case <-time.After(pollInterval):
		}
	}
}
