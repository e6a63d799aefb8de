package policy

import (
	"io/fs"
	"os"
	"time"
)

const (
	ruleOtherUser = "the file belongs to another user; --allow-dir DIR admits it"
	ruleHardLink  = "the file has a second name (a hard link), which may lie anywhere; --allow-dir DIR admits it"
	ruleOldFile   = "the file was in the temporary directory before this server started, so it may be another program's; --allow-dir DIR admits it"
	ruleInUse     = "a running program has the file open for writing; wait until it is finished, or --allow-dir DIR admits it"
)

// fileClockLag is how far the clock that dates files may be behind.
const fileClockLag = 10 * time.Millisecond

// provenance is what the file system tells of where a file comes from.
type provenance struct {
	owner   int
	names   uint64
	changed time.Time // unlike the time of modification, it is not kept by a copy or a move
}

// provenanceRule returns the rule that refuses a file below the working or the
// temporary directory as someone else's, or "".
func (p *Policy) provenanceRule(dir, realPath string) (string, error) {
	folder, err := provenanceOf(dir)
	if err != nil {
		return "", err
	}
	file, err := provenanceOf(realPath)
	if err != nil {
		return "", err
	}
	isCommon := dir == p.realTempDir() || isOpenToAll(dir)
	// A project that is mounted in a container keeps its owner.
	isProjectOwners := !isCommon && file.owner == folder.owner
	switch {
	case file.owner != os.Geteuid() && !isProjectOwners:
		return ruleOtherUser, nil
	case file.names > 1:
		return ruleHardLink, nil
	case isCommon && file.changed.Before(p.started.Add(-fileClockLag)):
		return ruleOldFile, nil
	case isCommon && isBeingWritten(realPath):
		return ruleInUse, nil
	}
	return "", nil
}

// isOpenToAll recognises a temporary directory by its mode, as /tmp has it.
func isOpenToAll(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&fs.ModeSticky != 0
}
