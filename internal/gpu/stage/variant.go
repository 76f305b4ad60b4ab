package stage

import (
	"cmp"
	"context"
	"slices"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/gpu/tessellate"
	"github.com/spvrun/spvrun/raster"
)

// A Request is a draw that needs programs.
type Request struct {
	Input    *fixed.VertexInput
	State    *fixed.State
	Bindings *descriptor.Bindings
	Tile     *TileFormat
	// Counts makes the fragment program fill in FragmentCounts.
	Counts bool
	// PixelsPerVertex hints at the size of the primitives.
	PixelsPerVertex int
	// Debug, if set, is the cache to use in place of the pipeline's own.
	Debug *program.Cache
	// Threads is how many may build.
	Threads int
}

func (p *Pipeline) cacheFor(r *Request) *program.Cache { return cmp.Or(r.Debug, p.cache) }

// A Variant is the programs for one kind of request. Those of stages that the pipeline lacks are nil.
type Variant struct {
	Pipeline   *Pipeline
	Vertex     *Vertex
	Control    *Control
	Evaluation *Evaluation
	Geometry   *Geometry
	// Last is the sink that feeds transform feedback and the rasterizer, with primitives of this Kind.
	Last *Sink
	Kind raster.Kind
	// Fragment and Rasterizer are nil if primitives are discarded.
	Fragment   *Fragment
	Rasterizer *raster.Rasterizer

	// Ordered is set if a stage before the rasterizer has side effects. Exact is set if shading a vertex that no
	// primitive uses could be observed.
	Ordered, Exact bool

	key variantKey
}

// A variantKey is all that a variant depends on. Unlike the keys of programs it is quick to make.
type variantKey struct {
	modes
	// resources has the key of each stage's in turn, and ends says where each ends.
	resources string
	ends      [maxStages]int
}

type modes struct {
	attributes string
	kind       raster.Kind
	raster     fixed.Raster
	output     fixed.Output
	tile       TileFormat
	counts     bool
}

// Equal reports whether two variants are of the same request. Their addresses may differ from run to run.
func (v *Variant) Equal(other *Variant) bool {
	return v == other || v.Pipeline == other.Pipeline && v.key == other.key
}

// Variant returns the programs of a draw, and builds those that are new.
func (p *Pipeline) Variant(r *Request) (*Variant, error) {
	var room [256]byte
	var ends [maxStages]int
	resources := room[:0]
	for i, stage := range p.Stages {
		resources = stage.Interface.AppendKey(resources, r.Bindings)
		ends[i] = len(resources)
	}
	m := modes{r.Input.Key, p.kindOf(r.State.Topology), r.State.Raster, r.State.Output, *r.Tile, r.Counts}
	recent := p.recent.Load()
	if r.Debug == nil && recent != nil && recent.key.modes == m && recent.key.resources == string(resources) {
		return recent, nil
	}
	v := &Variant{Pipeline: p, Kind: m.kind, key: variantKey{m, string(resources), ends}}
	v.Ordered, v.Exact = p.hasVertexEffects, p.hasVertexEffects || r.Debug != nil
	l := linker{
		Variant: v, cache: p.cacheFor(r), input: r.Input, pixelsPerVertex: r.PixelsPerVertex, threads: r.Threads,
	}
	if err := l.link(); err != nil {
		return nil, err
	}
	if r.Debug == nil {
		p.recent.Store(v)
	}
	return v, nil
}

// A linker finds or builds the parts of a variant. Variants are not cached whole, so the cache holds no pipeline.
type linker struct {
	*Variant
	cache                    *program.Cache
	input                    *fixed.VertexInput
	pixelsPerVertex, threads int
	programs                 []*recorded
}

func (l *linker) link() error {
	if err := l.recordVertexStages(); err != nil {
		return err
	}
	var jobs []func() error
	if !l.key.raster.Discard {
		key := l.fragmentKey()
		jobs = append(jobs, func() (err error) {
			l.Fragment, err = builtFragment(l.cache, key, l.Last.names, l.pixelsPerVertex)
			return err
		})
	}
	isNew := false
	for _, r := range l.programs {
		jobs = append(jobs, r.compile)
		isNew = isNew || !r.isCompiled.Load()
	}
	if !l.key.raster.Discard {
		var kernels []func() error
		l.Rasterizer, kernels = raster.New(l.rasterConfig())
		jobs = append(jobs, kernels...)
	}
	if !isNew {
		l.threads = 1 // most likely the other parts exist too, and waking a worker would cost more than finding them
	}
	// What is built is kept, so building goes on even if the draw is cancelled.
	return workers.For(context.Background(), l.threads, len(jobs), func(_, i int) error { return jobs[i]() })
}

