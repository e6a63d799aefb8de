package tools

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mcp-server-webdriver/internal/toolkit"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	if written, err := os.ReadFile("../docs/tools.md"); err != nil || string(written) != Catalog().Reference() {
		t.Errorf("docs/tools.md differs from the registry; run `make docs` (%v)", err)
	}
}

func TestEveryToolStatesItsEffectAndSet(t *testing.T) {
	for _, tool := range Catalog() {
		if tool.Effect == 0 || !slices.Contains(toolkit.Toolsets, tool.Set) {
			t.Errorf("%s has the effect %d and the set %q", tool.Name, tool.Effect, tool.Set)
		}
	}
}

func TestNothingInternalImportsTheTools(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-test", "../internal/...").Output()
	packages := strings.Fields(string(listed))
	if err != nil || !slices.Contains(packages, "mcp-server-webdriver/internal/toolkit") {
		t.Fatalf("go list gave %q: %v", listed, err)
	}
	if slices.Contains(packages, "mcp-server-webdriver/tools") {
		t.Error("a package under internal imports tools; have cmd pass it the catalog")
	}
}
