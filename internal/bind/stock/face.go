package stock

import "github.com/spvrun/spvrun/spirv"

// faceDeclarations has the matrix of each face, after Vulkan's table "Cube map face selection".
const faceDeclarations = `
%i3 = OpConstant %int 3
%i6 = OpConstant %int 6
%minus = OpConstant %float1 -1
%mat3 = OpTypeMatrix %float3 3
%matrices = OpTypeArray %mat3 %i6
%toMatrices = OpTypePointer Private %matrices
%toMatrix = OpTypePointer Private %mat3
%px = OpConstantComposite %float3 %one %zero %zero
%nx = OpConstantComposite %float3 %minus %zero %zero
%py = OpConstantComposite %float3 %zero %one %zero
%ny = OpConstantComposite %float3 %zero %minus %zero
%pz = OpConstantComposite %float3 %zero %zero %one
%nz = OpConstantComposite %float3 %zero %zero %minus
%face0 = OpConstantComposite %mat3 %nz %ny %px
%face1 = OpConstantComposite %mat3 %pz %ny %nx
%face2 = OpConstantComposite %mat3 %px %pz %py
%face3 = OpConstantComposite %mat3 %px %nz %ny
%face4 = OpConstantComposite %mat3 %px %ny %pz
%face5 = OpConstantComposite %mat3 %nx %ny %nz
%table = OpConstantComposite %matrices %face0 %face1 %face2 %face3 %face4 %face5
%faces = OpVariable %toMatrices Private %table
`

// faceCode gives vertices 3f to 3f+2 the directions of face f: its matrix times (x, y, 1).
const faceCode = `
%face = OpSDiv %int %vertex %i3
%corner = OpSMod %int %vertex %i3
` + cornerCode + `
%pointer = OpAccessChain %toMatrix %faces %face
%matrix = OpLoad %mat3 %pointer
%onFace = OpCompositeConstruct %float3 %x %y %one
%uv3 = OpMatrixTimesVector %float3 %matrix %onFace
`

// CubeFace returns the vertex stage of a fragment shader that runs alone on the faces of a cube. Each vec3 input
// gets the direction of the texel, whose greatest component is ±1, and each vec2 input gets (u, v).
func CubeFace(fragment *spirv.EntryPoint) ([]*spirv.Module, error) {
	return cover(fragment, faceDeclarations, faceCode)
}
