package workers

import "syscall"

// yieldCPU lets another thread have this one's CPU. The kernel often wakes a thread on its waker's.
func yieldCPU() {
	_, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) // it cannot fail
}
