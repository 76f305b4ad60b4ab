package stock

import (
	"fmt"

	"github.com/spvrun/spvrun/spirv"
)

const cameraTypes = `
%uint1 = OpTypeInt 32 0
%uint2 = OpTypeVector %uint1 2
%uint3 = OpTypeVector %uint1 3
%uint4 = OpTypeVector %uint1 4
%mat4 = OpTypeMatrix %float4 4
`

const cameraCode = `
%p = OpLoad %float3 %position
%point = OpCompositeConstruct %float4 %p %one
%seen = OpMatrixTimesVector %float4 %camera %point
OpStore %clip %seen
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
	var s vertexShader
	s.annotations.WriteString("OpName %position \"position\"\n")
	s.declarations.WriteString(cameraTypes)
	for i, x := range matrix {
		fmt.Fprintf(&s.declarations, "%%c%d%d = OpConstant %%float1 %v\n", i/4, i%4, x)
	}
	for column := range 4 {
		fmt.Fprintf(&s.declarations,
			"%%c%d = OpConstantComposite %%float4 %%c%[1]d0 %%c%[1]d1 %%c%[1]d2 %%c%[1]d3\n", column)
	}
	s.declarations.WriteString("%camera = OpConstantComposite %mat4 %c0 %c1 %c2 %c3\n")
	s.declare("%position", "Input", "%float3", "Location 0")
	s.code.WriteString(cameraCode)
	for i, p := range passed {
		typ := fmt.Sprintf("%%float%d", p.Components)
		if p.Integer {
			typ = fmt.Sprintf("%%uint%d", p.Components)
		}
		input := "%position"
		if p.From != 0 {
			input = fmt.Sprintf("%%in%d", i)
			s.declare(input, "Input", typ, fmt.Sprint("Location ", p.From))
		}
		value := fmt.Sprintf("%%value%d", i)
		fmt.Fprintf(&s.code, "%s = OpLoad %s %s\n", value, typ, input)
		s.output(p.Location, p.Component, typ, value)
	}
	return s.assemble("the built-in camera")
}