func (l *linker) keyOf(stage *program.Stage) program.Key {
	i, start := slices.Index(l.Pipeline.Stages, stage), 0
	if i > 0 {
		start = l.key.ends[i-1]
	}
	return l.Pipeline.keyOf(stage, l.key.resources[start:l.key.ends[i]], l.cache)
}

// sinkOf says what becomes of the vertices of a stage.
func (l *linker) sinkOf(stage *program.Stage) sinkKey {
	p := l.Pipeline
	key := sinkKey{consumer: p.consumers[slices.Index(p.Stages, stage)]}
	if stage != cmp.Or(p.Geometry, p.Evaluation, p.Vertex) {
		return key
	}
	key.captures = true
	r := &l.key.raster
	if !r.Discard {
		key.projects, key.points = true, l.Kind == raster.Point
		key.depthClip, key.negativeOneToOne = r.DepthClip, r.NegativeOneToOne
	}
	return key
}

func (l *linker) recordVertexStages() (err error) {
	p := l.Pipeline
	key := vertexKey{Key: l.keyOf(p.Vertex), attributes: l.key.attributes, sink: l.sinkOf(p.Vertex)}
	if l.Vertex, err = recordVertex(l.cache, key, l.input); err != nil {
		return err
	}
	l.Last, l.programs = &l.Vertex.Sink, append(l.programs, &l.Vertex.recorded)
	if p.Control != nil {
		if err := l.recordTessellation(); err != nil {
			return err
		}
	}
	if p.Geometry == nil {
		return nil
	}
	geometry := geometryKey{l.keyOf(p.Geometry), l.Last.namesKey, l.sinkOf(p.Geometry)}
	if l.Geometry, err = recordGeometry(l.cache, geometry, l.Last.names); err != nil {
		return err
	}
	l.Last = &l.Geometry.Collector.Sink
	l.programs = append(l.programs, &l.Geometry.recorded, &l.Geometry.Collector.recorded)
	return nil
}

func (l *linker) recordTessellation() (err error) {
	p := l.Pipeline
	control := controlKey{l.keyOf(p.Control), l.Last.namesKey, p.patchVertices}
	if l.Control, err = recordControl(l.cache, control, l.Last.names); err != nil {
		return err
	}
	patch := l.Control.layout
	evaluation := evaluationKey{
		Key: l.keyOf(p.Evaluation), patchOwn: patch.own.key(), patchEach: patch.each.key(),
		patchVertices: patch.vertices,
		hasW:          p.Tessellator.Domain == tessellate.Triangles, sink: l.sinkOf(p.Evaluation),
	}
	if l.Evaluation, err = recordEvaluation(l.cache, evaluation, patch); err != nil {
		return err
	}
	l.Last = &l.Evaluation.Sink
	l.programs = append(l.programs, &l.Control.recorded, &l.Evaluation.recorded)
	return nil
}

func (l *linker) rasterConfig() raster.Config {
	p, state := l.Pipeline, &l.key.raster
	config := raster.Config{
		Kind: l.Kind, PolygonMode: state.PolygonMode, DepthClip: state.DepthClip, LineMode: state.LineMode,
		Stippled: state.Stippled,
		Samples:  l.key.tile.Samples, Overwrites: !readsTile(&l.key.output), Engine: p.Vertex.Options.Engine,
	}
	if p.Fragment != nil {
		config.OrderedLanes = orderedLanes(p.Fragment.Shader.Shader, p.Fragment.Options)
	}
	depth := l.key.tile.Layout(DepthStencil)
	if depth.Depth && !depth.Channels[0].Kind.IsFloat() {
		config.DepthBits = depth.Channels[0].Bits
	}
	return config
}

// readsTile reports whether what a fragment leaves may depend on what earlier ones left.
func readsTile(o *fixed.Output) bool {
	mixes := func(b fixed.Blend) bool { return b.Enable || b.WriteMask != 0 && b.WriteMask != fixed.AllChannels }
	return o.Depth.Test || o.Depth.Bounds || o.Stencil.Test || o.Logic || slices.ContainsFunc(o.Blend[:], mixes)
}
