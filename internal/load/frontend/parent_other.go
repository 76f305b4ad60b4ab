//go:build unix && !linux

package frontend

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}
