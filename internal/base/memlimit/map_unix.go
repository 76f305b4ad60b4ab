//go:build unix

package memlimit

import (
	"errors"
	"math"
	"syscall"
)

func canMap(size int64) bool {
	pages, err := syscall.Mmap(-1, 0, int(min(size, math.MaxInt)), syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Munmap(pages)
	}
	return !errors.Is(err, syscall.ENOMEM)
}
