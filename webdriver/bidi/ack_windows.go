package bidi

import (
	"syscall"
	"unsafe"
)

const sioTCPSetAckFrequency = syscall.IOC_IN | syscall.IOC_VENDOR | 23

func acknowledgeNow(fd uintptr) {
	everySegment, returned := uint32(1), uint32(0)
	_ = syscall.WSAIoctl(syscall.Handle(fd), sioTCPSetAckFrequency,
		(*byte)(unsafe.Pointer(&everySegment)), 4, nil, 0, &returned, nil, 0)
}
