package frontend

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// runAsGroup runs a command in a job object, whose processes all end when it is closed.
// Compilers are often scripts that start the real program.
func runAsGroup(command *exec.Cmd) error {
	group, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(group) }()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(group, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	// These fail only for a program that has ended already.
	_ = command.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(group, windows.Handle(process))
	})
	return command.Wait()
}
