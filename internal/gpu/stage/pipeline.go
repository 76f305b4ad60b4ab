// Package stage builds the programs of draws, from shaders and fixed-function state.
//
// The vertex program fetches attributes, shades and projects. The fragment program takes a pixel from its coverage
// to a tile's memory: it interpolates, tests, shades and blends. Each is cached by a key of its own, which holds
// only what it depends on, so pipelines that have a shader in common share its programs.
package stage

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

// Shaders are the stages of a graphics pipeline. Only Vertex must be there.
type Shaders struct {
	Vertex, Fragment *program.Shader
}

// A Pipeline is shaders in a layout. It has no state: each draw brings its own. It is safe for concurrent use.
type Pipeline struct {
	// Fragment may be nil.
	Vertex, Fragment *program.Stage

	cache    *program.Cache
	consumer consumer
	recent   atomic.Pointer[Variant]
}

// NewPipeline finds the shaders' variables in a layout. It compiles nothing.
func NewPipeline(cache *program.Cache, layout *descriptor.Layout, shaders Shaders) (p *Pipeline, err error) {
	if shaders.Vertex == nil {
		return nil, errors.New("a graphics pipeline needs a vertex shader")
	}
	p = &Pipeline{cache: cache}
	if p.Vertex, err = program.NewStage(shaders.Vertex, layout); err != nil {
		return nil, err
	}
	if shaders.Fragment != nil {
		p.consumer = consumerOf(shaders.Fragment.Entry)
		if p.Fragment, err = program.NewStage(shaders.Fragment, layout); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// A Request is a draw that needs programs.
type Request struct {
	Input    *fixed.VertexInput
	State    *fixed.State
	Bindings *descriptor.Bindings
	Tile     *TileFormat
	// CountsSamples makes the fragment program count the samples that pass its tests.
	CountsSamples bool
	// PixelsPerVertex hints at the size of the primitives.
	PixelsPerVertex int
	// Debug, if set, is the cache to use in place of the pipeline's own.
	Debug *program.Cache
	// Threads is how many may build.
	Threads int
}

// A Variant is the programs for one kind of request.
type Variant struct {
	Pipeline *Pipeline
	Vertex   *Vertex
	// Fragment and Rasterizer are nil if primitives are discarded.
	Fragment   *Fragment
	Rasterizer *raster.Rasterizer

	key variantKey
}

// A variantKey is all that a variant depends on. Unlike the keys of programs it is quick to make.
type variantKey struct {
	modes
	// resources has the key of the vertex shader's, and from fragmentStart that of the fragment shader's.
	resources     string
	fragmentStart int
}

type modes struct {
	attributes    string
	kind          raster.Kind
	raster        fixed.Raster
	output        fixed.Output
	tile          TileFormat
	countsSamples bool
}

// Equal reports whether two variants are of the same request. Their addresses may differ from run to run.
func (v *Variant) Equal(other *Variant) bool {
	return v == other || v.Pipeline == other.Pipeline && v.key == other.key
}

// Variant returns the programs of a draw, and builds those that are new.
func (p *Pipeline) Variant(r *Request) (*Variant, error) {
	var room [256]byte
	resources := p.Vertex.Interface.AppendKey(room[:0], r.Bindings)
	fragmentStart := len(resources)
	if p.Fragment != nil {
		resources = p.Fragment.Interface.AppendKey(resources, r.Bindings)
	}
	m := modes{r.Input.Key, r.State.Topology.Kind(), r.State.Raster, r.State.Output, *r.Tile, r.CountsSamples}
	recent := p.recent.Load()
	if r.Debug == nil && recent != nil && recent.key.modes == m && recent.key.resources == string(resources) {
		return recent, nil
	}
	key, cache := variantKey{m, string(resources), fragmentStart}, p.cache
	if r.Debug != nil {
		cache = r.Debug
	}
	v, err := p.link(cache, key, *r)
	if err == nil && r.Debug == nil {
		p.recent.Store(v)
	}
	return v, err
}

// link finds or builds the parts of a variant. It is not cached as a whole, so that the cache holds no pipeline.
func (p *Pipeline) link(cache *program.Cache, key variantKey, r Request) (v *Variant, err error) {
	v = &Variant{Pipeline: p, key: key}
	// The fragment program needs the varyings, which are known before the vertex program is compiled.
	if v.Vertex, err = recordedVertex(cache, p.vertexKey(&key, cache), r.Input); err != nil {
		return nil, err
	}
	jobs := []func() error{v.Vertex.compile}
	if !key.raster.Discard {
		fragmentKey := p.fragmentKey(&key, v.Vertex, cache)
		jobs = slices.Insert(jobs, 0, func() (err error) {
			v.Fragment, err = builtFragment(cache, fragmentKey, v.Vertex.varyings, r.PixelsPerVertex)
			return err
		})
		var kernels []func() error
		v.Rasterizer, kernels = raster.New(p.rasterConfig(&key))
		jobs = append(jobs, kernels...)
	}
	if v.Vertex.isCompiled.Load() {
		r.Threads = 1 // most likely the other parts exist too, and waking a worker would cost more than finding them
	}
	// What is built is kept, so building goes on even if the draw is cancelled.
	return v, workers.For(context.Background(), r.Threads, len(jobs), func(_, i int) error { return jobs[i]() })
}

func (p *Pipeline) rasterConfig(key *variantKey) raster.Config {
	config := raster.Config{
		Kind: key.kind, PolygonMode: key.raster.PolygonMode, DepthClip: key.raster.DepthClip,
		Samples: key.tile.Samples, Overwrites: !readsTile(&key.output), Engine: p.Vertex.Options.Engine,
	}
	if p.Fragment != nil {
		config.OrderedLanes = orderedLanes(p.Fragment.Shader.Shader, p.Fragment.Options)
	}
	if depth := key.tile.Layout(DepthStencil); depth.Depth && !depth.Channels[0].Kind.IsFloat() {
		config.DepthBits = depth.Channels[0].Bits
	}
	return config
}

// readsTile reports whether what a fragment leaves may depend on what earlier ones left.
func readsTile(o *fixed.Output) bool {
	mixes := func(b fixed.Blend) bool { return b.Enable || b.WriteMask != 0 && b.WriteMask != fixed.AllChannels }
	return o.Depth.Test || o.Depth.Bounds || o.Stencil.Test || o.Logic || slices.ContainsFunc(o.Blend[:], mixes)
}

// orderedLanes returns the fixed strip width of a shader whose invocations must run in order, or else 0.
func orderedLanes(shader *lower.Shader, options program.Options) int {
	switch {
	case shader == nil || !shader.SideEffects:
		return 0
	case shader.Subgroups:
		return max(ir.MinWidth, options.SubgroupSize)
	}
	return ir.MinWidth
}

func (p *Pipeline) keyOf(stage *program.Stage, resources string, cache *program.Cache) program.Key {
	key := program.Key{Source: stage.Shader, Resources: resources}
	for _, other := range [...]*program.Stage{p.Vertex, p.Fragment} {
		if cache.Log.Checks() && other != nil && other != stage && other.SideEffects {
			key.Writer = other.Shader.Shader
		}
	}
	return key
}

func newBuilder(cache *program.Cache, key program.Key) *program.Builder {
	b := cache.NewBuilder(key)
	if lanes := orderedLanes(b.Shader, b.Options()); lanes != 0 {
		b.FixWidth(lanes)
	}
	return b
}
