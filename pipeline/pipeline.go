// Package pipeline runs vertex, fragment and compute shaders on the CPU, as Vulkan would on a GPU.
//
// Make a [Graphics] or [Compute] pipeline from shaders, fill its [Bindings] with textures, buffers and values,
// and call [Graphics.Render] or [Compute.Dispatch]. A [Pass] holds many draws into one target.
//
// Results are the same, bit for bit, on every CPU, engine and number of threads. Shaders and pipelines are
// safe for concurrent use. A mistake in a call gives an error, never a panic.
package pipeline

//go:generate go run ../internal/load/frontend/precompile testdata

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/spirv"
)

// An Engine is a way to run shaders. Engines differ in speed, never in results.
type Engine uint8

// The engines. Auto is the quickest that the machine has, and Interpreter runs everywhere.
const (
	Auto        = Engine(interp.Auto)
	Interpreter = Engine(interp.Interpreter)
	AVX2        = Engine(interp.AVX2)
	AVX512      = Engine(interp.AVX512)
	NEON        = Engine(interp.NEON)
)

func (e Engine) String() string {
	if e > NEON {
		return fmt.Sprintf("engine %d", uint8(e))
	}
	return interp.Engine(e).String()
}

// Engines returns the engines that this machine has, without Auto.
func Engines() (all []Engine) {
	for _, e := range interp.Engines() {
		all = append(all, Engine(e))
	}
	return all
}

// Defaults and limits of [Options].
const (
	DefaultSubgroupSize = 32
	DefaultMaxLoops     = 1 << 24
	MaxThreads          = 1024
)

// Options say how a pipeline runs. The zero value suits most uses.
type Options struct {
	Engine Engine
	// Threads limits the CPUs that a dispatch or Render uses. Zero means all.
	Threads int
	// SubgroupSize is a power of two from 4 to 64.
	SubgroupSize int
	// MaxLoops is the number of loop iterations that one invocation may make before the run fails.
	MaxLoops int
	// StandIns gives a test pattern or zeros to each variable that is unbound and each input that is
	// unconnected. Otherwise those are errors.
	StandIns bool
	// ShortBuffers accepts a buffer that ends before its block does, as Vulkan does. Otherwise that is an error.
	ShortBuffers bool
	// Robust makes reads past the end of a buffer give zeros, as Vulkan's robustBufferAccess2 does.
	Robust bool
}

func checkThreads(n int) error {
	if n < 0 || n > MaxThreads {
		return fmt.Errorf("the number of threads must be from 0 to %d, not %d", MaxThreads, n)
	}
	return nil
}

// complete checks the options and fills in their defaults.
func (o Options) complete() (Options, error) {
	o.SubgroupSize = cmp.Or(o.SubgroupSize, DefaultSubgroupSize)
	o.MaxLoops = cmp.Or(o.MaxLoops, DefaultMaxLoops)
	n := o.SubgroupSize
	switch {
	case n < 4 || n > 64 || n&(n-1) != 0:
		return o, fmt.Errorf("the subgroup size must be 4, 8, 16, 32 or 64, not %d", n)
	case o.MaxLoops < 0 || o.MaxLoops > math.MaxInt32:
		return o, fmt.Errorf("the loop limit must be from 1 to %d, not %d", math.MaxInt32, o.MaxLoops)
	case o.Engine > NEON:
		return o, fmt.Errorf("there is no %v", o.Engine)
	}
	engine, err := interp.Engine(o.Engine).Resolve()
	o.Engine = Engine(engine)
	return o, cmp.Or(err, checkThreads(o.Threads))
}

// Info describes a pipeline.
type Info struct {
	// Stages has the entry points in the order in which they run. Do not change them.
	Stages []*spirv.Reflection
	// Engine is the one in use, never Auto.
	Engine Engine
	// SteppedOps counts the operations, in what has been compiled so far, that native code leaves to the interpreter.
	SteppedOps int
}

// ErrLoopLimit is wrapped by the error of a run in which an invocation passed [Options.MaxLoops].
var ErrLoopLimit = lower.ErrLoopLimit

var (
	errNoPipeline = errors.New("the pipeline is nil or was not made by this package")
	errNoContext  = errors.New("the context is nil")
)

// common is what both kinds of pipeline have.
type common struct {
	options   Options
	variables *binding.Interface
	// Each pipeline has a device of its own, so that its programs go when it does.
	device *gpu.Device
}

func newCommon(options Options, shaders ...*lower.Shader) (c common, err error) {
	c.device = new(gpu.Device)
	if c.options, err = options.complete(); err != nil {
		return c, err
	}
	if c.variables, err = binding.NewInterface(options.StandIns, shaders...); err != nil {
		return c, err
	}
	c.variables.TakesShortBuffers = options.ShortBuffers
	return c, nil
}

// program returns a shader with the pipeline's options. It takes nil for a stage that is absent.
func (c *common) program(shader *lower.Shader) *program.Shader {
	if shader == nil {
		return nil
	}
	isHLSL := shader.Entry.Module.Follows(spirv.Direct3D)
	return &program.Shader{Shader: shader, Options: program.Options{
		Engine: interp.Engine(c.options.Engine), SubgroupSize: c.options.SubgroupSize,
		LoopLimit: uint32(c.options.MaxLoops), RefuseUnbound: true,
		Robust: c.options.Robust || isHLSL, RobustImages: isHLSL,
	}}
}

func (c *common) info(steppedOps int) Info {
	return Info{c.variables.Reflections(), c.options.Engine, steppedOps}
}

// guard turns a panic, which only a fault of this module can cause, into an error.
func guard(err *error) {
	if cause := recover(); cause != nil {
		*err = workers.NewPanicError(cause)
	}
}
