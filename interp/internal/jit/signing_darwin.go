package jit

import (
	"os"
	"syscall"
	"unsafe"
)

// needsSignedCode reports whether the process runs under the hardened runtime. Such a process may be killed
// for entering unsigned pages, instead of being refused them. Programs as Go links them are not hardened.
func needsSignedCode() bool {
	const csops, getStatus, hardenedRuntime = 169, 0, 0x10000
	var status uint32
	_, _, errno := syscall.Syscall6(csops, uintptr(os.Getpid()), getStatus, uintptr(unsafe.Pointer(&status)),
		unsafe.Sizeof(status), 0, 0)
	return errno == 0 && status&hardenedRuntime != 0
}
