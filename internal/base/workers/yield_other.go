//go:build !linux

package workers

func yieldCPU() {}
