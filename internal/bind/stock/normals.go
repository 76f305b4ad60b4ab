package stock

import "github.com/spvrun/spvrun/spirv"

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
