package stock

import (
	"fmt"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
	"github.com/spvrun/spvrun/spirv"
)

// cornerCode places corner %corner of a triangle that covers the target.
const cornerCode = `
%twice = OpIAdd %int %corner %corner
%ui = OpBitwiseAnd %int %twice %i2
%vi = OpBitwiseAnd %int %corner %i2
%u = OpConvertSToF %float1 %ui
%v = OpConvertSToF %float1 %vi
%uu = OpFAdd %float1 %u %u
%vv = OpFAdd %float1 %v %v
%x = OpFSub %float1 %uu %one
%y = OpFSub %float1 %vv %one
%position = OpCompositeConstruct %float4 %x %y %zero %one
%uv2 = OpCompositeConstruct %float2 %u %v
OpStore %clip %position
`

// cover returns a vertex shader that covers the target. A fragment shader's vec2 inputs get (u, v), and its
// vec3 inputs get %uv3, which the given code makes from %vertex.
func cover(fragment *spirv.EntryPoint, declarations, code string) ([]*spirv.Module, error) {
	var s vertexShader
	s.declarations.WriteString("%int = OpTypeInt 32 1\n%i2 = OpConstant %int 2\n" + declarations)
	s.declare("%index", "Input", "%int", "BuiltIn VertexIndex")
	s.code.WriteString("%vertex = OpLoad %int %index\n" + code)
	for _, in := range fragment.Reflect().Inputs {
		if n := floatsIn(in); n == 2 || n == 3 {
			s.output(in.Location, in.Component, fmt.Sprintf("%%float%d", n), fmt.Sprintf("%%uv%d", n))
		}
	}
	return s.assemble("the built-in vertex shader")
}

const screenCode = `
%corner = OpCopyObject %int %vertex
` + cornerCode + `
%uv3 = OpCompositeConstruct %float3 %u %v %zero
`

// A Screen is the vertex stage of a fragment shader that runs alone.
type Screen struct {
	Vertex     *spirv.Module
	directions []spirv.Varying
}

// NewScreen returns the stage that gives (u, v) to each vec2 and vec3 input of a fragment shader.
func NewScreen(fragment *spirv.EntryPoint) (*Screen, error) {
	modules, err := cover(fragment, "", screenCode)
	if err != nil {
		return nil, err
	}
	directions := slices.DeleteFunc(fragment.Reflect().Inputs, func(in spirv.Varying) bool { return floatsIn(in) != 3 })
	return &Screen{modules[0], directions}, nil
}

// IsPanorama reports whether a fragment shader that runs alone gets a direction.
func IsPanorama(fragment *spirv.Reflection) bool {
	return slices.ContainsFunc(fragment.Inputs, func(in spirv.Varying) bool { return floatsIn(in) == 3 })
}

// floatsIn returns the length of an input that is a vector of floats, and otherwise 0.
func floatsIn(in spirv.Varying) int {
	t := in.Type
	if in.Location >= 0 && t.Kind == spirv.Vector && t.Elem.Kind == spirv.Float && t.Elem.Width <= 32 {
		return t.Len
	}
	return 0
}

// Inputs turns the (u, v) of vec3 inputs into directions. That is not linear, so each pixel must do it.
func (s *Screen) Inputs(interpolated lower.Inputs) lower.Inputs {
	return panorama{interpolated, s.directions}
}

type panorama struct {
	lower.Inputs
	directions []spirv.Varying
}

func (p panorama) Input(in lower.Input) ir.Value {
	for _, d := range p.directions {
		axis := in.Component - d.Component
		if d.Location != in.Location || axis < 0 || axis >= 3 {
			continue
		}
		in.Flat, in.Component = false, d.Component
		u := ir.Float(p.Inputs.Input(in))
		in.Component++
		v := ir.Float(p.Inputs.Input(in))
		return ir.Value(direction(u, v, axis))
	}
	return p.Inputs.Input(in)
}

func direction(u, v ir.Float, axis int) ir.Float {
	longitude := u.AddConst(-0.5).MulConst(2 * math.Pi)
	latitude := v.AddConst(-0.5).MulConst(-math.Pi)
	switch axis {
	case 0:
		return lanemath.Cos(latitude).Mul(lanemath.Sin(longitude))
	case 1:
		return lanemath.Sin(latitude)
	}
	return lanemath.Cos(latitude).Mul(lanemath.Cos(longitude))
}
