//go:build integration

package tests

import (
	"path/filepath"
	"testing"
)

// workProfile makes the profile "work", and returns its folder and the options that choose it.
func workProfile(t *testing.T, prefs string) (dir string, options []string) {
	home := t.TempDir()
	dir = filepath.Join(home, ".mozilla", "firefox", "x1.work")
	writeFile(t, filepath.Join(dir, "prefs.js"), prefs+"\n")
	writeFile(t, filepath.Join(dir, "..", "profiles.ini"), "[Profile0]\nName=work\nIsRelative=1\nPath=x1.work\n")
	return dir, []string{writable, "HOME=" + home, "-P", "work"}
}
