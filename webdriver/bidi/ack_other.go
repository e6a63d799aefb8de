//go:build !linux && !darwin && !windows

package bidi

// acknowledgeNow does nothing where delayed ACKs cannot be turned off for one socket.
func acknowledgeNow(uintptr) {}
