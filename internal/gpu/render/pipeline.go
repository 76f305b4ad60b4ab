// Package render runs draws: the vertex stage, rasterization, the fragment stage and the operations on attachments.
//
// A pass cuts its draws into batches of primitives, and takes a wave of batches at a time, which bounds its
// memory. Workers first shade, set up and bin the wave's batches. Then each takes a tile, and runs one fused
// program over its pixels that interpolates, tests, shades and blends. A tile stays in the target's own
// encoding from its first use to the end of the pass, when it is resolved and stored.
package render

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

// Config describes a graphics pipeline.
type Config struct {
	// Fragment may be nil, for a pass that draws depth alone or for [RunVertices].
	Vertex, Fragment *lower.Shader
	State            state.Fixed
	Engine           interp.Engine
	SubgroupSize     int
	LoopLimit        uint32
	// ZeroInputs feeds zeros to inputs that nothing supplies, which are otherwise an error.
	ZeroInputs bool
	// Lower, if set, is called in place of shader.Lower. It may be called for both stages at once.
	Lower func(shader *lower.Shader, b *ir.Builder, config lower.Config) (*lower.Outputs, error)
	// Log, if set, instruments the programs, and gets their reports.
	Log *diagnose.Log
}

// A Pipeline compiles programs as draws need them, for each kind of target and of resources, and keeps
// them. It is safe for concurrent use.
type Pipeline struct {
	config   Config
	topology topology
	// inputs has those that the fragment shader uses.
	inputs []spirv.Varying

	sources   routine.Cache[vertexKey, *vertexSource]
	vertices  routine.Cache[vertexKey, *vertexProgram]
	fragments routine.Cache[fragmentKey, *fragmentStage]
	programs  routine.Cache[programKey, *program]
	stepped   atomic.Int64
}

