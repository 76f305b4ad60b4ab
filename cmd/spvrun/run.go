package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spvrun/spvrun/internal/base/terminal"
	"github.com/spvrun/spvrun/internal/tool/job"
)

const runHelp = `spvrun runs graphics and compute shaders on the CPU, with the same bits on every machine.

A shader is SPIR-V (.spv, .spvasm), or GLSL, HLSL, WGSL, Slang or a Shadertoy if its compiler is on PATH.
A SLOT is SET:BINDING or a variable's name, with [i] for an element of an array.
A TARGET is color0 to color7, or depth.
With no -o, --save, --trace, --check or --bench, the results are printed.

` + textureOptionsHelp

const runExamples = `  spvrun --frag main.spv --tex cube.ktx -o out.png
  spvrun --vert model.vert --frag lit.frag --mesh knot.obj --set light.dir=0,1,0 -o out.png
  spvrun --mesh helmet.glb --camera orbit=90,20 -o out.png
  spvrun --comp sum.spv --buf data=in.json --groups 64 --save data=out.json
  spvrun --frag toy.glsl --size 640x360 --frames 60 -o toy.gif
  spvrun --frag toy.glsl --watch -o toy.png
  spvrun --frag main.spv --auto --trace 10,20`

// The groups of flags that only draws take.
const (
	modelGroup  = "Models and vertices"
	drawGroup   = "Draws"
	targetGroup = "Targets"
)

func newRunCommand() *cobra.Command {
	spec := &job.Spec{Groups: [3]int{1, 1, 1}}
	var output string
	var timeout time.Duration
	var watches bool
	cmd := &cobra.Command{
		Use:     "spvrun",
		Short:   "Run SPIR-V shaders on the CPU",
		Long:    runHelp,
		Example: runExamples,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := completeSpec(cmd, spec, output); err != nil {
				return usageError{err}
			}
			if watches {
				return watchJob(cmd, spec, timeout)
			}
			return runJob(cmd, spec, timeout)
		},
		SuggestionsMinimumDistance: 2,
	}
	cmd.Flags().SortFlags = false
	addShaderFlags(cmd, spec)
	endGroup(cmd, "Shaders")
	addSourceFlags(cmd, &spec.Sources)
	endGroup(cmd, "Compilers")
	addResourceFlags(cmd, spec)
	endGroup(cmd, "Resources")
	addModelFlags(cmd, spec)
	endGroup(cmd, modelGroup)
	addDrawFlags(cmd, spec)
	endGroup(cmd, drawGroup)
	addTargetFlags(cmd, spec)
	endGroup(cmd, targetGroup)
	cmd.Flags().StringVarP(&output, "output", "o", "",
		"write the colour target to `FILE`: .png, .ktx2, .exr, .apng or .gif, or - for standard output")
	addResultFlags(cmd, spec)
	endGroup(cmd, "Results")
	addSequenceFlags(cmd, spec)
	endGroup(cmd, "Sequences")
	addDebugFlags(cmd, spec)
	endGroup(cmd, "Debugging")
	cmd.Flags().BoolVar(&watches, "watch", false, "run again whenever an input changes, until interrupted")
	addEngineFlags(cmd, &spec.Options)
	addFlag(cmd, "timeout", "fail after a `DURATION` such as 30s", parseTimeout, into(&timeout))
	endGroup(cmd, "Running")
	showGroups(cmd)
	return cmd
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	near := cmd.SuggestionsFor(args[0])
	if len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("unexpected argument %q; a shader goes after --frag, --vert or --comp", args[0])
}

// completeSpec adds -o to the files to save, and checks the flags against each other.
func completeSpec(cmd *cobra.Command, spec *job.Spec, output string) error {
	given := cmd.Flags().Changed
	var forDraws string
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if slices.Contains([]string{modelGroup, drawGroup, targetGroup}, groupOf(f)) {
			forDraws = cmp.Or(forDraws, f.Name)
		}
	})
	if spec.Comp != "" && spec.Mesh == "" && forDraws != "" {
		return fmt.Errorf("--%s is for draws, and has no meaning with --comp", forDraws)
	}
	switch {
	case given("output") && spec.Comp != "":
		return errors.New("a compute shader has no colour target for -o; use --save SLOT=FILE")
	case given("output"):
		spec.Saves = append(spec.Saves, job.Pair{Name: job.FirstTarget, Value: output})
	}
	if err := spec.Check(); err != nil {
		return err
	}
	if spec.UsesStandardOutput() && terminal.Is(cmd.OutOrStdout()) {
		return errors.New("- is standard output, which is a terminal; send it to a file or a program")
	}
	if given("trace") && given("printf") {
		return errors.New("--trace and --printf both choose the invocation; --trace alone shows what it prints")
	}
	if given("groups") && spec.Comp == "" {
		return errors.New("--groups needs --comp")
	}
	return checkNarrowing(spec.Debug.Only, spec.Debug.Trace)
}

func consoleOf(cmd *cobra.Command, spec *job.Spec) job.Console {
	out, errs := cmd.OutOrStdout(), cmd.ErrOrStderr()
	console := job.Console{Out: out, Notes: errs, Data: terminal.Raw(out), Progress: frameProgress(errs)}
	if spec.UsesStandardOutput() {
		console.Out = errs
	}
	return console
}

func runJob(cmd *cobra.Command, spec *job.Spec, timeout time.Duration) error {
	return withTimeout(cmd.Context(), timeout, func(ctx context.Context) error {
		return job.Run(ctx, spec, consoleOf(cmd, spec))
	})
}

// watchJob reports each run and goes on. The timeout is that of one run, and an interrupt is the normal end.
func watchJob(cmd *cobra.Command, spec *job.Spec, timeout time.Duration) error {
	job.Watch(cmd.Context(), spec, consoleOf(cmd, spec), func(ctx context.Context, run func(context.Context) error) {
		start := time.Now()
		err := withTimeout(ctx, timeout, run)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			cmd.PrintErrf("spvrun: %v\n", err)
		default:
			cmd.PrintErrf("done in %d ms; watching\n", time.Since(start).Milliseconds())
		}
	})
	return nil
}

// frameProgress counts frames: in place on a terminal, and elsewhere at every tenth of the sequence.
func frameProgress(w io.Writer) func(done, total int) {
	return func(done, total int) {
		end := "\n"
		if terminal.Is(w) && done < total {
			end = "\r"
		} else if done%max(1, total/10) != 0 && done < total {
			return
		}
		_, _ = fmt.Fprintf(terminal.Raw(w), "frame %d of %d%s", done, total, end) // progress is no result
	}
}
