package policy

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// isBeingWritten asks for a read lease, which Linux denies while anyone has the file open for writing.
func isBeingWritten(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() // ends the lease
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
