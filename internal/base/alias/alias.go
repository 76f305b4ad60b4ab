// Package alias tells whether slices share memory.
package alias

import "unsafe"

// Overlap reports whether a and b have a byte in common.
func Overlap(a, b []byte) bool {
	startA := uintptr(unsafe.Pointer(unsafe.SliceData(a)))
	startB := uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return max(startA, startB) < min(startA+uintptr(len(a)), startB+uintptr(len(b)))
}
