// Package memlimit foresees an allocation that the system would refuse, which in Go ends the program.
package memlimit

import (
	"fmt"
	"runtime"
)

// small is the size below which asking would cost more than it is worth.
const small = 64 << 20

// Check returns an error if there is no room for size more bytes. It reserves nothing.
func Check(size int64) error {
	if size < small || canMap(size) {
		return nil
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	if stats.HeapIdle >= uint64(size) {
		return nil
	}
	return fmt.Errorf("out of memory: the system does not allow this process another %d MiB", size>>20)
}
