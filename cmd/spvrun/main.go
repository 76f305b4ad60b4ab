// Command spvrun runs SPIR-V shaders on the CPU.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/base/abandon"
	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/base/terminal"
)

// version is set by the linker in a release.
var version string

// The exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	serveIfAsked()
	status := execute(context.Background(), os.Args[1:], os.Stdout, os.Stderr)
	atomicfile.Shutdown() // an abandoned command may still be writing
	os.Exit(status)
}

// execute runs a command line, and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRunCommand()
	root.AddCommand(newInspectCommand(), newConvertCommand(), newDiffCommand(), newTestCommand())
	root.AddCommand(newDriverCommand(), newExecCommand(), newDebugCommand())
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args)
	root.SetOut(terminal.NewWriter(stdout))
	root.SetErr(terminal.NewWriter(stderr))
	accepted := false // cobra has found nothing wrong with the command line
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		accepted = true
		makeInterruptible(cmd)
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	status, hint := exitFailure, ""
	if _, isUsage := errors.AsType[usageError](err); isUsage || !accepted {
		status = exitUsage
		hint = fmt.Sprintf("Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	if failed, ok := errors.AsType[statusError](err); ok {
		status = failed.status
		if failed.error == nil {
			return status
		}
	}
	complain(root.ErrOrStderr(), err, hint)
	return status
}

// complain prints an error. After a stop it does not wait for long, since a full pipe may be why the run was stopped.
func complain(stderr io.Writer, cause error, hint string) {
	if isBrokenPipe(cause) { // the reader has seen all that it wanted, as head does
		return
	}
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	if _, stopped := errors.AsType[stopError](cause); stopped {
		giveUp()
	}
	_ = abandon.WhenDone(ctx, func() error { // there is nowhere left to complain
		_, err := fmt.Fprintf(stderr, "spvrun: %v\n%s", cause, hint)
		return err
	})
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
