package firefox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ncruces/go-sqlite3"
)

// groupProfiles lists the profiles that Firefox's profile menu shows for one entry
// of profiles.ini. It lists none until the user has made a second one there.
func groupProfiles(root, storeID string) ([]NamedProfile, error) {
	database := filepath.Join(root, "Profile Groups", storeID+".sqlite")
	if _, err := os.Stat(database); storeID == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// SQLite would lock the user's database, and write beside it, even to read it.
	scratch, err := os.MkdirTemp("", storeName)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", database, err)
	}
	defer os.RemoveAll(scratch)
	var profiles []NamedProfile
	copied := filepath.Join(scratch, "group.sqlite")
	if err = copyWithLog(database, copied); err == nil {
		profiles, err = readGroup(copied, root)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", database, err)
	}
	return profiles, nil
}

func readGroup(database, root string) (profiles []NamedProfile, err error) {
	db, err := sqlite3.OpenFlags(database, sqlite3.OPEN_READWRITE)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	// With that, the log can be read on a system where the library has no shared memory.
	if err := db.Exec("PRAGMA locking_mode = EXCLUSIVE"); err != nil {
		return nil, err
	}
	rows, _, err := db.Prepare("SELECT name, path FROM Profiles ORDER BY id")
	if err != nil {
		return nil, err
	}
	for rows.Step() {
		profiles = append(profiles, NamedProfile{Name: rows.ColumnText(0), Dir: folderUnder(root, rows.ColumnText(1))})
	}
	return profiles, errors.Join(rows.Err(), rows.Close())
}
