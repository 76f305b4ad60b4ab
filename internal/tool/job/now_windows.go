package job

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32         = windows.NewLazySystemDLL("kernel32.dll")
	queryCounter     = kernel32.NewProc("QueryPerformanceCounter")
	queryCounterRate = kernel32.NewProc("QueryPerformanceFrequency")
)

// now reads the performance counter. Go's own clock on Windows ticks in milliseconds.
func now() time.Duration {
	var count, rate int64
	_, _, _ = queryCounter.Call(uintptr(unsafe.Pointer(&count))) // neither can fail
	_, _, _ = queryCounterRate.Call(uintptr(unsafe.Pointer(&rate)))
	return time.Duration(count/rate)*time.Second + time.Duration(count%rate*int64(time.Second)/rate)
}
