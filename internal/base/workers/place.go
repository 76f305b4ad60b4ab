package workers

import "time"

// On a machine that has been busy, Linux does not look for an idle CPU when it wakes a thread. A helper may then wait
// behind the thread that woke it for milliseconds, which is a whole frame. So the caller lets a late helper run, and a
// helper that finds itself on another worker's CPU moves.

// A cpuSet has a bit for each of the first 64 CPUs. A machine with more has idle ones to find.
type cpuSet = uint64

// claimCPU moves a helper off the CPUs of a loop's other workers.
func (l *loop) claimCPU() {
	here := currentCPU()
	taken := l.cpus.Or(here)
	if taken&here != 0 {
		leaveCPUs(taken)
		l.cpus.Or(currentCPU())
	}
}

// A helper is late after this long, and gets so many chances to take the caller's CPU.
const (
	helperDelay = 30 * time.Microsecond
	maxYields   = 3
)

// yieldToHelpers is called between the caller's jobs.
func (l *loop) yieldToHelpers() {
	if l.yieldsLeft == 0 {
		return
	}
	if !pool.hasLoops.Load() {
		l.yieldsLeft = 0
		return
	}
	if time.Since(l.lastYield) > helperDelay {
		l.yieldsLeft--
		yieldCPU()
		l.lastYield = time.Now()
	}
}
