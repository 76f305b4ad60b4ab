// Command spvrun runs SPIR-V shaders on the CPU.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

// The exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	delayFirstCollection()
	useHugePages()
	os.Exit(execute(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// delayFirstCollection lets a short run end before the garbage collector has started.
func delayFirstCollection() {
	const untilHeapOf64MiB = 1600
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(untilHeapOf64MiB)
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

// execute runs a command line, and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	// Catching signals starts two threads, which is best done beside reading the command line.
	catch := sync.OnceValues(func() (context.Context, context.CancelFunc) {
		return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	})
	go catch()
	defer func() { go func() { _, stop := catch(); stop() }() }()

	root := newRunCommand()
	root.AddCommand(newInspectCommand(), newConvertCommand(), newDiffCommand(), newTestCommand())
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	accepted := false // cobra has found nothing wrong with the command line
	watched := ctx
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		accepted = true
		caught, stop := catch()
		if cmd == root || cmd.Name() == "test" || caught.Err() != nil {
			watched = caught
			cmd.SetContext(watched)
		} else {
			stop() // the others watch no context, so Ctrl-C just ends them
		}
		return watched.Err()
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if watched.Err() != nil {
		err = errors.New("interrupted")
	}
	status, hint := exitFailure, ""
	if _, isUsage := errors.AsType[usageError](err); isUsage || !accepted {
		status, hint = exitUsage, fmt.Sprintf("Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	_, _ = fmt.Fprintf(stderr, "spvrun: %v\n%s", err, hint) // there is nowhere left to complain
	return status
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
