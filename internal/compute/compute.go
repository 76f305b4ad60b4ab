// Package compute runs the workgroups of compute shaders.
package compute

import (
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/binding"
	"github.com/spvrun/spvrun/internal/interp"
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/lower"
)

// Config describes a compute pipeline.
type Config struct {
	Shader       *lower.Shader
	Engine       interp.Engine
	SubgroupSize int
	LoopLimit    uint32
	// Lower is called in place of Shader.Lower, so that it can add instrumentation.
	Lower func(shader *lower.Shader, b *ir.Builder, config lower.Config) (*lower.Outputs, error)
}

// A Pipeline compiles a program for each kind of resources, and keeps it. It is safe for concurrent use.
type Pipeline struct {
	config   Config
	mu       sync.Mutex
	programs map[string]*program
}

// NewPipeline returns a pipeline that has compiled nothing yet.
func NewPipeline(config Config) *Pipeline {
	return &Pipeline{config: config, programs: map[string]*program{}}
}

// SteppedOps returns how many instructions of the programs built so far native code leaves to the interpreter.
func (p *Pipeline) SteppedOps() (n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, built := range p.programs {
		n += built.kernel.SteppedOps()
	}
	return n
}

type program struct {
	packing
	kernel  *interp.Kernel
	binder  binding.Binder
	ordered bool

	paramSlot, memorySlot int
	groupBytes            int

	mu   sync.Mutex
	idle []*worker
}

func (p *Pipeline) program(bound *binding.Bound) (*program, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	built := p.programs[bound.Key()]
	if built == nil {
		var err error
		if built, err = build(p.config, bound); err != nil {
			return nil, err
		}
		p.programs[bound.Key()] = built
	}
	return built, nil
}

func build(c Config, bound *binding.Bound) (*program, error) {
	s := c.Shader
	reduces := slices.ContainsFunc(s.Uses, func(u lower.Use) bool { return u.Reduced })
	p := &program{ordered: s.Ordered || reduces && bound.Aliased(), groupBytes: s.WorkgroupBytes}
	p.packing = pack(s, c.SubgroupSize, p.ordered)

	b := ir.NewBuilder()
	b.LimitLoops(c.LoopLimit)
	if p.width > 0 {
		b.FixWidth(p.width)
	} else if p.lockstep {
		b.NeedWidth(p.stride)
	}
	inputs := invocation{p.packing, b, b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 4 * paramWords})}
	memory := b.NewRegion(ir.RegionInfo{MinSize: p.groups * p.groupBytes})
	resources := bound.Declare(b)
	var err error
	body := func() {
		_, err = c.Lower(s, b, lower.Config{
			Inputs: inputs, Resources: resources, SubgroupSize: c.SubgroupSize,
			Lockstep: p.lockstep, Workgroup: memory, WorkgroupBase: inputs.group().MulConst(int32(p.groupBytes)),
		})
	}
	if p.groups > 1 && p.lanes < p.stride {
		b.If(inputs.localIndex().LessU(b.Int(int32(p.lanes))), body)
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
