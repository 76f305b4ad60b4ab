//go:build !unix

package memlimit

func canMap(int64) bool { return true }
