package workers

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/unix"
)

// yieldCPU lets another thread have this one's CPU.
func yieldCPU() {
	_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // it cannot fail
}

// currentCPU returns the CPU that this thread is on, as a set.
func currentCPU() cpuSet {
	var number uint32
	_, _, failure := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&number)), 0, 0)
	if failure != 0 {
		return 0
	}
	return 1 << number
}

// leaveCPUs moves this thread to a CPU outside a set, if it is allowed any. It is then free to move again.
func leaveCPUs(taken cpuSet) {
	thread := unix.Gettid()
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(thread, &allowed) != nil {
		return
	}
	others := allowed
	for ; taken != 0; taken &= taken - 1 {
		others.Clear(bits.TrailingZeros64(taken))
	}
	if others.Count() > 0 && unix.SchedSetaffinity(thread, &others) == nil {
		_ = unix.SchedSetaffinity(thread, &allowed) // it was allowed a moment ago
	}
}
