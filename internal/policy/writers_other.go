//go:build !linux

package policy

// isBeingWritten cannot tell: only Linux has leases.
func isBeingWritten(string) bool { return false }
