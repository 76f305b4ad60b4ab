//go:build !linux

package workers

func yieldCPU() {}

func currentCPU() cpuSet { return 0 }

func leaveCPUs(cpuSet) {}
