package httpserve

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"mcp-server-webdriver/internal/toolkit"
)

// TokenFile holds the token, unless the operator gives one.
func TokenFile() string { return filepath.Join(xdg.StateHome, toolkit.Name, "token") }

// StoredToken reads the token's file, and makes a token if there is none or if rotate is set.
func StoredToken(rotate bool) (string, error) {
	path := TokenFile()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(content), "\uFEFF"))
	if token == "" || rotate {
		token = rand.Text() + rand.Text()
		if err := atomic.WriteFile(path, strings.NewReader(token+"\n")); err != nil {
			return "", fmt.Errorf("cannot store the token: %w", err)
		}
	}
	return token, os.Chmod(path, 0o600)
}
