package pipeline

import (
	"context"
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/spirv"
)

// Compute is a compute pipeline.
type Compute struct {
	common
	inner *gpu.Compute
}

// NewCompute returns the pipeline of a compute shader. Code is generated when it first runs.
func NewCompute(shader *Shader, options Options) (c *Compute, err error) {
	defer guard(&err)
	analyzed, err := shader.analyze(spirv.Compute)
	if err != nil {
		return nil, err
	}
	return newCompute(analyzed, options, nil)
}

func newCompute(analyzed *lower.Shader, options Options, emit program.Emit) (c *Compute, err error) {
	c = new(Compute)
	if c.common, err = newCommon(options, analyzed); err != nil {
		return nil, err
	}
	shader := c.program(analyzed)
	shader.Emit = emit
	if c.inner, err = c.device.NewCompute(c.variables.Layout(), shader); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Compute) isValid() bool { return c != nil && c.inner != nil }

// NewBindings returns bindings for the pipeline, with nothing bound.
func (c *Compute) NewBindings() *Bindings {
	if !c.isValid() {
		return nil
	}
	return c.newBindings()
}

// Info describes the pipeline.
func (c *Compute) Info() Info {
	if !c.isValid() {
		return Info{}
	}
	return c.info(c.inner.SteppedOps())
}

// Dispatch runs x × y × z workgroups, and returns when they have ended or ctx is done.
func (c *Compute) Dispatch(ctx context.Context, b *Bindings, x, y, z int) (err error) {
	defer guard(&err)
	switch {
	case !c.isValid():
		return errNoPipeline
	case ctx == nil:
		return errNoContext
	}
	bound, err := c.resolve(b, 1)
	if err != nil {
		return err
	}
	if x|y|z < 0 || max(x, y, z) > math.MaxInt32 {
		return fmt.Errorf("cannot dispatch %d x %d x %d workgroups: there may be 0 to %d in all",
			x, y, z, math.MaxInt32)
	}
	var commands gpu.Commands
	commands.Dispatch(gpu.Dispatch{
		Pipeline: c.inner,
		Bindings: bound,
		Groups:   [3]uint32{uint32(x), uint32(y), uint32(z)},
	})
	return c.variables.Explain(queueOf(ctx, c.options.Threads).Run(ctx, &commands))
}
