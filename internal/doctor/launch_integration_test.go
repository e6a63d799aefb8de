//go:build integration

package doctor

import (
	"os"
	"path/filepath"
	"testing"
)

func TestHealthyMachinePasses(t *testing.T) {
	newHome(t)
	check(t, nil, "", "ok Firefox Mozilla Firefox", "ok launch")
}

func TestNamedProfileIsTriedAndLeftAlone(t *testing.T) {
	root := filepath.Join(newHome(t), ".mozilla/firefox")
	write(t, filepath.Join(root, "profiles.ini"), "[Profile0]\nName=work\nIsRelative=1\nPath=abc.work\n")
	write(t, filepath.Join(root, "abc.work/prefs.js"), "")

	check(t, []string{"-P", "work"}, "", `"work" in `+root)
	if files, _ := os.ReadDir(filepath.Join(root, "abc.work")); len(files) != 1 {
		t.Errorf("the profile now holds %v", files)
	}
	t.Setenv("FIREFOX_PROFILE", "play")
	check(t, nil, "launch", `no Firefox profile is named "play"`)
}
