package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

const longShaderStart = `OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %array ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%zero = OpConstant %uint 0
%lanes = OpConstant %uint 64
%one = OpConstant %float 1
%limit = OpConstant %float 3.5
%array = OpTypeArray %float %lanes
%block = OpTypeStruct %array
%blockPointer = OpTypePointer StorageBuffer %block
%elementPointer = OpTypePointer StorageBuffer %float
%indexPointer = OpTypePointer Input %uint
%localPointer = OpTypePointer Function %float
%buffer = OpVariable %blockPointer StorageBuffer
%index = OpVariable %indexPointer Input
%main = OpFunction %void None %function
%entry = OpLabel
%x = OpVariable %localPointer Function
%i = OpLoad %uint %index
%element = OpAccessChain %elementPointer %buffer %zero %i
%first = OpConvertUToF %float %i
OpStore %x %first
`

// longShaderStep is x = x*x - x; if (x < 3.5) element += x; while (x < 3.5) x = abs(x) + 1; x = fract(x).
const longShaderStep = `%a# = OpLoad %float %x
%b# = OpFMul %float %a# %a#
%c# = OpFSub %float %b# %a#
OpStore %x %c#
%small# = OpFOrdLessThan %bool %c# %limit
OpSelectionMerge %joined# None
OpBranchConditional %small# %then# %joined#
%then# = OpLabel
%old# = OpLoad %float %element
%new# = OpFAdd %float %old# %c#
OpStore %element %new#
OpBranch %joined#
%joined# = OpLabel
OpBranch %head#
%head# = OpLabel
%d# = OpLoad %float %x
%more# = OpFOrdLessThan %bool %d# %limit
OpLoopMerge %done# %body# None
OpBranchConditional %more# %body# %done#
%body# = OpLabel
%e# = OpExtInst %float %glsl FAbs %d#
%f# = OpFAdd %float %e# %one
OpStore %x %f#
OpBranch %head#
%done# = OpLabel
%g# = OpExtInst %float %glsl Fract %d#
OpStore %x %g#
`

// longShader returns a compute shader with about that many instructions of arithmetic, branches and loops.
func longShader(instructions int) []byte {
	var text strings.Builder
	text.WriteString(longShaderStart)
	for step := range instructions / strings.Count(longShaderStep, "\n") {
		text.WriteString(strings.ReplaceAll(longShaderStep, "#", fmt.Sprint(step)))
	}
	text.WriteString("OpReturn\nOpFunctionEnd\n")
	return must(spirv.Assemble("long", []byte(text.String()), spirv.Version{Major: 1, Minor: 3}))
}

func BenchmarkBuild(b *testing.B) {
	for _, instructions := range []int{100, 1000, 10000, 100000} {
		b.Run(fmt.Sprint(instructions), func(b *testing.B) {
			binary := longShader(instructions)
			for b.Loop() {
				c := must(pipeline.NewCompute(must(pipeline.ParseShader("long", binary)), pipeline.Options{}))
				check(b, c.Dispatch(b.Context(), nil, 1, 1, 1))
			}
		})
	}
}

func BenchmarkNewGraphicsAndRender(b *testing.B) {
	target := newTarget(texture.RGBA8, 64, 64)
	for b.Loop() {
		check(b, newScreen("uv.frag").Render(b.Context(), nil, target))
	}
}

func BenchmarkRepeatedFrame1080p(b *testing.B) {
	g, target := newScreen("uv.frag"), newTarget(texture.RGBA8, 1920, 1080)
	bindings := g.NewBindings()
	check(b, g.Render(b.Context(), bindings, target))
	for b.Loop() {
		check(b, g.Render(b.Context(), bindings, target))
	}
}
