// Package stage builds the programs of draws, from shaders and fixed-function state.
//
// The vertex program fetches attributes and shades. Tessellation and geometry programs may follow, each of which reads
// the records that the one before stored; the last projects its vertices for the rasterizer. The fragment program takes
// a pixel from its coverage to a tile's memory: it interpolates, tests, shades and blends. Each is cached by a key of
// its own, which holds only what it depends on, so pipelines that have a shader in common share its programs.
package stage

import (
	"errors"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/gpu/tessellate"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

// Shaders are the stages of a graphics pipeline. Only Vertex must be there. Control and Evaluation come together.
type Shaders struct {
	Vertex, Control, Evaluation, Geometry, Fragment *program.Shader
}

// A Pipeline is shaders in a layout. It has no state: each draw brings its own. It is safe for concurrent use.
type Pipeline struct {
	// Those that it lacks are nil.
	Vertex, Control, Evaluation, Geometry, Fragment *program.Stage
	// Stages has those that it has, in the order in which they run.
	Stages []*program.Stage
	// Tessellator is set if it has tessellation shaders.
	Tessellator tessellate.Config

	patchVertices int
	// consumers has, for each of Stages, what the next one needs of it.
	consumers []consumer
	// hasVertexEffects is set if a stage before the rasterizer has side effects.
	hasVertexEffects bool

	cache  *program.Cache
	recent atomic.Pointer[Variant]
}

const maxStages = 5

// NewPipeline finds the shaders' variables in a layout. It compiles nothing.
func NewPipeline(cache *program.Cache, layout *descriptor.Layout, shaders Shaders) (p *Pipeline, err error) {
	switch {
	case shaders.Vertex == nil:
		return nil, errors.New("a graphics pipeline needs a vertex shader")
	case (shaders.Control == nil) != (shaders.Evaluation == nil):
		return nil, errors.New("tessellation needs both a control and an evaluation shader")
	}
	p = &Pipeline{cache: cache}
	places := [maxStages]**program.Stage{&p.Vertex, &p.Control, &p.Evaluation, &p.Geometry, &p.Fragment}
	for i, shader := range [maxStages]*program.Shader{
		shaders.Vertex, shaders.Control, shaders.Evaluation, shaders.Geometry, shaders.Fragment,
	} {
		if shader == nil {
			continue
		}
		stage, err := program.NewStage(shader, layout)
		if err != nil {
			return nil, err
		}
		*places[i] = stage
		p.Stages = append(p.Stages, stage)
		p.hasVertexEffects = p.hasVertexEffects || shader != shaders.Fragment && shader.SideEffects
	}
	for _, next := range p.Stages[1:] {
		p.consumers = append(p.consumers, consumerOf(next.Shader.Shader))
	}
	p.consumers = append(p.consumers, consumer{})
	if p.Control != nil {
		p.Tessellator, p.patchVertices, err = tessellatorOf(shaders.Control.Shader, shaders.Evaluation.Shader)
	}
	return p, err
}

// kindOf returns the kind of primitive that reaches the rasterizer.
func (p *Pipeline) kindOf(topology fixed.Topology) raster.Kind {
	switch {
	case p.Geometry != nil:
		return geometryKind(&p.Geometry.Modes)
	case p.Control != nil:
		return tessellatedKind(p.Tessellator)
	}
	return topology.Kind()
}

func (p *Pipeline) keyOf(stage *program.Stage, resources string, cache *program.Cache) program.Key {
	key := program.Key{Source: stage.Shader, Resources: resources}
	for _, other := range p.Stages {
		if cache.Checks() && other != stage && other.SideEffects {
			key.Writer = other.Shader.Shader
		}
	}
	return key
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

func newBuilder(cache *program.Cache, key program.Key) *program.Builder {
	b := cache.NewBuilder(key)
	if lanes := orderedLanes(b.Shader, b.Options()); lanes != 0 {
		b.FixWidth(lanes)
	}
	return b
}
