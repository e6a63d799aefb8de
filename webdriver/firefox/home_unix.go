//go:build unix

package firefox

import (
	"cmp"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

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
