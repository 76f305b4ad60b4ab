package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/tool/job"
	"github.com/spvrun/spvrun/internal/tool/overwrite"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
)

func addWatchFlags(f *pflag.FlagSet) {
	f.Bool("check", false, "check every draw and dispatch; with any finding, a status of 0 becomes 1")
	f.StringArray("accept", nil, "accept the findings that a `RULE` names: KIND, PLACE or KIND@PLACE; may be repeated")
	f.String("accept-file", "", "accept the findings that a `FILE` names, with a rule on each line")
	f.Bool("list", false, "number each pass, draw and dispatch, with its labels, shaders and time")
	f.String("trace", "", "print the history of the pixel `X,Y`; with --draw, trace it or the invocation X,Y,Z")
	f.String("draw", "", "look only at the draw or dispatch `N`, or PROCESS:N, as --list numbers them")
	f.String("frame", "", "look only at the frame `N`")
	f.String("extract", "", "write the one of --draw as a script in `FOLDER`, for spvrun test")
	f.String("shots", "", "save each presented frame in `FOLDER`")
	f.String("report", "", "write findings, traces and counts to `FILE` as JSON")
}

// exportRules adds those of --accept and --accept-file to SPVRUN_ACCEPT.
func exportRules(flags *pflag.FlagSet) error {
	rules, _ := flags.GetStringArray("accept") // the flags are there
	path, _ := flags.GetString("accept-file")
	for _, rule := range rules {
		if _, err := diagnose.ParseRule(rule); err != nil {
			return fmt.Errorf("--accept: %w", err)
		}
	}
	if path != "" {
		text, _, err := job.ReadRules(path)
		if err != nil {
			return err
		}
		rules = append(rules, text)
	}
	if len(rules) == 0 {
		return nil
	}
	return os.Setenv("SPVRUN_ACCEPT", strings.Join(append(rules, os.Getenv("SPVRUN_ACCEPT")), "\n"))
}

// checkReportFile keeps the report from replacing the file of --accept-file, or a shader, script or model.
func checkReportFile(flags *pflag.FlagSet) error {
	report := os.Getenv("SPVRUN_REPORT")
	if len(overwrite.Head(report)) == 0 {
		return nil // there is nothing to lose, and the program may yet make the report's folder
	}
	rules, _ := flags.GetString("accept-file") // the flag is there
	return overwrite.Check(report, rules)
}

// anchorPaths makes the paths of outputs absolute, since the program may change its folder.
func anchorPaths() error {
	for _, name := range []string{"SPVRUN_SHOTS", "SPVRUN_EXTRACT", "SPVRUN_REPORT"} {
		if os.Getenv(name) == "" {
			continue
		}
		path, err := filepath.Abs(os.Getenv(name))
		if err = errors.Join(err, os.Setenv(name, path)); err != nil {
			return err
		}
	}
	return nil
}

// watchProgram runs a program as a child, and sums up what the driver learns in all its processes.
func watchProgram(options watch.Options, path string, args, environment []string, stderr io.Writer) error {
	collector := watch.NewCollector(options, stderr)
	listener, err := watch.Listen(collector)
	if err != nil {
		return err
	}
	// Of two variables with one name, the first counts.
	state, err := runProcess(path, args, append([]string{watch.SocketVariable + "=" + listener.Path}, environment...))
	closeErr := listener.Close()
	if err != nil {
		return statusError{fmt.Errorf("%s: %w", args[0], err), exitCannotRun}
	}
	err = errors.Join(closeErr, collector.Close())
	if status := statusOf(state); status != 0 {
		return statusError{err, status}
	}
	return err
}
