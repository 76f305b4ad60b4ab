//go:build !linux

package main

import (
	"errors"
	"os"
)

func replaceProcess(string, []string, []string) error { return errors.ErrUnsupported }

func runProcess(string, []string, []string) (*os.ProcessState, error) {
	return nil, errors.ErrUnsupported
}

func statusOf(state *os.ProcessState) int { return state.ExitCode() }
