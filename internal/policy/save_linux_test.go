package policy

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// A limit on file size fails a write half-way, as a full disk does.
func TestFailedSaveKeepsTheOldFileAndLeavesNoStump(t *testing.T) {
	p := newPolicy(t, Config{})
	path, err := p.Save("page.pdf", []byte("first"))
	must(t, err)

	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	_, err = p.Save("page.pdf", make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v", err)
	}
	expectContent(t, path, "first")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	_, err = p.Save("page.pdf", []byte("second"))
	must(t, err)
}
