package job

import (
	"cmp"
	"context"
	"fmt"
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
}

func newDraw(s *Spec, in *inputs, vertex, fragment *pipeline.Shader) (*draw, error) {
	d := &draw{spec: s, width: cmp.Or(s.Size[0], defaultSide), height: cmp.Or(s.Size[1], defaultSide)}
	d.setState(in.mesh)
	var err error
	if vertex == nil && in.mesh != nil {
		if vertex, err = in.mesh.Camera(d.width, d.height); err != nil {
			return nil, err
		}
	}
	if fragment == nil && s.Vert == "" {
		modules, err := stock.Normals()
		if err != nil {
			return nil, err
		}
		fragment = pipeline.NewShader(modules...)
	}
	if d.Graphics, err = pipeline.NewGraphics(vertex, fragment, d.fixed, s.Options); err != nil {
		return nil, err
	}
	if vertex == nil {
		d.srgb = slices.ContainsFunc(in.textures, func(t *texture.Texture) bool { return t.Format().IsSRGB() })
		if s.Size[0] == 0 && stock.IsPanorama(d.fragment()) {
			d.width *= 2
		}
	}
	return d, nil
}

func (d *draw) setState(mesh *pipeline.Mesh) {
	s := d.spec
	if d.call.Count = 3; mesh != nil {
		d.fixed, d.call = mesh.State, mesh.Draw
	}
	if s.Depth != nil {
		d.fixed.Depth = state.Depth{Test: true, Write: true, Compare: *s.Depth}
	} else if s.Vert != "" {
		d.fixed.Depth = state.Depth{}
	}
	if s.Topology != nil {
		d.fixed.Topology = *s.Topology
	}
	if s.Vertices != nil {
		d.call.Count = *s.Vertices
	}
	d.call.Instances = cmp.Or(s.Instances, new(1))
	if s.Vert != "" || mesh != nil { // the triangle that covers the target has no side to cull
		d.fixed.Cull = s.Cull
	}
	if s.Blend.Enable {
		d.fixed.Blend = slices.Repeat([]state.Blend{s.Blend}, maxColorTargets)
	}
}

// fragment returns the reflection of the fragment shader, or nil.
func (d *draw) fragment() *spirv.Reflection {
	if stages := d.Info().Stages; len(stages) > 1 {
		return stages[1]
	}
	return nil
}

func (d *draw) rasterizes() bool { return d.fragment() != nil || d.spec.saves(DepthTarget) }

// allocate makes the targets: the first colour, those that are saved, and those that are printed.
func (d *draw) allocate() (err error) {
	target := state.Target{Width: d.width, Height: d.height, Samples: d.spec.Samples}
	shape := texture.Shape{Width: d.width, Height: d.height}
	for location := 0; location < maxColorTargets && d.fragment() != nil; location++ {
		output, saved := d.outputAt(location), d.spec.saves(fmt.Sprint(ColorTarget, location))
		switch {
		case saved && output == nil && location > 0:
			return fmt.Errorf("--save %s%d: the fragment shader has no output at location %[2]d", ColorTarget, location)
		case location == 0 && output != nil && d.spec.Format != 0 && d.spec.Format.IsInteger() != (output.Kind == spirv.Int):
			suffix := map[texture.Format]string{texture.RGBA32F: "f", texture.RGBA32I: "i", texture.RGBA32UI: "ui"}[exactFormat(output)]
			return fmt.Errorf("--format %v cannot hold the fragment shader's %v output; use one such as rgba32%s", d.spec.Format, output, suffix)
		case !saved && (output == nil || location > 0 && !d.spec.prints()):
			continue
		}
		color := state.ColorAttachment{Clear: d.spec.Clear}
		if color.Texture, err = texture.New(d.formatFor(output), shape); err != nil {
			return err
		}
		target.Colors = append(append(target.Colors, make([]state.ColorAttachment, location-len(target.Colors))...), color)
	}
	if d.fixed.Depth.Test {
		target.DepthStencil = state.DepthAttachment{Format: texture.D32, ClearDepth: 1}
	}
	if d.spec.saves(DepthTarget) {
		target.DepthStencil.Texture, err = texture.New(texture.D32, shape)
	}
	d.pass = pipeline.Pass{Target: target, Threads: d.spec.Options.Threads}
	return err
}

// outputAt returns the type of the components that the fragment shader writes at a location, or nil.
func (d *draw) outputAt(location int) *spirv.Type {
	for _, out := range d.fragment().Outputs {
		if out.Location >= 0 && out.Index == 0 && location >= out.Location && location-out.Location < out.Type.Locations() {
			return out.Type.Innermost().Scalar()
		}
	}
	return nil
}

func (d *draw) formatFor(output *spirv.Type) texture.Format {
	integer := output != nil && output.Kind == spirv.Int
	switch given := d.spec.Format; {
	case given != 0 && (output == nil || given.IsInteger() == integer):
		return given
	case integer || d.spec.prints():
		return exactFormat(output)
	case d.srgb:
		return texture.SRGBA8
	}
	return texture.RGBA8
}

// exactFormat returns the format that holds any output of a type unchanged.
func exactFormat(component *spirv.Type) texture.Format {
	switch {
	case component == nil || component.Kind != spirv.Int:
		return texture.RGBA32F
	case component.Signed:
		return texture.RGBA32I
	}
	return texture.RGBA32UI
}

// target returns the image that a name such as "color1" or "depth" means.
func (d *draw) target(name string) *texture.Texture {
	if location, ok := colorIndex(name); ok {
		return d.pass.Target.Colors[location].Texture
	}
	return d.pass.Target.DepthStencil.Texture
}

func (d *draw) frame(ctx context.Context, b *pipeline.Bindings) (err error) {
	if !d.rasterizes() {
		d.vertices, err = d.RunVertices(ctx, b, d.call, printedVertices)
		return err
	}
	d.pass.Reset()
	d.pass.Draw(d.Graphics, b, d.call)
	return d.pass.Run(ctx)
}
