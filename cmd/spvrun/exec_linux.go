package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// replaceProcess returns only if it fails.
func replaceProcess(path string, args, environment []string) error {
	err := syscall.Exec(path, args, environment)
	if errors.Is(err, syscall.ENOEXEC) { // a script without #!, which a shell would run
		return syscall.Exec("/bin/sh", append([]string{"sh", path}, args[1:]...), environment)
	}
	return err
}

// runProcess runs a program to its end, with this process's streams, and passes signals on to it.
func runProcess(path string, args, environment []string) (*os.ProcessState, error) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGHUP, unix.SIGUSR1, unix.SIGUSR2)
	defer signal.Stop(signals)
	attributes := &os.ProcAttr{Env: environment, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}}
	program, err := os.StartProcess(path, args, attributes)
	if errors.Is(err, syscall.ENOEXEC) {
		program, err = os.StartProcess("/bin/sh", append([]string{"sh", path}, args[1:]...), attributes)
	}
	if err != nil {
		return nil, err
	}
	go func() {
		for s := range signals {
			isFromKeyboard := (s == unix.SIGINT || s == unix.SIGQUIT) && hasKeyboard()
			if !isFromKeyboard { // or the program has had it too
				_ = program.Signal(s) // it may have ended
			}
		}
	}()
	return program.Wait()
}

// hasKeyboard reports whether this process is in the foreground of a terminal.
func hasKeyboard() bool {
	foreground, err := unix.IoctlGetInt(int(os.Stdin.Fd()), unix.TIOCGPGRP)
	return err == nil && foreground == unix.Getpgrp()
}

// statusOf returns a program's exit status as a shell gives it.
func statusOf(state *os.ProcessState) int {
	const signalled = 128
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalled + int(status.Signal())
	}
	return state.ExitCode()
}
