//go:build unix && !arm64

package native

// flush has nothing to do where instruction fetches see all stores.
func flush([]byte) {}
