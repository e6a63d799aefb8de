//go:build unix

package policy

import (
	"time"

	"golang.org/x/sys/unix"
)

func provenanceOf(path string) (provenance, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return provenance{owner: int(stat.Uid), names: uint64(stat.Nlink), changed: time.Unix(stat.Ctim.Unix())}, err //nolint:unconvert // narrower on some systems
}
