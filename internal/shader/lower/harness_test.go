package lower_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
)

// A source is a compute shader in assembly, without what all of them share. Its body finds the global
// invocation's x in %id, and a buffer of words in %data, at slot 0:0.
type source struct {
	lanes                   int // in a workgroup; 1 if zero
	notes, types, functions string
	body                    string // may begin with OpVariable; ends in the block that returns
}

func (s source) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, `OpCapability Shader
%%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %%main "main" %%global
OpExecutionMode %%main LocalSize %d 1 1
`, max(s.lanes, 1))
	text.WriteString(s.notes + `
OpDecorate %global BuiltIn GlobalInvocationId
OpDecorate %words ArrayStride 4
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%u8 = OpTypeInt 8 0
%u16 = OpTypeInt 16 0
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%u32x3 = OpTypeVector %u32 3
%words = OpTypeRuntimeArray %u32
%Data = OpTypeStruct %words
%pData = OpTypePointer StorageBuffer %Data
%pWord = OpTypePointer StorageBuffer %u32
%pLocal = OpTypePointer Function %u32
%pGlobal = OpTypePointer Input %u32x3
%action = OpTypeFunction %void
%data = OpVariable %pData StorageBuffer
%global = OpVariable %pGlobal Input
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
`)
	for n := range 33 {
		fmt.Fprintf(&text, "%%c%d = OpConstant %%u32 %d\n", n, n)
	}
	text.WriteString(s.types + "\n" + s.functions + `
%main = OpFunction %void None %action
%entry = OpLabel
%xyz = OpLoad %u32x3 %global
%id = OpCompositeExtract %u32 %xyz 0
%mine = OpAccessChain %pWord %data %c0 %id
` + s.body + "\nOpReturn\nOpFunctionEnd\n")
	return text.String()
}

func (s source) shader(t testing.TB) *pipeline.Shader {
	t.Helper()
	shader, err := pipeline.ParseShader("test.spvasm", []byte(s.String()))
	must(t, err)
	return shader
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bytesOf(words ...uint32) (data []byte) {
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

func wordsOf(data []byte) (words []uint32) {
	for word := range slices.Chunk(data, 4) {
		words = append(words, binary.LittleEndian.Uint32(word))
	}
	return words
}

// dispatch runs one workgroup on a copy of words, and returns it. bind, if set, binds what else the shader needs.
func dispatch(t testing.TB, shader *pipeline.Shader, options pipeline.Options, words []uint32,
	bind func(*pipeline.Bindings)) ([]uint32, error) {
	p, err := pipeline.NewCompute(shader, options)
	if err != nil {
		return nil, err
	}
	data, b := bytesOf(words...), p.NewBindings()
	b.Buffer("0:0", data)
	if bind != nil {
		bind(b)
	}
	err = p.Dispatch(t.Context(), b, 1, 1, 1)
	return wordsOf(data), err
}

// expect checks on every engine that one workgroup turns the words before into want.
func expect(t *testing.T, shader *pipeline.Shader, before, want []uint32, bind func(*pipeline.Bindings)) {
	t.Helper()
	for _, engine := range pipeline.Engines() {
		got, err := dispatch(t, shader, pipeline.Options{Engine: engine}, before, bind)
		must(t, err)
		if !slices.Equal(got, want) {
			t.Errorf("on %v:\n got %d\nwant %d", engine, got, want)
		}
	}
}
