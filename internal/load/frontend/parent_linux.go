package frontend

import "syscall"

// dieWithParent ends a compiler even if this process is killed outright.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
