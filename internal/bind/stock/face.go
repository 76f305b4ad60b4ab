package stock

import (
	"fmt"

	"github.com/spvrun/spvrun/spirv"
)

// faceText makes a triangle that covers the target from each three vertices. Vertices 3f to 3f+2 carry the
// directions of face f: the matrix of the face times (x, y, 1), after Vulkan's table "Cube map face selection".
// Its gaps are those of screenText.
const faceText = `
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
%%mat3 = OpTypeMatrix %%vec3 3
%%i2 = OpConstant %%int 2
%%i3 = OpConstant %%int 3
%%i6 = OpConstant %%int 6
%%f0 = OpConstant %%float 0
%%f1 = OpConstant %%float 1
%%minus = OpConstant %%float -1
%%matrices = OpTypeArray %%mat3 %%i6
%%inInt = OpTypePointer Input %%int
%%out2 = OpTypePointer Output %%vec2
%%out3 = OpTypePointer Output %%vec3
%%out4 = OpTypePointer Output %%vec4
%%toMatrices = OpTypePointer Private %%matrices
%%toMatrix = OpTypePointer Private %%mat3
%%px = OpConstantComposite %%vec3 %%f1 %%f0 %%f0
%%nx = OpConstantComposite %%vec3 %%minus %%f0 %%f0
%%py = OpConstantComposite %%vec3 %%f0 %%f1 %%f0
%%ny = OpConstantComposite %%vec3 %%f0 %%minus %%f0
%%pz = OpConstantComposite %%vec3 %%f0 %%f0 %%f1
%%nz = OpConstantComposite %%vec3 %%f0 %%f0 %%minus
%%face0 = OpConstantComposite %%mat3 %%nz %%ny %%px
%%face1 = OpConstantComposite %%mat3 %%pz %%ny %%nx
%%face2 = OpConstantComposite %%mat3 %%px %%pz %%py
%%face3 = OpConstantComposite %%mat3 %%px %%nz %%ny
%%face4 = OpConstantComposite %%mat3 %%px %%ny %%pz
%%face5 = OpConstantComposite %%mat3 %%nx %%ny %%nz
%%table = OpConstantComposite %%matrices %%face0 %%face1 %%face2 %%face3 %%face4 %%face5
%%faces = OpVariable %%toMatrices Private %%table
%%index = OpVariable %%inInt Input
%%position = OpVariable %%out4 Output
%s
%%main = OpFunction %%void None %%function
%%start = OpLabel
%%vertex = OpLoad %%int %%index
%%face = OpSDiv %%int %%vertex %%i3
%%i = OpSMod %%int %%vertex %%i3
` + cornerText + `
%%pointer = OpAccessChain %%toMatrix %%faces %%face
%%matrix = OpLoad %%mat3 %%pointer
%%onFace = OpCompositeConstruct %%vec3 %%x %%y %%f1
%%uv3 = OpMatrixTimesVector %%vec3 %%matrix %%onFace
%s
OpReturn
OpFunctionEnd
`

// CubeFace returns the vertex stage of a fragment shader that runs alone on the faces of a cube. Each vec3 input
// gets the direction of the texel, whose greatest component is ±1, and each vec2 input gets (u, v).
func CubeFace(fragment *spirv.EntryPoint) ([]*spirv.Module, error) {
	return spirv.Parse("the built-in vertex shader", fmt.Appendf(nil, faceText, gapsFor(fragment)...))
}
