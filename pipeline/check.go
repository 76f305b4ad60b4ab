package pipeline

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/pass"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
)

const maxStride = 1 << 24

// inRange returns an error if an enumerated value is past the last.
func inRange[T ~uint8](what string, value, last T) error {
	if value > last {
		return fmt.Errorf("there is no %s %d", what, uint8(value))
	}
	return nil
}

func checkFixed(s *state.Fixed) error {
	errs := []error{
		inRange("topology", s.Topology, state.Patches),
		inRange("line mode", s.LineMode, state.SmoothLines),
		inRange("cull mode", s.Cull, state.CullAll),
		inRange("polygon mode", s.PolygonMode, state.Corners),
		inRange("depth comparison", s.Depth.Compare, state.Always),
		checkVertexBuffers(s.VertexBuffers),
	}
	if s.Logic != nil {
		errs = append(errs, inRange("logic operation", *s.Logic, state.LogicSet))
	}
	for _, face := range []state.StencilFace{s.Stencil.Front, s.Stencil.Back} {
		errs = append(errs, inRange("stencil comparison", face.Compare, state.Always),
			inRange("stencil operation", max(face.Fail, face.DepthFail, face.Pass), state.DecrementWrap))
	}
	for _, blend := range s.Blend {
		color, alpha := blend.Color, blend.Alpha
		errs = append(errs, inRange("blend factor", max(color.Src, color.Dst, alpha.Src, alpha.Dst),
			state.OneMinusSrc1Alpha),
			inRange("blend operation", max(color.Op, alpha.Op), state.Max))
	}
	return errors.Join(errs...)
}

func checkVertexBuffers(buffers []state.VertexBuffer) error {
	taken := map[int]bool{}
	for i, buffer := range buffers {
		if buffer.Stride < 0 || buffer.Stride > maxStride {
			return fmt.Errorf("vertex buffer %d has a stride of %d bytes; it must be from 0 to %d",
				i, buffer.Stride, maxStride)
		}
		for _, a := range buffer.Attributes {
			layout, ok := formats.Lookup(uint32(a.Format))
			switch {
			case !ok:
				return fmt.Errorf("the vertex attribute at location %d has the unknown format %d",
					a.Location, uint32(a.Format))
			case a.Location < 0:
				return fmt.Errorf("a vertex attribute has the negative location %d", a.Location)
			case a.Offset < 0 || a.Offset > math.MaxInt32-layout.Bytes:
				return fmt.Errorf("the vertex attribute at location %d has the offset %d, which is outside any buffer",
					a.Location, a.Offset)
			}
			for part := range stage.AttributeLocations(layout) {
				if taken[a.Location+part] {
					return fmt.Errorf("two vertex attributes feed location %d", a.Location+part)
				}
				taken[a.Location+part] = true
			}
		}
	}
	return nil
}

// occupies reports whether one of the varyings takes a location.
func occupies(varyings []spirv.Varying, location int) bool {
	return slices.ContainsFunc(varyings, func(v spirv.Varying) bool {
		return v.BuiltIn == "" && v.Location <= location && location-v.Location < v.Type.Locations()
	})
}

// checkInputs makes sure that something feeds each input that a shader uses.
func checkInputs(buffers []state.VertexBuffer, stages []*spirv.Reflection) error {
	for i, s := range stages {
		for _, in := range s.Inputs {
			isFed := i == 0 && feeds(buffers, in.Location) || i > 0 && occupies(stages[i-1].Outputs, in.Location)
			if in.Used && in.BuiltIn == "" && !isFed {
				return &UnconnectedInputError{s.Stage, s.Name, in.Name, in.Location, stages[max(i-1, 0)].Stage}
			}
		}
	}
	return nil
}

func feeds(buffers []state.VertexBuffer, location int) bool {
	return slices.ContainsFunc(buffers, func(buffer state.VertexBuffer) bool {
		return slices.ContainsFunc(buffer.Attributes, func(a state.Attribute) bool { return a.Location == location })
	})
}

// An UnconnectedInputError says that a shader reads an input that no attribute or earlier stage gives.
type UnconnectedInputError struct {
	Stage       spirv.Stage
	Entry, Name string
	Location    int

	before spirv.Stage
}

func (e *UnconnectedInputError) Error() string {
	missing := "no vertex attribute is given for it"
	if e.Stage != spirv.Vertex {
		missing = fmt.Sprintf("the %s shader has no output there", e.before)
	}
	return fmt.Sprintf("%s entry point %q reads %q (location %d), but %s",
		e.Stage, e.Entry, e.Name, e.Location, missing)
}

func checkDynamic(d *state.Dynamic) error {
	v := raster.Viewport(d.Viewport)
	isNotFinite := func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }
	depths := [...]float32{v.MinDepth, v.MaxDepth, v.MaxDepth - v.MinDepth, d.DepthBias.Constant, d.DepthBias.Slope}
	switch {
	case !pass.IsUsable(&v):
		return fmt.Errorf("its viewport of %gx%g at (%g, %g) reaches past the limit of ±%d",
			v.Width, v.Height, v.X, v.Y, pass.MaxViewport)
	case slices.ContainsFunc(depths[:], isNotFinite):
		return errors.New("its depth range and depth bias must be finite")
	case !(d.LineWidth >= 0):
		return fmt.Errorf("its line width is %g; it must be positive", d.LineWidth)
	}
	return nil
}
