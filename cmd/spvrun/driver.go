package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/tool/extract"
	"github.com/spvrun/spvrun/internal/vulkan"
	"github.com/spvrun/spvrun/internal/vulkan/shim"
)

func newDriverCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "driver FOLDER",
		Short: "Install the Vulkan driver in a folder, and print the path of its manifest",
		Long: `Put the Vulkan driver in FOLDER, and print the path of its manifest, for VK_DRIVER_FILES.
The folder needs nothing else, and can be moved. Run this again after an upgrade.`,
		Example: `  VK_DRIVER_FILES=$(spvrun driver ~/.local/share/spvrun) vkcube`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return usageErrorf("driver takes one folder: spvrun driver FOLDER")
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			manifest, err := shim.Install(args[0], self)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), manifest)
			return err
		},
	}
}

// serveIfAsked does not return if the driver's library has started this process as its server.
func serveIfAsked() {
	if len(os.Args) != 3 || os.Args[1] != shim.ServeCommand {
		return
	}
	if err := vulkan.Serve(os.Args[2], buildVersion(), extract.Write); err != nil {
		fmt.Fprintln(os.Stderr, "spvrun:", err)
		os.Exit(exitFailure)
	}
	os.Exit(0)
}
