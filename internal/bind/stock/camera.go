package stock

import (
	"fmt"
	"math"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// cameraText passes a mesh's attributes on, and transforms its positions by the matrix whose columns fill the gap.
const cameraText = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %%main "main" %%inPosition %%inNormal %%inTexCoord %%position %%normal %%texCoord %%clip
OpDecorate %%inPosition Location 0
OpDecorate %%inNormal Location 1
OpDecorate %%inTexCoord Location 2
OpDecorate %%position Location 0
OpDecorate %%normal Location 1
OpDecorate %%texCoord Location 2
OpDecorate %%clip BuiltIn Position
%%void = OpTypeVoid
%%function = OpTypeFunction %%void
%%float = OpTypeFloat 32
%%vec2 = OpTypeVector %%float 2
%%vec3 = OpTypeVector %%float 3
%%vec4 = OpTypeVector %%float 4
%%mat4 = OpTypeMatrix %%vec4 4
%%in2 = OpTypePointer Input %%vec2
%%in3 = OpTypePointer Input %%vec3
%%out2 = OpTypePointer Output %%vec2
%%out3 = OpTypePointer Output %%vec3
%%out4 = OpTypePointer Output %%vec4
%%one = OpConstant %%float 1
%s
%%camera = OpConstantComposite %%mat4 %%c0 %%c1 %%c2 %%c3
%%inPosition = OpVariable %%in3 Input
%%inNormal = OpVariable %%in3 Input
%%inTexCoord = OpVariable %%in2 Input
%%position = OpVariable %%out3 Output
%%normal = OpVariable %%out3 Output
%%texCoord = OpVariable %%out2 Output
%%clip = OpVariable %%out4 Output
%%main = OpFunction %%void None %%function
%%start = OpLabel
%%p = OpLoad %%vec3 %%inPosition
%%n = OpLoad %%vec3 %%inNormal
%%t = OpLoad %%vec2 %%inTexCoord
%%point = OpCompositeConstruct %%vec4 %%p %%one
%%seen = OpMatrixTimesVector %%vec4 %%camera %%point
OpStore %%position %%p
OpStore %%normal %%n
OpStore %%texCoord %%t
OpStore %%clip %%seen
OpReturn
OpFunctionEnd
`

// normalsText paints the normal at location 1, scaled from -1…1 to 0…1.
const normalsText = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %normal %color
OpExecutionMode %main OriginUpperLeft
OpDecorate %normal Location 1
OpDecorate %color Location 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%float = OpTypeFloat 32
%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4
%in3 = OpTypePointer Input %vec3
%out4 = OpTypePointer Output %vec4
%one = OpConstant %float 1
%half = OpConstant %float 0.5
%grey = OpConstantComposite %vec4 %half %half %half %half
%normal = OpVariable %in3 Input
%color = OpVariable %out4 Output
%main = OpFunction %void None %function
%start = OpLabel
%n = OpLoad %vec3 %normal
%opaque = OpCompositeConstruct %vec4 %n %one
%scaled = OpFMul %vec4 %opaque %grey
%shifted = OpFAdd %vec4 %scaled %grey
OpStore %color %shifted
OpReturn
OpFunctionEnd
`

// Normals returns a fragment shader that shows a mesh's normals as colours.
func Normals() ([]*spirv.Module, error) {
	return spirv.Parse("the built-in fragment shader", []byte(normalsText))
}

// Camera returns a vertex shader that shows all of a box, in a target whose width is aspect times its height.
func Camera(low, high [3]float32, aspect float64) ([]*spirv.Module, error) {
	var constants strings.Builder
	rows := frame(low, high, aspect)
	for column := range 4 {
		for row := range rows {
			x := max(-math.MaxFloat32, min(rows[row][column], math.MaxFloat32))
			fmt.Fprintf(&constants, "%%c%d%d = OpConstant %%float %v\n", column, row, float32(x))
		}
		fmt.Fprintf(&constants, "%%c%d = OpConstantComposite %%vec4 %%c%[1]d0 %%c%[1]d1 %%c%[1]d2 %%c%[1]d3\n", column)
	}
	return spirv.Parse("the built-in camera", fmt.Appendf(nil, cameraText, &constants))
}

// frame returns the rows of a perspective view of a box's bounding sphere: from +z, a little from the right
// and from above, with +y up. Each product is rounded by a conversion, so that no CPU fuses it with a sum.
func frame(low, high [3]float32, aspect float64) (rows [4][4]float64) {
	const (
		focal     = 2.4  // a field of view of 45°, which the sphere fills from a distance of 2.6 radii
		distance  = 2.65 // in radii
		near, far = distance - 1.05, distance + 1.05
		depth     = far / (far - near)
	)
	right, up, back := [3]float64{0.8, 0, -0.6}, [3]float64{-0.168, 0.96, -0.224}, [3]float64{0.576, 0.28, 0.768}
	var centre [3]float64
	var square float64
	for i := range centre {
		half := float64((float64(high[i]) - float64(low[i])) / 2)
		centre[i], square = float64(low[i])+half, square+float64(half*half)
	}
	radius := math.Sqrt(square)
	if radius == 0 {
		radius = 1
	}
	row := func(axis [3]float64, scale, offset float64) (r [4]float64) {
		for i, x := range axis {
			r[i] = float64(x * scale / radius)
			offset -= float64(r[i] * centre[i])
		}
		r[3] = offset
		return r
	}
	return [4][4]float64{
		row(right, focal/max(aspect, 1), 0), row(up, -focal*min(aspect, 1), 0),
		row(back, -depth, depth*(distance-near)), row(back, -1, distance),
	}
}
