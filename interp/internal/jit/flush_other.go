//go:build unix && !arm64

package jit

// flush has nothing to do where instruction fetches see all stores.
func flush([]byte) {}
