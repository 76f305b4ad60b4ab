package pages

import (
	"os"
	"syscall"
	"unsafe"
)

// preferHugePages spares a large block most of its page faults, which cost more than filling it.
func preferHugePages(data []byte) {
	const hugePage, adviseHugePage = 2 << 20, 14
	if len(data) < 2*hugePage {
		return
	}
	skip := -uintptr(unsafe.Pointer(&data[0])) & uintptr(os.Getpagesize()-1)
	_ = syscall.Madvise(data[skip:], adviseHugePage) // only a hint
}
