package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/base/terminal"
	"github.com/spvrun/spvrun/internal/tool/debugger"
)

func newDebugCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "debug",
		Short: "Step through a shader from an editor",
		Long: "Serves the Debug Adapter Protocol on standard input and output, for an editor to start.\n" +
			"The launch request takes args, the flags of a run or of test with --trace among them, and stopOnEntry.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return debugger.Serve(cmd.Context(), cmd.InOrStdin(), terminal.Raw(cmd.OutOrStdout()), runForDebugger)
		},
	}
}

// runForDebugger runs the command line of a launch request.
func runForDebugger(ctx context.Context, args []string, output io.Writer) error {
	if len(args) > 0 && args[0] == "exec" {
		return errors.New("exec cannot be debugged; write the draw with --extract, and debug test FOLDER/draw.amber")
	}
	root := newRunCommand()
	root.AddCommand(newTestCommand())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(append([]string{}, args...)) // with nil, cobra would take the process's own
	root.SetOut(output)
	root.SetErr(output)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("trace") {
			return errors.New("args must have --trace, to say which invocation to debug")
		}
		for _, name := range []string{"watch", "bench"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s cannot be debugged", name)
			}
		}
		return nil
	}
	return root.ExecuteContext(ctx)
}
