package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const ruleStateName = `a saved login's name has up to 100 letters, digits and "-_.@", and does not start with a dot`

const maxStateSize = 32 << 20

// Saved logins lie outside the output directory, which people share and commit.
func (p *Policy) loginsDir() string { return filepath.Join(p.stateDir, "logins") }

// SaveState keeps login state under a plain name, replacing any of that name,
// and returns the file's path. The file can never be uploaded or opened.
func (p *Policy) SaveState(name string, data []byte) (string, error) {
	if !isStateName(name) {
		return "", refuse(name, ruleStateName)
	}
	if len(data) > maxStateSize {
		return "", errStateTooLarge(name)
	}
	if err := writeBelow(p.loginsDir(), stateFile(name), data); err != nil {
		return "", fmt.Errorf("cannot save the login in %s: %w", p.loginsDir(), err)
	}
	return filepath.Join(p.loginsDir(), stateFile(name)), nil
}

// LoadState returns the state saved under a name, or the content of a file
// that CheckUpload would admit if it held no secrets.
func (p *Policy) LoadState(name string) ([]byte, error) {
	path, err := p.findState(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxStateSize {
		return nil, errStateTooLarge(name)
	}
	return os.ReadFile(path)
}

func (p *Policy) findState(name string) (string, error) {
	plain := strings.TrimPrefix(name, p.loginsDir()+string(filepath.Separator))
	if !isStateName(plain) {
		return p.findReadable(name)
	}
	if saved := filepath.Join(p.loginsDir(), stateFile(plain)); exists(saved) {
		return saved, nil
	}
	path, err := p.findReadable(name)
	if refusal, ok := errors.AsType[*Refusal](err); err == nil || ok && refusal.Rule != ruleUpload {
		return path, err
	}
	entries, err := os.ReadDir(p.loginsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	var names []string
	for _, entry := range entries {
		if saved, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			names = append(names, saved)
		}
	}
	return "", fmt.Errorf("no login is saved as %q (saved: %q); give one of those, or the path of a storage-state file", name, names)
}

func errStateTooLarge(name string) error {
	return fmt.Errorf("login state %s is larger than the limit of %d MB", name, maxStateSize>>20)
}

func stateFile(name string) string { return strings.TrimSuffix(name, ".json") + ".json" }

func isStateName(name string) bool {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.@", r)
	}
	return name != "" && len(name) <= 100 && name[0] != '.' && !strings.ContainsFunc(name, odd)
}
