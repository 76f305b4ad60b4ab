// Package compute runs the workgroups of compute shaders.
package compute

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// Config describes a compute pipeline.
type Config struct {
	Shader       *lower.Shader
	Engine       interp.Engine
	SubgroupSize int
	LoopLimit    uint32
	Lower        Lower
	// Log, if set, instruments the programs and gets their reports. Workgroups then run in order, on one thread.
	Log *diagnose.Log
}

// Lower emits a shader's body: it is lower.Shader.Lower, or calls it.
type Lower func(*lower.Shader, *ir.Builder, lower.Config) (*lower.Outputs, error)

// A Pipeline compiles a program for each kind of resources, and keeps it. It is safe for concurrent use.
type Pipeline struct {
	config     Config
	programs   routine.Cache[string, *program]
	steppedOps atomic.Int64
}

// NewPipeline returns a pipeline that has compiled nothing yet.
func NewPipeline(config Config) *Pipeline { return &Pipeline{config: config} }

// SteppedOps returns how many instructions of the programs built so far native code leaves to the interpreter.
func (p *Pipeline) SteppedOps() int { return int(p.steppedOps.Load()) }

type program struct {
	packing
	kernel  *interp.Kernel
	binder  binding.Binder
	ordered bool
	log     *diagnose.Log

	paramSlot  routine.ParamSlot[params]
	memorySlot int
	groupBytes int
	idle       sync.Pool // of workers
}

func (p *Pipeline) program(bound *binding.Bound) (*program, error) {
	return p.programs.Get(bound.Key(), func(string) (*program, error) {
		built, err := build(p.config, bound)
		if err == nil {
			p.steppedOps.Add(int64(built.kernel.SteppedOps()))
		}
		return built, err
	})
}

func build(c Config, bound *binding.Bound) (*program, error) {
	s := c.Shader
	reduces := slices.ContainsFunc(s.Uses, func(u lower.Use) bool { return u.Reduced })
	p := &program{ordered: s.Ordered || reduces && bound.Aliased(), groupBytes: s.WorkgroupBytes, log: c.Log}
	p.packing = pack(s, c.SubgroupSize, p.ordered)

	b := ir.NewBuilder()
	b.LimitLoops(c.LoopLimit)
	if p.width > 0 {
		b.FixWidth(p.width)
	} else if p.lockstep {
		b.NeedWidth(p.stride)
	}
	inputs := invocation{p.packing, b, routine.NewParams[params](b)}
	memory := b.NewRegion(ir.RegionInfo{MinSize: p.groups * p.groupBytes})
	resources := bound.Declare(b)
	var err error
	body := func() {
		_, err = c.Lower(s, b, lower.Config{
			Inputs: inputs, Resources: resources, SubgroupSize: c.SubgroupSize, Probe: s.NewProbe(c.Log, b, inputs, ir.Bool{}),
			Lockstep: p.lockstep, Workgroup: memory, WorkgroupBase: inputs.group().MulConst(int32(p.groupBytes)),
		})
	}
	if exists := inputs.exists(); ir.Value(exists).Valid() {
		b.If(exists, body)
	} else {
		body()
	}
	if err != nil {
		return nil, err
	}
	p.paramSlot, p.memorySlot, p.binder = inputs.params.Slot(), memory.Slot(), resources.Binder()
	p.kernel, err = interp.Build(b, c.Engine)
	return p, err
}
