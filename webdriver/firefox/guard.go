package firefox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// When a WebDriver session ends, Firefox erases the sites that it knows to need HTTPS, and its
// level of certificate pinning. [LaunchForUser] guards a browser against that from inside.

const hstsFile = "SiteSecurityServiceState.bin"

// erasureTimeout bounds the wait for Firefox to erase the hstsFile, which it does in the background.
const erasureTimeout = time.Second

// ErrUnguarded is the error of finding only a Firefox that attaching would harm.
var ErrUnguarded = errors.New("this Firefox would forget which sites need HTTPS, and its certificate-pinning level, when the session ends. " +
	"Quit it and start it with `mcp-server-webdriver launch`, or give its port to attach all the same")

func isGuarded(ctx context.Context, conn *bidi.Conn) (bool, error) {
	status, err := bidi.Status.Call(ctx, conn, bidi.Empty{})
	return status.Guarded, err
}

func checkGuarded(ctx context.Context, socket string) error {
	conn, err := bidi.Dial(ctx, socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	if guarded, err := isGuarded(ctx, conn); err != nil || guarded {
		return err
	}
	return ErrUnguarded
}

// endKeepingHSTS ends the session of an unguarded Firefox on this machine, and writes back the file that
// it erases. Firefox reads that at its next start, but for the entries that it overwrites until then.
func (s *Session) endKeepingHSTS() error {
	path := filepath.Join(s.Info.ProfileDir, hstsFile)
	learned, err := os.ReadFile(path)
	s.endBiDiSession()
	if err != nil || len(learned) == 0 || !profileInUse(s.Info.ProfileDir) {
		return nil
	}
	for deadline := time.Now().Add(erasureTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if now, err := os.Stat(path); err != nil || now.Size() == 0 {
			return os.WriteFile(path, learned, 0o600)
		}
	}
	return nil
}
