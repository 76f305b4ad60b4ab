//go:build !unix && !windows

package frontend

import "os/exec"

func runAsGroup(command *exec.Cmd) error { return command.Run() }
