package policy

import (
	"os"
	"syscall"
	"time"
)

// provenanceOf takes every file for the user's, whose temporary directory is their own.
func provenanceOf(path string) (provenance, error) {
	file, err := os.Open(path)
	if err != nil {
		return provenance{}, err
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	changed := max(info.CreationTime.Nanoseconds(), info.LastWriteTime.Nanoseconds())
	return provenance{owner: os.Geteuid(), names: uint64(info.NumberOfLinks), changed: time.Unix(0, changed)}, err
}
