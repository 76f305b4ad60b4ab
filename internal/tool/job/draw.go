package job

import (
	"cmp"
	"context"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/stock"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

const (
	defaultSide     = 512
	printedVertices = 8
	cubeFaces       = 6
)

type draw struct {
	*pipeline.Graphics
	spec          *Spec
	width, height int
	srgb          bool // the default format
	fixed         state.Fixed
	call          pipeline.Draw
	pass          pipeline.Pass
	vertices      []pipeline.Vertex
	model         *pipeline.Model // nil without a mesh

	loads   []*texture.Texture // by spec.Loads; nil for a blank one
	targets []*target
	// coversFaces says that a fragment shader runs alone on a cube, and so gets each texel's direction.
	coversFaces bool
}

func newDraw(j *job, stages pipeline.Stages) (d *draw, err error) {
	d = &draw{spec: j.Spec, loads: j.loads, call: pipeline.Draw{Count: 3}}
	if err := d.chooseSize(); err != nil {
		return nil, err
	}
	for i, t := range j.textures {
		d.srgb = d.srgb || t.Format().IsSRGB() && !j.Textures[i].isUpright
	}
	if stages.Vertex, stages.Fragment, err = d.fitModel(j, stages.Vertex, stages.Fragment); err != nil {
		return nil, err
	}
	if err := d.followStages(stages); err != nil {
		return nil, err
	}
	d.applyFlags(stages.Vertex != nil)
	if stages.Vertex == nil && d.loadsCube() {
		d.coversFaces = true
		if stages.Vertex, err = cubeFaceStage(stages.Fragment); err != nil {
			return nil, err
		}
	}
	if d.Graphics, err = pipeline.NewStages(stages, d.fixed, j.Options); err != nil {
		return nil, err
	}
	if stages.Vertex == nil && j.Size[0] == 0 && len(j.Loads) == 0 && stock.IsPanorama(d.fragment()) {
		d.width *= 2
	}
	return d, nil
}

func cubeFaceStage(fragment *pipeline.Shader) (*pipeline.Shader, error) {
	entry, err := fragment.EntryPoint(spirv.Fragment)
	if err != nil {
		return nil, err
	}
	modules, err := stock.CubeFace(entry)
	return pipeline.NewShader(modules...), err
}

func (d *draw) applyFlags(hasVertexStage bool) {
	s := d.spec
	if s.Depth != nil {
		d.fixed.Depth = state.Depth{Test: true, Write: true, Compare: *s.Depth}
	} else if s.Blend.Enable && s.flagForDepth() == "" {
		d.fixed.Depth = state.Depth{} // a model's own test would hide the layers that are to show through
	}
	if s.Topology != nil {
		d.fixed.Topology = *s.Topology
	}
	if s.Vertices != nil {
		d.call.Count = *s.Vertices
	}
	d.call.Instances = cmp.Or(s.Instances, d.call.Instances, new(1))
	d.call.Dynamic.DepthBias = s.DepthBias
	if hasVertexStage { // the triangle that covers the target has no side to cull
		d.fixed.Cull = s.Cull
	}
	if s.Blend.Enable {
		d.fixed.Blend = slices.Repeat([]state.Blend{s.Blend}, maxColorTargets)
	}
}

// fragment returns the reflection of the fragment shader, or nil.
func (d *draw) fragment() *spirv.Reflection {
	stages := d.Info().Stages
	last := stages[len(stages)-1]
	if last.Stage == spirv.Fragment {
		return last
	}
	return nil
}

// rasterizes reports whether the draw needs a pass, and not the vertex stage alone.
func (d *draw) rasterizes() bool {
	return d.fragment() != nil || d.spec.saves(DepthTarget) || d.spec.hasMiddleStages()
}

// outputAt returns the type of the components that the fragment shader writes at a location, or nil.
func (d *draw) outputAt(location int) *spirv.Type {
	for _, out := range d.fragment().Outputs {
		if out.Location >= 0 && out.Index == 0 && location >= out.Location &&
			location-out.Location < out.Type.Locations() {
			return out.Type.Innermost().Scalar()
		}
	}
	return nil
}

func (d *draw) frame(ctx context.Context, b *pipeline.Bindings) (err error) {
	if !d.rasterizes() {
		d.vertices, err = d.RunVertices(ctx, b, d.call, printedVertices)
		return err
	}
	first, count := d.layers()
	for layer := first; layer < first+count; layer++ {
		if err := d.attach(layer); err != nil {
			return err
		}
		if d.coversFaces {
			d.call.First = 3 * (layer % cubeFaces)
		}
		d.pass.Reset()
		d.record(b)
		if err := d.pass.Run(ctx); err != nil {
			return err
		}
	}
	return nil
}
