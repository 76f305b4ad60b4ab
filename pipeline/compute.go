package pipeline

import (
	"context"

	"github.com/spvrun/spvrun/internal/gpu/compute"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/spirv"
)

// Compute is a compute pipeline.
type Compute struct {
	common
	config compute.Config
	runner *compute.Pipeline
}

// NewCompute returns the pipeline of a compute shader. Code is generated when it first runs.
func NewCompute(shader *Shader, options Options) (c *Compute, err error) {
	defer guard(&err)
	analyzed, err := shader.analyze(spirv.Compute)
	if err != nil {
		return nil, err
	}
	return newCompute(analyzed, options, (*lower.Shader).Lower)
}

func newCompute(analyzed *lower.Shader, options Options, emit compute.Lower) (c *Compute, err error) {
	c = new(Compute)
	if c.common, err = newCommon(options, analyzed); err != nil {
		return nil, err
	}
	c.config = compute.Config{
		Shader: analyzed, Engine: interp.Engine(c.options.Engine), SubgroupSize: c.options.SubgroupSize,
		LoopLimit: uint32(c.options.MaxLoops), Lower: emit,
	}
	c.runner = compute.NewPipeline(c.config)
	return c, nil
}

func (c *Compute) isValid() bool { return c != nil && c.runner != nil }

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
	return c.info(c.runner.SteppedOps())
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
	runner, config := c.runner, c.config
	if config.Log = logOf(ctx); config.Log != nil {
		config.Shader = config.Shader.Instrumented(config.Log)
		runner = compute.NewPipeline(config)
	}
	return config.Log.Command(func() error {
		return runner.Run(ctx, &compute.Dispatch{Groups: [3]int{x, y, z}, Resources: bound[0], Threads: c.options.Threads})
	})
}
