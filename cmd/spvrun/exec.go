package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spvrun/spvrun/internal/vulkan"
	"github.com/spvrun/spvrun/internal/vulkan/shim"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
)

// The statuses that a shell gives when it cannot run a program.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

// A statusError ends the command with a status of its own.
type statusError struct {
	error
	status int
}

func newExecCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec [FLAGS] -- PROGRAM [ARG...]",
		Short: "Run a program with spvrun as its only Vulkan driver",
		Long: `Run a program with spvrun as its only Vulkan driver, and OpenGL on top of that where Mesa's Zink is installed.
Each flag sets a variable of the same meaning, such as SPVRUN_THREADS.`,
		Example: `  spvrun exec -- cargo test
  spvrun exec --threads 1 -- glmark2 --off-screen
  spvrun exec --check -- vkcube --c 10
  spvrun exec --draw 3 --trace 250,250 -- vkcube --c 10`,
		Annotations:           map[string]string{ownsSignals: ""},
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageErrorf("exec needs a program: spvrun exec -- PROGRAM [ARG...]")
			}
			options, err := exportFlags(cmd.Flags())
			if err != nil {
				return err
			}
			path, environment, err := prepareProgram(args[0])
			if err != nil {
				return err
			}
			if options.Any() {
				return watchProgram(options, path, args, environment, cmd.ErrOrStderr())
			}
			// The program takes this process, and so has its streams, its signals and its parent.
			err = replaceProcess(path, args, environment)
			return statusError{fmt.Errorf("%s: %w", args[0], err), exitCannotRun}
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().String("engine", "auto", "how shaders run: auto, interp, avx2, avx512 or neon")
	cmd.Flags().Uint("threads", 0, "how many threads draw and compute; 0 is one for each CPU")
	cmd.Flags().Uint("heap-mib", vulkan.DefaultHeapMiB, "the size of the device's memory")
	cmd.Flags().Duration("loop-timeout", vulkan.DefaultLoopTimeout,
		"how long a shader may loop before the device is lost; 0 is for ever")
	addWatchFlags(cmd.Flags())
	return cmd
}

// exportFlags turns --heap-mib into SPVRUN_HEAP_MIB, and so on. It returns what the environment then asks to learn.
func exportFlags(flags *pflag.FlagSet) (options watch.Options, err error) {
	flags.Visit(func(f *pflag.Flag) {
		name := "SPVRUN_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if !strings.HasPrefix(f.Name, "accept") {
			err = errors.Join(err, os.Setenv(name, f.Value.String()))
		}
	})
	err = errors.Join(err, exportRules(flags), checkReportFile(flags), anchorPaths(), vulkan.CheckSettings())
	if err != nil {
		return options, usageError{err}
	}
	return watch.ReadOptions(os.Getenv)
}

// prepareProgram finds a program, and makes the environment that it is to have.
func prepareProgram(name string) (path string, environment []string, err error) {
	path, err = exec.LookPath(name)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return "", nil, statusError{fmt.Errorf("%s: there is no such program", name), exitNotFound}
	}
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return "", nil, statusError{err, exitCannotRun}
	}
	environment, err = driverEnvironment()
	return path, environment, err
}

// driverEnvironment returns this process's environment, changed so that programs find no driver but ours.
func driverEnvironment() ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	manifest, err := shim.Cached(self)
	if err != nil {
		return nil, err
	}
	changes := map[string]string{
		"VK_DRIVER_FILES":           manifest,
		"VK_ICD_FILENAMES":          manifest, // for loaders before 1.3.207
		"VK_ADD_DRIVER_FILES":       "",
		"VK_LOADER_DRIVERS_SELECT":  "",
		"VK_LOADER_DRIVERS_DISABLE": "",
		shim.ServerVariable:         self,

		"WGPU_ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER": "1", // wgpu hides drivers that Khronos has not certified
	}
	if hasZink() {
		changes["MESA_LOADER_DRIVER_OVERRIDE"] = "zink"
		changes["GALLIUM_DRIVER"] = "zink"
		changes["LIBGL_ALWAYS_SOFTWARE"] = "1" // without which Zink refuses a device that is a CPU
	}
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		_, changed := changes[name]
		return changed
	})
	for name, value := range changes {
		if value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return environment, nil
}

func hasZink() bool {
	folders := []string{"/usr/lib*/dri", "/usr/lib/*/dri", "/usr/local/lib*/dri", "/usr/local/lib/*/dri"}
	folders = append(folders, filepath.SplitList(os.Getenv("LIBGL_DRIVERS_PATH"))...)
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		folders = append(folders, filepath.Join(prefix, "lib", "dri"))
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		found, _ := filepath.Glob(filepath.Join(folder, "zink_dri.so")) // a bad pattern finds nothing
		return len(found) > 0
	})
}
