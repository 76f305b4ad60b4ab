//go:build !unix

package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// watchSignals returns a context that is done when the user or the system asks the program to end.
func watchSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

func isBrokenPipe(error) bool { return false }