// NewPipeline checks the state and that the stages fit together. It compiles nothing.
func NewPipeline(config Config) (*Pipeline, error) {
	if config.Vertex == nil {
		return nil, errors.New("a graphics pipeline needs a vertex shader")
	}
	fixed := &config.State
	fixed.Blend, fixed.VertexBuffers = slices.Clone(fixed.Blend), slices.Clone(fixed.VertexBuffers)
	for i := range fixed.VertexBuffers {
		fixed.VertexBuffers[i].Attributes = slices.Clone(fixed.VertexBuffers[i].Attributes)
	}
	if err := checkFixed(fixed); err != nil {
		return nil, err
	}
	var err error
	if config.Engine, err = config.Engine.Resolve(); err != nil {
		return nil, err
	}
	p := &Pipeline{config: config, topology: topologies[fixed.Topology]}
	if config.Fragment != nil {
		p.inputs = used(config.Fragment.Entry.Reflect().Inputs)
	}
	if !config.ZeroInputs {
		err = p.checkInputs()
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// SteppedOps returns how many instructions of the programs built so far native code leaves to the interpreter.
func (p *Pipeline) SteppedOps() int { return int(p.stepped.Load()) }

// orderedLanes returns the fixed strip width of a shader whose invocations must run in order, or else 0.
func (p *Pipeline) orderedLanes(shader *lower.Shader) int {
	switch {
	case shader == nil || !shader.SideEffects:
		return 0
	case shader.Subgroups:
		return max(ir.MinWidth, cmp.Or(p.config.SubgroupSize, 32))
	}
	return ir.MinWidth
}

// A stage is the part of a compiled program that comes from its shader.
type stage struct {
	routine.Shared
	shader *lower.Shader // nil if there is none
	binder binding.Binder
}

// newBuilder starts the program of a shader, which may be nil.
func (p *Pipeline) newBuilder(shader *lower.Shader) *ir.Builder {
	b := ir.NewBuilder()
	b.LimitLoops(p.config.LoopLimit)
	if lanes := p.orderedLanes(shader); lanes != 0 {
		b.FixWidth(lanes)
	}
	return b
}

// lower emits a stage's shader.
func (p *Pipeline) lower(s *stage, b *ir.Builder, resources *binding.Resources, config lower.Config) (*lower.Outputs, error) {
	emit := p.config.Lower
	if emit == nil {
		emit = (*lower.Shader).Lower
	}
	config.Resources, config.SubgroupSize = resources, p.config.SubgroupSize
	outputs, err := emit(s.shader, b, config)
	s.binder = resources.Binder()
	return outputs, err
}

func (p *Pipeline) compile(s *stage, b *ir.Builder) error {
	if err := s.Build(b, p.config.Engine); err != nil {
		return err
	}
	p.stepped.Add(int64(s.SteppedOps()))
	return nil
}

// explain puts the failure of a run in the shader's terms.
func (s *stage) explain(err error) error {
	if limit, ok := errors.AsType[*interp.LoopLimitError](err); ok {
		return s.shader.LoopLimitError(limit.Site, limit.Limit)
	}
	return err
}

// A program is all that is compiled for a pipeline, one kind of resources and one kind of target.
type program struct {
	pipeline   *Pipeline
	vertex     *vertexProgram
	fragment   *fragmentStage
	rasterizer *raster.Rasterizer
	// ordered is set if a stage has effects that other batches could see.
	ordered bool
}

type programKey struct {
	vertex   vertexKey
	fragment fragmentKey
}

func keyOf(draw *Draw, t *target) programKey {
	key := programKey{vertexKey{resources: draw.Vertex.Key()}, fragmentKey{format: t.format, small: t.size.X*t.size.Y < smallTarget}}
	if draw.Pipeline.config.Fragment != nil {
		key.fragment.resources = draw.Fragment.Key()
	}
	return key
}

// program returns the program of a draw. If it is new, the pass's threads build its parts.
func (p *Pipeline) program(draw *Draw, pass *pass) (*program, error) {
	key := keyOf(draw, &pass.target)
	if found, ok := p.programs.Peek(key); ok {
		return found, nil
	}
	return p.programs.Get(key, func(key programKey) (*program, error) { return p.buildProgram(key, draw, pass) })
}

func (p *Pipeline) buildProgram(key programKey, draw *Draw, pass *pass) (*program, error) {
	built := &program{pipeline: p, ordered: p.orderedLanes(p.config.Vertex)|p.orderedLanes(p.config.Fragment) != 0}
	source, err := p.vertexSource(key.vertex, draw.Vertex)
	if err != nil {
		return nil, err
	}
	var kernels []func() error
	built.rasterizer, kernels = raster.New(p.rasterConfig(&key.fragment.format))
	stages := []func() error{func() (err error) {
		built.fragment, err = p.fragments.Get(key.fragment, func(key fragmentKey) (*fragmentStage, error) {
			return p.newFragmentStage(key, &pass.target, source.program.varyings, draw)
		})
		return err
	}, func() (err error) {
		built.vertex, err = p.vertexProgram(key.vertex, draw.Vertex)
		return err
	}}
	storing := func() error { return pass.target.prepareKernels(p.config.Engine) }
	return built, pass.inParallel(append(slices.Concat(stages, kernels), storing)...)
}

func (p *Pipeline) rasterConfig(format *targetFormat) raster.Config {
	fixed := &p.config.State
	config := raster.Config{
		Kind: p.topology.kind, Cull: fixed.Cull, Clockwise: fixed.Clockwise, PolygonMode: fixed.PolygonMode, DepthClamp: fixed.DepthClamp,
		Samples: format.samples, OrderedLanes: p.orderedLanes(p.config.Fragment), Engine: p.config.Engine,
		Overwrites: !fixed.Depth.Test && !fixed.Depth.Bounds && !fixed.Stencil.Test &&
			!slices.ContainsFunc(fixed.Blend, func(b state.Blend) bool { return b.Enable || b.Keep != 0 }),
	}
	if depth := format.layout(depthAttachment); depth.Depth && !depth.Channels[0].Kind.IsFloat() {
		config.DepthBits = depth.Channels[0].Bits
	}
	return config
}
