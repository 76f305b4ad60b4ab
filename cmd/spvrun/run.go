package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spvrun/spvrun/internal/base/terminal"
	"github.com/spvrun/spvrun/internal/tool/job"
)

const runHelp = `spvrun runs vertex, fragment and compute shaders on the CPU, with the same bits on every machine.

A shader is SPIR-V (.spv, .spvasm), or GLSL, HLSL, WGSL, Slang or a Shadertoy if its compiler is on PATH.
A SLOT is SET:BINDING or a variable's name, with [i] for an element of an array.
With no -o, --save, --trace, --check or --bench, the results are printed.

` + textureOptionsHelp

const runExamples = `  spvrun --frag main.spv --tex cube.ktx -o out.png
  spvrun --vert model.vert --frag lit.frag --mesh knot.obj --depth less --set light.dir=0,1,0 -o out.png
  spvrun --comp sum.spv --buf data=in.json --groups 64 --save data=out.json
  spvrun --frag toy.glsl --size 640x360 --frames 60 -o frame-%02d.png
  spvrun --frag main.spv --auto --trace 10,20`

func newRunCommand() *cobra.Command {
	spec := &job.Spec{Groups: [3]int{1, 1, 1}}
	var output string
	var timeout time.Duration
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
			return runJob(cmd, spec, timeout)
		},
		SuggestionsMinimumDistance: 2,
	}
	cmd.Flags().SortFlags = false
	addShaderFlags(cmd, spec)
	addResourceFlags(cmd, spec)
	addDrawFlags(cmd, spec)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the colour target to `FILE`: .png, .ktx2 or .exr")
	addOutputFlags(cmd, spec)
	addDebugFlags(cmd, spec)
	addEngineFlags(cmd, &spec.Options)
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "fail after a `DURATION` such as 30s")
	return cmd
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("unexpected argument %q; a shader goes after --frag, --vert or --comp", args[0])
}

// completeSpec adds -o to the files to save, and checks the flags against each other.
func completeSpec(cmd *cobra.Command, spec *job.Spec, output string) error {
	given := cmd.Flags().Changed
	if spec.Comp != "" {
		for _, name := range []string{"vertices", "instances", "topology", "size", "samples", "format", "clear", "depth", "cull", "blend"} {
			if given(name) {
				return fmt.Errorf("--%s is for draws, and has no meaning with --comp", name)
			}
		}
	}
	switch {
	case given("output") && spec.Comp != "":
		return errors.New("a compute shader has no colour target for -o; use --save SLOT=FILE")
	case given("output"):
		spec.Saves = append(spec.Saves, job.Pair{Name: job.ColorTarget + "0", Value: output})
	}
	if err := spec.Check(); err != nil {
		return err
	}
	if given("groups") && spec.Comp == "" {
		return errors.New("--groups needs --comp")
	}
	return nil
}

func runJob(cmd *cobra.Command, spec *job.Spec, timeout time.Duration) error {
	return withTimeout(cmd.Context(), timeout, func(ctx context.Context) error {
		return job.Run(ctx, spec, job.Console{Out: cmd.OutOrStdout(), Progress: frameProgress(cmd.ErrOrStderr())})
	})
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
