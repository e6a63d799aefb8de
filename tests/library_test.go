//go:build integration

package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// compileElsewhere builds a test file in a module of its own that imports the library, and returns what runs it.
func compileElsewhere(t *testing.T, source []byte) func(environment ...string) (output string, passed bool) {
	t.Helper()
	dir := t.TempDir()
	checkout, _ := filepath.Abs("..")
	module := fmt.Sprintf("module shop.example/e2e\n\ngo 1.26.0\n\nrequire mcp-server-webdriver v0.0.0\n\nreplace mcp-server-webdriver => %q\n", checkout)
	for name, content := range map[string]string{"go.mod": module, "go.sum": readFile(t, "../go.sum"), "user_test.go": string(source)} {
		writeFile(t, filepath.Join(dir, name), content)
	}
	build := exec.Command("go", "test", "-mod=mod", "-tags", "integration", "-c", "-o", "e2e.test")
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, output, source)
	}
	return func(environment ...string) (string, bool) {
		run := command(t, append(environment, "-test.v")...)
		run.Path = filepath.Join(dir, "e2e.test")
		output, err := run.CombinedOutput()
		eventually(t, "the test's Firefox has ended", func() bool { return len(processesMarked(run.Dir+"/")) == 0 })
		return string(output), err == nil && strings.Contains(string(output), "--- PASS")
	}
}

func TestLoginTestInAnotherModule(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("testdata/login/login_test.go")
	if lines := strings.Count(string(source), "\n"); err != nil || lines >= 20 {
		t.Fatalf("the login test has %d lines (%v)", lines, err)
	}
	if output, passed := compileElsewhere(t, source)("BASE_URL="+loginSite(t).URL, "ALICE_PASSWORD=correct horse"); !passed {
		t.Error(output)
	}
}
