package firefox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var lockFiles = []string{"lock", ".parentlock", "parent.lock"}

// notCopied matches the paths in a user's profile that a copy does without.
var notCopied = slices.Concat(lockFiles, []string{
	// The state of a running browser, and of the installation that ran it.
	"MarionetteActivePort", bidiServerFile, compatibilityFile, ".startup-incomplete",
	// The user's tabs.
	"sessionstore*", "sessionCheckpoints.json",
	// The user's Mozilla account, and so Sync.
	"signedInUser.json", "weave",
	// Caches. Service workers go too, since their scripts are kept in the sites' caches.
	"cache2", "startupCache", "shader-cache", "thumbnails", "safebrowsing", "favicons.sqlite*", "suggest.sqlite*",
	"storage/temporary", "storage/to-be-removed", "storage/default/http*/cache", "serviceworker.txt",
	// Reports and backups.
	"crashes", "minidumps", "datareporting", "saved-telemetry-pings", "bookmarkbackups",
})

const (
	walSuffix = "-wal"
	// copyAttempts bounds how often a database that keeps changing is copied again.
	copyAttempts = 5
)

// copyProfile copies a profile, which may be in use, without the paths that match a pattern in skip.
func copyProfile(ctx context.Context, from, to string, skip []string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		skipped := slices.ContainsFunc(skip, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		})
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil && name == ".":
			return err
		case err != nil:
			return unlessMissing(err)
		case skipped && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		case skipped, strings.HasSuffix(name, walSuffix), strings.HasSuffix(name, "-shm"):
			return nil
		}
		return unlessMissing(copyWithLog(source, target))
	})
}

// copyWithLog copies a file with its SQLite log, if it has one. The two match
// only if the database did not change in between.
func copyWithLog(from, to string) error {
	for range copyAttempts {
		before, err := os.Stat(from)
		if err != nil || !before.Mode().IsRegular() {
			return err
		}
		if err := errors.Join(copyFile(from, to), os.RemoveAll(to+walSuffix), unlessMissing(copyFile(from+walSuffix, to+walSuffix))); err != nil {
			return err
		}
		if after, err := os.Stat(from); err != nil || after.ModTime().Equal(before.ModTime()) {
			return err
		}
	}
	return fmt.Errorf("%s keeps changing; try again when its Firefox is less busy", from)
}

// copyFile keeps the time of modification, by which Firefox recognises an add-on.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600|info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
