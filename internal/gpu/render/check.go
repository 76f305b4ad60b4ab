package render

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

// Limits.
const (
	maxColors = 8
	// maxViewport bounds the coordinates of a viewport's corners.
	maxViewport = 2 * raster.MaxSize
	maxStride   = 1 << 24
)

// inRange returns an error if an enumerated value is past the last.
func inRange[T ~uint8](what string, value, last T) error {
	if value > last {
		return fmt.Errorf("there is no %s %d", what, uint8(value))
	}
	return nil
}

func checkFixed(s *state.Fixed) error {
	errs := []error{
		inRange("topology", s.Topology, state.TriangleStripWithAdjacency),
		inRange("cull mode", s.Cull, state.CullAll),
		inRange("polygon mode", s.PolygonMode, state.Corners),
		inRange("depth comparison", s.Depth.Compare, state.Always),
		checkVertexBuffers(s.VertexBuffers),
	}
	for _, face := range []state.StencilFace{s.Stencil.Front, s.Stencil.Back} {
		errs = append(errs, inRange("stencil comparison", face.Compare, state.Always),
			inRange("stencil operation", max(face.Fail, face.DepthFail, face.Pass), state.DecrementWrap))
	}
	for _, blend := range s.Blend {
		color, alpha := blend.Color, blend.Alpha
		errs = append(errs, inRange("blend factor", max(color.Src, color.Dst, alpha.Src, alpha.Dst), state.OneMinusSrc1Alpha),
			inRange("blend operation", max(color.Op, alpha.Op), state.Max))
	}
	return errors.Join(errs...)
}

func checkVertexBuffers(buffers []state.VertexBuffer) error {
	taken := map[int]bool{}
	for i, buffer := range buffers {
		if buffer.Stride < 0 || buffer.Stride > maxStride {
			return fmt.Errorf("vertex buffer %d has a stride of %d bytes; it must be from 0 to %d", i, buffer.Stride, maxStride)
		}
		for _, a := range buffer.Attributes {
			layout, ok := formats.Lookup(uint32(a.Format))
			switch {
			case !ok:
				return fmt.Errorf("the vertex attribute at location %d has the unknown format %d", a.Location, uint32(a.Format))
			case a.Location < 0:
				return fmt.Errorf("a vertex attribute has the negative location %d", a.Location)
			case a.Offset < 0 || a.Offset > math.MaxInt32-layout.Bytes:
				return fmt.Errorf("the vertex attribute at location %d has the offset %d, which is outside any buffer", a.Location, a.Offset)
			}
			for part := range attributeLocations(layout) {
				if taken[a.Location+part] {
					return fmt.Errorf("two vertex attributes feed location %d", a.Location+part)
				}
				taken[a.Location+part] = true
			}
		}
	}
	return nil
}

func attributeLocations(layout formats.Layout) int { return (layout.Words() + 3) / 4 }

func used(varyings []spirv.Varying) []spirv.Varying {
	return slices.DeleteFunc(varyings, func(v spirv.Varying) bool { return !v.Used })
}

// occupies reports whether one of the varyings takes a location.
func occupies(varyings []spirv.Varying, location int) bool {
	return slices.ContainsFunc(varyings, func(v spirv.Varying) bool {
		return v.BuiltIn == "" && v.Location <= location && location-v.Location < v.Type.Locations()
	})
}

// checkInputs makes sure that something feeds each input that a shader uses.
func (p *Pipeline) checkInputs() error {
	vertex := p.config.Vertex.Entry.Reflect()
	for _, in := range used(vertex.Inputs) {
		fed := slices.ContainsFunc(p.config.State.VertexBuffers, func(buffer state.VertexBuffer) bool {
			return slices.ContainsFunc(buffer.Attributes, func(a state.Attribute) bool { return a.Location == in.Location })
		})
		if in.BuiltIn == "" && !fed {
			return &InputError{spirv.Vertex, vertex.Name, in.Name, in.Location}
		}
	}
	for _, in := range p.inputs {
		if in.BuiltIn == "" && !occupies(vertex.Outputs, in.Location) {
			return &InputError{spirv.Fragment, p.config.Fragment.Entry.Name, in.Name, in.Location}
		}
	}
	return nil
}

// An InputError says that nothing feeds an input of a shader.
type InputError struct {
	Stage       spirv.Stage
	Entry, Name string
	Location    int
}

func (e *InputError) Error() string {
	missing := "no vertex attribute is given for it"
	if e.Stage == spirv.Fragment {
		missing = "the vertex shader has no output there"
	}
	return fmt.Sprintf("%s entry point %q reads %q (location %d), but %s", e.Stage, e.Entry, e.Name, e.Location, missing)
}

func checkDraw(d *Draw) error {
	switch {
	case d.Pipeline == nil:
		return errors.New("it has no pipeline")
	case d.First|d.Count|d.FirstInstance|d.Instances < 0:
		return fmt.Errorf("it has %d vertices from %d and %d instances from %d; none of those may be negative",
			d.Count, d.First, d.Instances, d.FirstInstance)
	case max(uint64(d.First)+uint64(d.Count), uint64(d.FirstInstance)+uint64(d.Instances)) > 1<<32:
		return errors.New("the numbers of its vertices or instances do not fit in 32 bits")
	case len(d.VertexBuffers) < len(d.Pipeline.config.State.VertexBuffers):
		return fmt.Errorf("its pipeline reads %d vertex buffers, but it has %d", len(d.Pipeline.config.State.VertexBuffers), len(d.VertexBuffers))
	case d.Indices == nil:
		return nil
	case d.IndexType > state.Index8:
		return inRange("index type", d.IndexType, state.Index8)
	case d.Count > len(d.Indices)/d.IndexType.Size()-d.First:
		return fmt.Errorf("it reads %d indices from index %d, but its index buffer holds %d", d.Count, d.First, len(d.Indices)/d.IndexType.Size())
	}
	return nil
}

func checkDynamic(d *state.Dynamic) error {
	within := func(limit float32, values ...float32) bool {
		return !slices.ContainsFunc(values, func(v float32) bool { return !(v >= -limit && v <= limit) })
	}
	switch v := d.Viewport; {
	case !within(maxViewport, v.X, v.Y, v.X+v.Width, v.Y+v.Height):
		return fmt.Errorf("its viewport of %gx%g at (%g, %g) reaches past the limit of ±%d", v.Width, v.Height, v.X, v.Y, maxViewport)
	case !within(math.MaxFloat32, v.MinDepth, v.MaxDepth, v.MaxDepth-v.MinDepth, d.DepthBias.Constant, d.DepthBias.Slope):
		return errors.New("its depth range and depth bias must be finite")
	case !(d.LineWidth >= 0):
		return fmt.Errorf("its line width is %g; it must be positive", d.LineWidth)
	}
	return nil
}
