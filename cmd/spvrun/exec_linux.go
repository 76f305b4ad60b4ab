package main

import (
	"errors"
	"syscall"
)

// replaceProcess returns only if it fails.
func replaceProcess(path string, args, environment []string) error {
	err := syscall.Exec(path, args, environment)
	if errors.Is(err, syscall.ENOEXEC) { // a script without #!, which a shell would run
		return syscall.Exec("/bin/sh", append([]string{"sh", path}, args[1:]...), environment)
	}
	return err
}
