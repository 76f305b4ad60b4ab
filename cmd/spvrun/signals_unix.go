//go:build unix

package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// watchSignals returns a context that is done when the user, the system or a closed terminal asks the program to end.
func watchSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	// A write to a closed pipe is then an error, after which the command cleans up. Otherwise it kills at once.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

func isBrokenPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
