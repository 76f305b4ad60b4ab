//go:build unix

package frontend

import (
	"os/exec"
	"runtime"
	"syscall"
)

// runAsGroup runs a command in a process group of its own, and ends the whole group with it.
// Compilers are often scripts that start the real program.
func runAsGroup(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(command.SysProcAttr)
	runtime.LockOSThread() // the parent that the kernel watches is this thread
	defer runtime.UnlockOSThread()
	kill := func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.Cancel = kill
	if err := command.Start(); err != nil {
		return err
	}
	defer func() { _ = kill() }() // it fails if all have ended, as is usual
	return command.Wait()
}
