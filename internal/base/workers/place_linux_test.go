package workers

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAThreadThatMovesKeepsItsAffinity(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after unix.CPUSet
	if err := unix.SchedGetaffinity(0, &before); err != nil {
		t.Fatal(err)
	}
	for _, taken := range []cpuSet{currentCPU(), ^cpuSet(0)} {
		leaveCPUs(taken)
		if err := unix.SchedGetaffinity(0, &after); err != nil || after != before {
			t.Errorf("leaving %b changed the affinity from %v to %v, with the error %v", taken, before, after, err)
		}
	}
}
