package tools

import (
	"os"
	"testing"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	if written, err := os.ReadFile("../docs/tools.md"); err != nil || string(written) != Reference() {
		t.Errorf("docs/tools.md differs from the registry; run `make docs` (%v)", err)
	}
}
