package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/stock"
	"github.com/spvrun/spvrun/internal/gpu/render"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// Graphics is a graphics pipeline.
type Graphics struct {
	common
	renderer *render.Pipeline
	stages   []*lower.Shader
	config   render.Config
}

// NewGraphics returns the pipeline of a vertex and a fragment shader. Code is generated when it first draws.
//
// With no vertex shader, three vertices cover the target. Each vec2 input of the fragment shader then gets
// (u, v), which run from 0 at the top left to 1, and each vec3 input gets the direction in a panorama:
// (cos θ sin φ, sin θ, cos θ cos φ) with φ = 2π(u − ½) and θ = π(½ − v).
// With no fragment shader, draws change depth and stencil alone.
func NewGraphics(vertex, fragment *Shader, fixed state.Fixed, options Options) (g *Graphics, err error) {
	defer guard(&err)
	fixed.VertexBuffers, fixed.Blend = slices.Clone(fixed.VertexBuffers), slices.Clone(fixed.Blend)
	config := render.Config{State: fixed, ZeroInputs: options.StandIns}
	if fragment != nil {
		if config.Fragment, err = fragment.analyze(spirv.Fragment); err != nil {
			return nil, err
		}
	}
	var screen *stock.Screen
	switch {
	case vertex == nil && fragment == nil:
		return nil, errors.New("a graphics pipeline needs a vertex or a fragment shader")
	case vertex == nil:
		if screen, err = stock.NewScreen(config.Fragment.Entry); err != nil {
			return nil, err
		}
		vertex = NewShader(screen.Vertex)
	}
	if config.Vertex, err = vertex.analyze(spirv.Vertex); err != nil {
		return nil, err
	}
	g = &Graphics{stages: []*lower.Shader{config.Vertex}}
	if fragment != nil {
		g.stages = append(g.stages, config.Fragment)
	}
	if g.common, err = newCommon(options, g.stages...); err != nil {
		return nil, err
	}
	config.Engine, config.SubgroupSize = interp.Engine(g.options.Engine), g.options.SubgroupSize
	config.LoopLimit = uint32(g.options.MaxLoops)
	config.Lower = func(s *lower.Shader, b *ir.Builder, c lower.Config) (*lower.Outputs, error) {
		if screen != nil && s == config.Fragment {
			c.Inputs = screen.Inputs(c.Inputs)
		}
		return s.Lower(b, c)
	}
	g.config = config
	if g.renderer, err = render.NewPipeline(config); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Graphics) isValid() bool { return g != nil && g.renderer != nil }

// NewBindings returns bindings for both stages, with nothing bound.
func (g *Graphics) NewBindings() *Bindings {
	if !g.isValid() {
		return nil
	}
	return g.newBindings()
}

// Info describes the pipeline.
func (g *Graphics) Info() Info {
	if !g.isValid() {
		return Info{}
	}
	return g.info(g.renderer.SteppedOps())
}

// Render clears target to zeros and makes the draws, or with none draws three vertices. If the pipeline
// tests depth, depth starts at 1. For anything more, use a [Pass].
func (g *Graphics) Render(ctx context.Context, b *Bindings, target *texture.Texture, draws ...Draw) error {
	switch {
	case !g.isValid():
		return errNoPipeline
	case target.Format() == 0:
		return errors.New("the target is nil or empty")
	case len(draws) == 0:
		draws = []Draw{{Count: 3}}
	}
	pass := Pass{Target: state.Target{Colors: []state.ColorAttachment{{Texture: target}}}, Threads: g.options.Threads}
	if g.config.State.Depth.Test {
		pass.Target.DepthStencil = state.DepthAttachment{Format: texture.D32, ClearDepth: 1}
	}
	for _, d := range draws {
		pass.Draw(g, b, d)
	}
	return pass.Run(ctx)
}
