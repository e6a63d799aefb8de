package firefox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// ErrNotFound is wrapped by the error of a search that found no Firefox.
var ErrNotFound = errors.New("no Firefox found")

// Find returns the path of Firefox: binary if it is given, else FIREFOX_BINARY,
// else the first of the usual names and places. A wrong path is an error.
func Find(binary string) (string, error) {
	if chosen := cmp.Or(binary, env("FIREFOX_BINARY")); chosen != "" {
		path, err := executable(chosen)
		if err != nil {
			return "", fmt.Errorf("cannot run Firefox: %w; correct or unset FIREFOX_BINARY, or install Firefox with %s", err, installCommand())
		}
		return path, nil
	}
	for _, candidate := range usualBinaries() {
		if path, err := executable(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: install it with %s, or set FIREFOX_BINARY to its executable", ErrNotFound, installCommand())
}

// FindGeckodriver returns the path of geckodriver and where that came from:
// "option" (path), "GECKODRIVER_PATH" or "PATH". Both are empty if there is no
// geckodriver, which is not an error. A wrong path is one.
func FindGeckodriver(path string) (found, source string, err error) {
	source = "option"
	if path == "" || path == env("GECKODRIVER_PATH") {
		path, source = env("GECKODRIVER_PATH"), "GECKODRIVER_PATH"
	}
	if path == "" {
		if found, err := executable("geckodriver"); err == nil {
			return found, "PATH", nil
		}
		return "", "", nil
	}
	if found, err = executable(path); err != nil {
		return "", "", fmt.Errorf("cannot run geckodriver: %w; correct or unset GECKODRIVER_PATH (geckodriver is optional)", err)
	}
	return found, source, nil
}

func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func executable(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// inHome is empty when there is no home folder.
func inHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, path)
}

func usualBinaries() []string {
	paths := []string{"firefox", "firefox-esr", "firefox-developer-edition", "firefox-devedition", "firefox-beta", "firefox-nightly"}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Firefox", "Firefox Developer Edition", "Firefox Nightly"} {
			path := "/Applications/" + app + ".app/Contents/MacOS/firefox"
			paths = append(paths, path, inHome(path))
		}
	case "windows":
		for _, app := range []string{"Mozilla Firefox", "Firefox Developer Edition", "Firefox Nightly"} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if root := env(variable); root != "" {
					paths = append(paths, filepath.Join(root, app, "firefox.exe"))
				}
			}
		}
	default:
		const flatpak = "flatpak/exports/bin/org.mozilla.firefox"
		paths = append(paths, "/usr/bin/firefox", "/usr/bin/firefox-esr", "/usr/local/bin/firefox", "/opt/firefox/firefox",
			"/snap/bin/firefox", "/var/lib/"+flatpak, inHome(".local/share/"+flatpak))
	}
	return paths
}

func installCommand() string {
	switch runtime.GOOS {
	case "darwin":
		return "`brew install --cask firefox`"
	case "windows":
		return "`winget install Mozilla.Firefox`"
	}
	return "`apt install firefox-esr` (Debian), `snap install firefox` (Ubuntu) or `dnf install firefox` (Fedora)"
}

func checkDisplay() error {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || env("DISPLAY") != "" || env("WAYLAND_DISPLAY") != "" {
		return nil
	}
	return errors.New("a headed Firefox needs a display, but neither DISPLAY nor WAYLAND_DISPLAY is set: " +
		"set one in this program's environment")
}
