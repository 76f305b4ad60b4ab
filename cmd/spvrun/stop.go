package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/base/abandon"
)

// ownsSignals is the annotation of a command that handles signals itself, as one that passes them to a child does.
const ownsSignals = "owns signals"

// A stopError says why a command was stopped from outside.
type stopError string

func (e stopError) Error() string { return string(e) }

// makeInterruptible lets Ctrl-C and its kin end a command, whatever it is waiting for.
func makeInterruptible(cmd *cobra.Command) {
	run := cmd.RunE
	if _, owns := cmd.Annotations[ownsSignals]; owns || run == nil {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, release := watchSignals(cmd.Context())
		defer release()
		cmd.SetContext(ctx)
		return stoppable(ctx, "interrupted", func() error { return run(cmd, args) })
	}
}

// withTimeout stops work after a time, if that is above zero.
func withTimeout(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	if limit <= 0 {
		return work(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return stoppable(ctx, stopError(fmt.Sprintf("timed out after %v", limit)), func() error { return work(ctx) })
}

// stoppable runs work until ctx is done, and then gives the reason in place of whatever error that caused.
func stoppable(ctx context.Context, reason stopError, work func() error) error {
	err := abandon.WhenDone(ctx, work)
	if err != nil && ctx.Err() != nil {
		return reason
	}
	return err
}
