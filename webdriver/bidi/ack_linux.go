package bidi

import "syscall"

// acknowledgeNow is needed after every read: the kernel clears the option by itself.
func acknowledgeNow(fd uintptr) {
	_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1)
}
