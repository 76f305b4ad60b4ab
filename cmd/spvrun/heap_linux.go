package main

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// useHugePages backs the heap's next 4 MiB with two pages. Faulting in a thousand small ones is a tenth of a short run.
//
// The runtime maps its heap in chunks of that size, and starts at a random place in the first. Advice would
// not survive the mapping of the second, so this leaves the rest of the first unused, which costs no memory.
func useHugePages() {
	const chunk, step = 4 << 20, 64<<10 + 1 // too large for the stack
	end := func() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, step)))) + step }
	first := end() / chunk
	for range chunk/step + 1 {
		if at := end() / chunk; at != first {
			_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, at*chunk, chunk, unix.MADV_HUGEPAGE) // only a hint
			return
		}
	}
}
