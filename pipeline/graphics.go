package pipeline

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// Graphics is a graphics pipeline.
type Graphics struct {
	common
	inner *gpu.Graphics
	fixed state.Fixed
	// state and input are fixed, as the engine takes it.
	state *fixed.State
	input *fixed.VertexInput

	writesLayer, readsAttachments bool
	conventions
}

// NewGraphics returns the pipeline of a vertex and a fragment shader. Code is generated when it first draws.
//
// With no vertex shader, three vertices cover the target. Each vec2 input of the fragment shader then gets
// (u, v), which run from 0 at the top left to 1, and each vec3 input gets the direction in a panorama:
// (cos θ sin φ, sin θ, cos θ cos φ) with φ = 2π(u − ½) and θ = π(½ − v).
// With no fragment shader, draws change depth and stencil alone.
func NewGraphics(vertex, fragment *Shader, fixed state.Fixed, options Options) (*Graphics, error) {
	return NewStages(Stages{Vertex: vertex, Fragment: fragment}, fixed, options)
}

// NewStages is [NewGraphics] with tessellation and geometry shaders. A pipeline that tessellates must have the
// topology [state.Patches], and say how many vertices a patch has.
func NewStages(given Stages, fixed state.Fixed, options Options) (g *Graphics, err error) {
	defer guard(&err)
	stages, screen, err := given.analyze(options.StandIns)
	if err != nil {
		return nil, err
	}
	fixed.VertexBuffers = slices.Clone(fixed.VertexBuffers)
	fixed.Blend = slices.Clone(fixed.Blend)
	fixed.Clockwise = fixed.Clockwise || stages[0].Entry.Module.Follows(spirv.Direct3D)
	g = &Graphics{fixed: fixed}
	if g.common, err = newCommon(options, stages...); err != nil {
		return nil, err
	}
	if err := cmp.Or(checkFixed(&fixed), checkPrimitives(&fixed, stages)); err != nil {
		return nil, err
	}
	reflections := g.variables.Reflections()
	if err := checkInputs(fixed.VertexBuffers, reflections); err != nil && !options.StandIns {
		return nil, err
	}
	shaders := g.programs(stages)
	if screen != nil {
		shaders.Fragment.Emit = func(s *lower.Shader, b *ir.Builder, c lower.Config) (*lower.Outputs, error) {
			c.Inputs = screen.Inputs(c.Inputs)
			return s.Lower(b, c)
		}
	}
	if g.inner, err = g.device.NewGraphics(g.variables.Layout(), shaders); err != nil {
		return nil, err
	}
	g.conventions = conventionsOf(stages[0].Entry.Module, reflections)
	g.state, g.input = stateOf(&fixed), vertexInputOf(fixed.VertexBuffers)
	g.writesLayer = slices.ContainsFunc(reflections, writesLayer)
	g.readsAttachments = g.inner.Fragment != nil && g.inner.Fragment.Interface.HasAttachments()
	return g, nil
}

func writesLayer(stage *spirv.Reflection) bool {
	return slices.ContainsFunc(stage.Outputs, func(out spirv.Varying) bool {
		return out.Used && out.BuiltIn == grammar.BuiltInLayer.String()
	})
}

func (g *Graphics) isValid() bool { return g != nil && g.inner != nil }

// NewBindings returns bindings for all stages, with nothing bound.
func (g *Graphics) NewBindings() *Bindings {
	if !g.isValid() {
		return nil
	}
	return g.start(g.newBindings())
}

// Info describes the pipeline.
func (g *Graphics) Info() Info {
	if !g.isValid() {
		return Info{}
	}
	stepped := 0
	for _, stage := range g.inner.Stages {
		stepped += stage.SteppedOps()
	}
	return g.info(stepped)
}

// Render clears target to zeros and makes the draws, or with none draws three vertices. If the pipeline
// tests depth, depth starts at 1, or at 0 if greater depths win. For anything more,
// use a [Pass].
func (g *Graphics) Render(ctx context.Context, b *Bindings, target *texture.Texture, draws ...Draw) error {
	if draws == nil {
		draws = []Draw{{Count: 3}}
	}
	return g.render(ctx, b, target, slices.Values(draws))
}

func (g *Graphics) render(ctx context.Context, b *Bindings, target *texture.Texture, draws iter.Seq[Draw]) error {
	switch {
	case !g.isValid():
		return errNoPipeline
	case target.Format() == 0:
		return errors.New("the target is nil or empty")
	}
	pass := Pass{Target: state.Target{Colors: []state.ColorAttachment{{Texture: target}}}, Threads: g.options.Threads}
	depth := g.fixed.Depth
	if depth.Test {
		pass.Target.DepthStencil = state.DepthAttachment{Format: texture.D32, ClearDepth: 1}
		if depth.Compare == state.Greater || depth.Compare == state.GreaterEqual {
			pass.Target.DepthStencil.ClearDepth = 0
		}
	}
	for d := range draws {
		pass.Draw(g, b, d)
	}
	return pass.Run(ctx)
}
