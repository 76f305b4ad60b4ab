package main

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// useHugePages backs the heap's first 4 MiB with two pages. Faulting in a thousand small ones is a tenth
// of a short run.
func useHugePages() {
	const chunk, hugePage = 4 << 20, 2 << 20
	inHeap := uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, 64<<10+1)))) // too large for the stack
	advise := func(size, advice uintptr) {
		_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, inHeap&^(size-1), size, advice) // only a hint
	}
	advise(chunk, unix.MADV_HUGEPAGE)
	advise(hugePage, unix.MADV_COLLAPSE)
}
