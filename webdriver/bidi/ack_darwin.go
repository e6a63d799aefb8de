package bidi

import "golang.org/x/sys/unix"

func acknowledgeNow(fd uintptr) {
	_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_SENDMOREACKS, 1)
}
