// Package compute runs the workgroups of compute shaders.
package compute

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// A Pipeline is a compute shader in a layout. It is safe for concurrent use.
type Pipeline struct {
	*program.Stage
	cache  *program.Cache
	recent atomic.Pointer[variant]
}

// NewPipeline finds a shader's variables in a layout. It compiles nothing.
func NewPipeline(cache *program.Cache, layout *descriptor.Layout, shader *program.Shader) (*Pipeline, error) {
	stage, err := program.NewStage(shader, layout)
	if err != nil {
		return nil, err
	}
	return &Pipeline{Stage: stage, cache: cache}, nil
}

// A variant is the program of a shader for one kind of resources.
type variant struct {
	program.Program
	packing
	key     program.Key
	ordered bool

	paramSlot  routine.ParamSlot[params]
	memorySlot int
	groupBytes int
	idle       sync.Pool // of workers
}

// variant returns the program for some bindings. debug, if set, is the cache to use in place of the pipeline's own.
func (p *Pipeline) variant(bindings *descriptor.Bindings, debug *program.Cache) (*variant, error) {
	var room [256]byte
	resources := p.Interface.AppendKey(room[:0], bindings)
	if recent := p.recent.Load(); debug == nil && recent != nil && recent.key.Resources == string(resources) {
		return recent, nil
	}
	key, cache := program.Key{Source: p.Shader, Resources: string(resources)}, p.cache
	if debug != nil {
		cache = debug
	}
	v, err := program.Get(cache, key, func() (*variant, error) { return build(cache, key) })
	if err == nil && debug == nil {
		p.recent.Store(v)
	}
	return v, err
}

func build(cache *program.Cache, key program.Key) (*variant, error) {
	b := cache.NewBuilder(key)
	s := b.Shader
	reduces := slices.ContainsFunc(s.Uses, func(u lower.Use) bool { return u.Reduced })
	v := &variant{key: key, ordered: s.Ordered || reduces && b.Aliased(), groupBytes: s.WorkgroupBytes}
	v.packing = pack(s, b.Options().SubgroupSize, v.ordered)
	if v.width > 0 {
		b.FixWidth(v.width)
	} else if v.lockstep {
		b.NeedWidth(v.stride)
	}
	inputs := invocation{v.packing, b.Builder, routine.NewParams[params](b.Builder)}
	memory := b.NewRegion(ir.RegionInfo{MinSize: v.groups * v.groupBytes})
	var err error
	body := func() {
		_, err = b.Lower(lower.Config{
			Inputs: inputs, Probe: s.NewProbe(b.Log, b.Builder, inputs, ir.Bool{}),
			Lockstep: v.lockstep, Workgroup: memory, WorkgroupBase: inputs.group().MulConst(int32(v.groupBytes)),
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
	v.paramSlot, v.memorySlot = inputs.params.Slot(), memory.Slot()
	return v, b.Compile(&v.Program)
}
