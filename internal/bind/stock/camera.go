package stock

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

//go:generate go run ../../load/frontend/precompile .

// cameraText transforms the position at location 0. Its gaps take the other variables' names and decorations,
// the matrix's columns, the variables, and the code that passes them on.
const cameraText = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %%main "main" %%position %%clip %s
OpName %%position "position"
OpDecorate %%position Location 0
OpDecorate %%clip BuiltIn Position
%s
%%void = OpTypeVoid
%%function = OpTypeFunction %%void
%%float1 = OpTypeFloat 32
%%float2 = OpTypeVector %%float1 2
%%float3 = OpTypeVector %%float1 3
%%float4 = OpTypeVector %%float1 4
%%uint1 = OpTypeInt 32 0
%%uint2 = OpTypeVector %%uint1 2
%%uint3 = OpTypeVector %%uint1 3
%%uint4 = OpTypeVector %%uint1 4
%%mat4 = OpTypeMatrix %%float4 4
%%toPosition = OpTypePointer Input %%float3
%%toClip = OpTypePointer Output %%float4
%%one = OpConstant %%float1 1
%s
%%camera = OpConstantComposite %%mat4 %%c0 %%c1 %%c2 %%c3
%%position = OpVariable %%toPosition Input
%%clip = OpVariable %%toClip Output
%s
%%main = OpFunction %%void None %%function
%%start = OpLabel
%%p = OpLoad %%float3 %%position
%%point = OpCompositeConstruct %%float4 %%p %%one
%%seen = OpMatrixTimesVector %%float4 %%camera %%point
OpStore %%clip %%seen
%s
OpReturn
OpFunctionEnd
`

// A Passed is an attribute that the camera hands to the fragment shader.
type Passed struct {
	// From is the attribute's location. At 0 it is the position itself, which must have three components.
	From                int
	Location, Component int
	Components          int
	Integer             bool
}

// Camera returns a vertex shader that multiplies positions by a matrix, given by columns.
func Camera(matrix [16]float32, passed []Passed) ([]*spirv.Module, error) {
	var names, decorations, constants, variables, copies strings.Builder
	for i, x := range matrix {
		fmt.Fprintf(&constants, "%%c%d%d = OpConstant %%float1 %v\n", i/4, i%4, x)
	}
	for column := range 4 {
		fmt.Fprintf(&constants, "%%c%d = OpConstantComposite %%float4 %%c%[1]d0 %%c%[1]d1 %%c%[1]d2 %%c%[1]d3\n",
			column)
	}
	for i, p := range passed {
		kind := fmt.Sprintf("%%float%d", p.Components)
		if p.Integer {
			kind = fmt.Sprintf("%%uint%d", p.Components)
		}
		declare := func(name, class string, location int) {
			fmt.Fprintf(&names, " %s", name)
			fmt.Fprintf(&decorations, "OpDecorate %s Location %d\n", name, location)
			fmt.Fprintf(&variables, "%sPointer = OpTypePointer %s %s\n%[1]s = OpVariable %[1]sPointer %[2]s\n",
				name, class, kind)
		}
		in, out := "%position", fmt.Sprintf("%%out%d", i)
		if p.From != 0 {
			in = fmt.Sprintf("%%in%d", i)
			declare(in, "Input", p.From)
		}
		declare(out, "Output", p.Location)
		fmt.Fprintf(&decorations, "OpDecorate %s Component %d\n", out, p.Component)
		fmt.Fprintf(&copies, "%%value%d = OpLoad %s %s\nOpStore %s %%value%[1]d\n", i, kind, in, out)
	}
	text := fmt.Appendf(nil, cameraText, &names, &decorations, &constants, &variables, &copies)
	return spirv.Parse("the built-in camera", text)
}

//go:embed lit.frag.spv
var litModule []byte

// Lit returns the fragment shader that shows a model with its materials. It is lit.frag.
func Lit() ([]*spirv.Module, error) { return spirv.Parse("the built-in fragment shader", litModule) }
