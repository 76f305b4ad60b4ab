package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/base/terminal"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/tool/amber"
	"github.com/spvrun/spvrun/internal/tool/job"
	"github.com/spvrun/spvrun/internal/tool/overwrite"
	"github.com/spvrun/spvrun/pipeline"
)

type testCommand struct {
	options      amber.Options
	shard, junit string
	timeout      time.Duration
	verbose      bool
	regions      []pipeline.Region
}

func newTestCommand() *cobra.Command {
	var c testCommand
	cmd := &cobra.Command{
		Use:   "test [flags] FILE|FOLDER...",
		Short: "Run AmberScript files",
		Long: "Runs AmberScript files, and the .amber files under folders, in parallel.\n" +
			"The exit status is 0 only if every script passes; an unsupported one does not.",
		Example: "  spvrun test blend.amber\n  spvrun test --target-env spv1.4 --shard 2/8 --junit report.xml scripts",
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.run(cmd.Context(), args, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.options.TargetEnv, "target-env", "spv1.0",
		"target `ENV` of shaders that name none: spv1.0 to spv1.6, or vulkan1.0 to vulkan1.4")
	flags.StringVar(&c.shard, "shard", "1/1", "run every Nth script, from the Ith (`I/N`)")
	flags.StringVar(&c.junit, "junit", "", "write the results to `FILE` as JUnit XML")
	addFlag(cmd, "save", "write one script's image (.png, .ktx2, .exr) or a buffer's bytes: `BUFFER=FILE`", parsePair,
		func(p job.Pair) { c.options.Saves = append(c.options.Saves, amber.Save{Buffer: p.Name, Path: p.Value}) })
	flags.BoolVar(&c.options.Pictures, "pictures", true, "let a failed comparison leave pictures beside its script")
	addFlag(cmd, "timeout", "fail a script that takes longer than a `DURATION` such as 10s",
		parseTimeout, into(&c.timeout))
	flags.BoolVar(&c.options.Check, "check", false,
		"fail a script whose shaders have undefined behaviour, or make a NaN")
	addFlag(cmd, "trace", "print each step of one script's pixel or invocation, `X,Y[,Z]`, or of another stage's, "+
		"as in vertex:INDEX",
		parseInvocation, func(v invocation) {
			show := func(r *pipeline.Report) { showTrace(cmd.OutOrStdout(), r) }
			c.options.Trace = &amber.Trace{Chosen: v.id, Stage: v.stage, Show: show}
		})
	addAcceptFlags(cmd, &c.options.Accept, &c.options.AcceptFiles)
	addNarrowingFlags(cmd, &c.regions)
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "list the scripts that pass too")
	addEngineFlags(cmd, &c.options.Pipeline)
	return cmd
}

func showTrace(w io.Writer, r *pipeline.Report) {
	_, _ = fmt.Fprintln(w, cmp.Or(r.String(), "no invocation ran there")) // the tally reports a broken stream
}

// scripts checks the arguments, and returns this shard's scripts.
func (c *testCommand) scripts(args []string) ([]string, error) {
	if len(args) == 0 {
		return nil, usageErrorf("give at least one AmberScript file or folder")
	}
	if _, err := frontend.TargetVersion(c.options.TargetEnv); err != nil {
		return nil, usageErrorf("--target-env: %v", err)
	}
	if err := checkNarrowing(c.regions, c.options.Trace != nil); err != nil {
		return nil, usageError{err}
	}
	first, second, _ := strings.Cut(c.shard, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count {
		return nil, usageErrorf("--shard %s: want I/N, with I from 1 to N", c.shard)
	}
	if c.junit != "" {
		if err := checkReport(c.junit, slices.Concat(args, c.options.AcceptFiles)); err != nil {
			return nil, fmt.Errorf("--junit: %w", err)
		}
	}
	all, err := amber.Find(args)
	if len(all) > 1 && len(c.options.Saves) > 0 {
		return nil, usageErrorf("--save takes one script, not %d", len(all))
	}
	if len(all) > 1 && c.options.Trace != nil {
		return nil, usageErrorf("--trace takes one script, not %d", len(all))
	}
	var mine []string
	for i, path := range all {
		if i%count == index-1 {
			mine = append(mine, path)
		}
	}
	return mine, err
}

// checkReport lets a report replace only an earlier one.
func checkReport(path string, inputs []string) error {
	if err := overwrite.Check(path, inputs...); err != nil {
		return err
	}
	old := bytes.TrimSpace(overwrite.Head(path))
	if len(old) > 0 && old[0] != '<' && !strings.EqualFold(filepath.Ext(path), ".xml") {
		return fmt.Errorf("will not write over %s, which is not XML; give the report a name of its own", path)
	}
	return nil
}

func (c *testCommand) run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	paths, err := c.scripts(args)
	if err != nil {
		return err
	}
	for _, path := range c.options.AcceptFiles {
		_, rules, err := job.ReadRules(path)
		if err != nil {
			return err
		}
		c.options.Accept = append(c.options.Accept, rules...)
	}
	if c.options.Trace != nil {
		c.options.Trace.Only = c.regions
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	progress := newTestProgress(stderr, len(paths))
	results, err := amber.RunAll(ctx, paths, c.options, c.timeout, func(r amber.Result) {
		progress.erase()
		if r.Err != nil {
			_, _ = fmt.Fprintln(stderr, r.Err)
		}
		if r.Err != nil || c.verbose {
			if _, err := fmt.Fprintf(stdout, "%-11s  %s\n", r.Status(), r.Path); err != nil {
				stop(err)
			}
		}
		progress.advance()
	})
	progress.erase()
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if c.junit != "" {
		if err := writeJUnit(c.junit, results); err != nil {
			return err
		}
	}
	counts := amber.Tally(results)
	_, err = fmt.Fprintf(stdout, "%d passed, %d failed, %d unsupported\n",
		counts[amber.Passed], counts[amber.Failed], counts[amber.Unsupported])
	if rest := len(results) - counts[amber.Passed]; rest > 0 {
		return fmt.Errorf("%d of %d scripts did not pass", rest, len(results))
	}
	return err
}

func writeJUnit(path string, results []amber.Result) error {
	text, err := amber.JUnit(results)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text)
}

// testProgress keeps a count on the last line of a terminal, and writes nothing anywhere else.
type testProgress struct {
	terminal    io.Writer
	done, total int
	shown       int // characters
}

func newTestProgress(w io.Writer, total int) *testProgress {
	if !terminal.Is(w) {
		w = io.Discard
	}
	p := &testProgress{terminal: terminal.Raw(w), done: -1, total: total}
	p.advance()
	return p
}

func (p *testProgress) advance() {
	p.done++
	p.shown, _ = fmt.Fprintf(p.terminal, "%d of %d scripts", p.done, p.total)
}

func (p *testProgress) erase() { _, _ = fmt.Fprintf(p.terminal, "\r%*s\r", p.shown, "") }
