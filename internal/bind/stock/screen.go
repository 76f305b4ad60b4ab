// Package stock has the shaders that stand in for stages that the user leaves out.
package stock

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
	"github.com/spvrun/spvrun/spirv"
)

// screenText makes one triangle that covers the target. Its gaps take the names, the decorations, the
// variables and the stores of outputs.
const screenText = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %%main "main" %%index %%position %s
OpDecorate %%index BuiltIn VertexIndex
OpDecorate %%position BuiltIn Position
%s
%%void = OpTypeVoid
%%function = OpTypeFunction %%void
%%int = OpTypeInt 32 1
%%float = OpTypeFloat 32
%%vec2 = OpTypeVector %%float 2
%%vec3 = OpTypeVector %%float 3
%%vec4 = OpTypeVector %%float 4
%%inInt = OpTypePointer Input %%int
%%out2 = OpTypePointer Output %%vec2
%%out3 = OpTypePointer Output %%vec3
%%out4 = OpTypePointer Output %%vec4
%%i2 = OpConstant %%int 2
%%f0 = OpConstant %%float 0
%%f1 = OpConstant %%float 1
%%index = OpVariable %%inInt Input
%%position = OpVariable %%out4 Output
%s
%%main = OpFunction %%void None %%function
%%start = OpLabel
%%i = OpLoad %%int %%index
` + cornerText + `
%%uv3 = OpCompositeConstruct %%vec3 %%u %%v %%f0
%s
OpReturn
OpFunctionEnd
`

// cornerText puts corner i of the triangle in its place.
const cornerText = `
%%twice = OpIAdd %%int %%i %%i
%%ui = OpBitwiseAnd %%int %%twice %%i2
%%vi = OpBitwiseAnd %%int %%i %%i2
%%u = OpConvertSToF %%float %%ui
%%v = OpConvertSToF %%float %%vi
%%uu = OpFAdd %%float %%u %%u
%%vv = OpFAdd %%float %%v %%v
%%x = OpFSub %%float %%uu %%f1
%%y = OpFSub %%float %%vv %%f1
%%clip = OpCompositeConstruct %%vec4 %%x %%y %%f0 %%f1
%%uv2 = OpCompositeConstruct %%vec2 %%u %%v
OpStore %%position %%clip
`

// A Screen is the vertex stage of a fragment shader that runs alone.
type Screen struct {
	Vertex     *spirv.Module
	directions []spirv.Varying
}

// NewScreen returns the stage that gives (u, v) to each vec2 and vec3 input of a fragment shader.
func NewScreen(fragment *spirv.EntryPoint) (*Screen, error) {
	modules, err := spirv.Parse("the built-in vertex shader", fmt.Appendf(nil, screenText, gapsFor(fragment)...))
	if err != nil {
		return nil, err
	}
	directions := slices.DeleteFunc(fragment.Reflect().Inputs, func(in spirv.Varying) bool { return floatsIn(in) != 3 })
	return &Screen{modules[0], directions}, nil
}

// gapsFor returns the text that makes an output for each vec2 and vec3 input of a fragment shader.
func gapsFor(fragment *spirv.EntryPoint) []any {
	var names, decorations, variables, stores strings.Builder
	for i, in := range fragment.Reflect().Inputs {
		n := floatsIn(in)
		if n != 2 && n != 3 {
			continue
		}
		fmt.Fprintf(&names, " %%o%d", i)
		fmt.Fprintf(&decorations, "OpDecorate %%o%d Location %d\nOpDecorate %%o%[1]d Component %[3]d\n",
			i, in.Location, in.Component)
		fmt.Fprintf(&variables, "%%o%d = OpVariable %%out%d Output\n", i, n)
		fmt.Fprintf(&stores, "OpStore %%o%d %%uv%d\n", i, n)
	}
	return []any{&names, &decorations, &variables, &stores}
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
