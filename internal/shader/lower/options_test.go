package lower_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// A stub gives a shader one buffer, and the lane's number for every built-in.
type stub struct {
	lower.Resources
	b    *ir.Builder
	data []byte
}

func (s stub) Buffer(*spirv.Variable) lower.Regions {
	return s.b.NewRegionArray(1, ir.RegionInfo{ReadOnly: true, Data: s.data})
}

func (s stub) Input(lower.Input) ir.Value { return ir.Value(s.b.Int(0)) }

func (s stub) BuiltIn(grammar.BuiltIn, int, lower.Interpolation) ir.Value {
	return ir.Value(s.b.LaneIndex())
}

// shade runs a source as a vertex shader, and returns the words that pick takes from its outputs, lane after lane.
func shade(t *testing.T, s source, lanes int, data []byte, pick func(*lower.Outputs) []ir.Int) (words []uint32) {
	t.Helper()
	shader, err := analyze(strings.Replace(s.String(), "GLCompute", "Vertex", 1))
	must(t, err)
	input := []lanetest.Column{{Type: numeric.Int32, Bits: make([]uint64, lanes)}}
	columns := lanetest.Run(t, input, func(b *ir.Builder, _ []numeric.Scalar) (results []numeric.Scalar) {
		around := stub{b: b, data: data}
		outputs, err := shader.Lower(b, lower.Config{Inputs: around, Resources: around, ZeroPastEnd: true})
		must(t, err)
		for _, word := range pick(outputs) {
			results = append(results, numeric.OfInt(word))
		}
		return results
	})
	for lane := range lanes {
		for _, column := range columns {
			words = append(words, uint32(column.Bits[lane]))
		}
	}
	return words
}

func TestZeroPastEnd(t *testing.T) {
	tests := []struct {
		element, index string
		stride, bytes  int
		want           []uint32
	}{
		{"%u32", "%id", 4, 10, []uint32{0x04030201, 0x08070605, 0}},
		{"%u32", "%id", 4, 0, []uint32{0, 0, 0}},
		{"%u32", "%c2", 4, 8, []uint32{0, 0, 0}},
		{"%u32", "%far", 4, 8, []uint32{0, 0, 0}},
		{"%u16", "%id", 2, 5, []uint32{0x0201, 0x0403, 0}},
		{"%u8", "%id", 1, 2, []uint32{1, 2, 0}},
		{"%u64", "%id", 8, 12, []uint32{0x04030201, 0x08070605, 0, 0, 0, 0}},
	}
	for _, tt := range tests {
		t.Run(fmt.Sprintf("%s at %s of %d bytes", tt.element, tt.index, tt.bytes), func(t *testing.T) {
			s := source{
				notes: fmt.Sprintf("OpDecorate %%list ArrayStride %d\nOpMemberDecorate %%Short 0 Offset 0", tt.stride),
				types: strings.ReplaceAll(`%list = OpTypeRuntimeArray T
%Short = OpTypeStruct %list
%pShort = OpTypePointer StorageBuffer %Short
%pElement = OpTypePointer StorageBuffer T
%pOut = OpTypePointer Output T
%short = OpVariable %pShort StorageBuffer
%out = OpVariable %pOut Output
%far = OpConstant %u32 0xffffffff`, " T", " "+tt.element),
				body: "%p = OpAccessChain %pElement %short %c0 " + tt.index + "\n%x = OpLoad " + tt.element +
					" %p\nOpStore %out %x",
			}
			data := []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}[:tt.bytes]
			got := shade(t, s, 3, data, func(o *lower.Outputs) (words []ir.Int) {
				for _, out := range o.Values {
					words = append(words, ir.Int(out.Value))
				}
				return words
			})
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %#x, want %#x", got, tt.want)
			}
		})
	}
}

func TestTransformFeedbackLayout(t *testing.T) {
	s := source{
		notes: `OpExecutionMode %main Xfb
OpDecorate %plain XfbBuffer 3
OpDecorate %plain XfbStride 40
OpDecorate %plain Offset 8
OpDecorate %Block Block
OpMemberDecorate %Block 1 Offset 4
OpDecorate %blocks XfbBuffer 0
OpDecorate %blocks XfbStride 8
OpDecorate %blocks Stream 1`,
		types: `%Mixed = OpTypeStruct %u32 %u64
%Block = OpTypeStruct %u32 %u32
%Blocks = OpTypeArray %Block %c2
%pMixed = OpTypePointer Output %Mixed
%pBlocks = OpTypePointer Output %Blocks
%plain = OpVariable %pMixed Output
%blocks = OpVariable %pBlocks Output
%wide = OpConstant %u64 0x300000002
%mixed = OpConstantComposite %Mixed %c1 %wide
%first = OpConstantComposite %Block %c4 %c5
%second = OpConstantComposite %Block %c6 %c7
%both = OpConstantComposite %Blocks %first %second`,
		body: "OpStore %plain %mixed\nOpStore %blocks %both",
	}
	got := shade(t, s, 1, nil, func(o *lower.Outputs) (words []ir.Int) {
		for _, c := range o.Captured {
			for _, n := range []int{c.Buffer, c.Stream, c.Stride, c.Offset} {
				words = append(words, c.Value.Const(int32(n)))
			}
			words = append(words, c.Value)
		}
		return words
	})
	want := []uint32{
		3, 0, 40, 8, 1,
		3, 0, 40, 16, 2, // a 64-bit member is aligned
		3, 0, 40, 20, 3,
		0, 1, 8, 4, 5, // a member with no Offset is left out
		1, 1, 8, 4, 7, // the next block has the next buffer
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestDerivativeGroupsOfQuads(t *testing.T) {
	// Each invocation stores the slopes of x + 10y, and its own x + 10y, at 4y + x.
	text := source{notes: "OpExecutionMode %main DerivativeGroupQuadsKHR", types: "%c100 = OpConstant %u32 100", body: `
%y = OpCompositeExtract %u32 %xyz 1
%tens = OpIMul %u32 %y %c10
%n = OpIAdd %u32 %tens %id
%f = OpConvertUToF %f32 %n
%width = OpFwidth %f32 %f
%slopes = OpConvertFToU %u32 %width
%hundreds = OpIMul %u32 %slopes %c100
%result = OpIAdd %u32 %hundreds %n
%row = OpIMul %u32 %y %c4
%index = OpIAdd %u32 %row %id
%p = OpAccessChain %pWord %data %c0 %index
OpStore %p %result`}.String()
	shader, err := pipeline.ParseShader("test.spvasm",
		[]byte(strings.Replace(text, "LocalSize 1 1 1", "LocalSize 4 4 1", 1)))
	must(t, err)
	var want []uint32
	for i := range uint32(16) {
		want = append(want, 1100+10*(i/4)+i%4)
	}
	expect(t, shader, make([]uint32, 16), want, nil)
}

func TestReplicatedComposites(t *testing.T) {
	for _, length := range []string{"%c4", "%many"} { // in registers, and in memory
		for name, s := range map[string]source{
			"a constant":       {types: "%all = OpConstantCompositeReplicateEXT %List %c7"},
			"a specialization": {types: "%n = OpSpecConstant %u32 7\n%all = OpSpecConstantCompositeReplicateEXT %List %n"},
			"at run time":      {body: "%n = OpLoad %u32 %mine\n%all = OpCompositeConstructReplicateEXT %List %n\n"},
		} {
			s.types = "%many = OpConstant %u32 300\n%List = OpTypeArray %u32 " + length + "\n" + s.types
			s.body += "%x = OpCompositeExtract %u32 %all 3\n%y = OpIAdd %u32 %x %x\nOpStore %mine %y"
			t.Run(name, func(t *testing.T) { expect(t, s.shader(t), []uint32{7}, []uint32{14}, nil) })
		}
	}
}

func TestALoopThatTestsFirstMayReachTheLimit(t *testing.T) {
	shader := source{body: `OpBranch %loop
%loop = OpLabel
%i = OpPhi %u32 %c0 %entry %next %again
%bound = OpLoad %u32 %mine
%more = OpULessThan %bool %i %bound
OpLoopMerge %end %again None
OpBranchConditional %more %again %end
%again = OpLabel
%next = OpIAdd %u32 %i %c1
OpBranch %loop
%end = OpLabel`}.shader(t)
	for _, engine := range pipeline.Engines() {
		for _, trips := range []uint32{100, 101} {
			_, err := dispatch(t, shader, pipeline.Options{Engine: engine, MaxLoops: 100}, []uint32{trips}, nil)
			if (err != nil) != (trips > 100) {
				t.Errorf("%d iterations of 100 on %v: %v", trips, engine, err)
			}
		}
	}
}

func TestNarrowMembersMoveTogether(t *testing.T) {
	// A struct of 11 bytes is copied to byte 14, with its 16-bit members doubled. Its neighbours must not change.
	shader := source{
		notes: `OpMemberDecorate %Parts 0 Offset 0
OpMemberDecorate %Parts 1 Offset 1
OpMemberDecorate %Parts 2 Offset 2
OpMemberDecorate %Parts 3 Offset 8
OpDecorate %Pair Block
OpMemberDecorate %Pair 0 Offset 0
OpMemberDecorate %Pair 1 Offset 14
OpDecorate %pair DescriptorSet 0
OpDecorate %pair Binding 0`,
		types: `%u16x3 = OpTypeVector %u16 3
%u8x3 = OpTypeVector %u8 3
%Parts = OpTypeStruct %u8 %u8 %u16x3 %u8x3
%Pair = OpTypeStruct %Parts %Parts
%pPair = OpTypePointer StorageBuffer %Pair
%pParts = OpTypePointer StorageBuffer %Parts
%pair = OpVariable %pPair StorageBuffer`,
		body: `%from = OpAccessChain %pParts %pair %c0
%to = OpAccessChain %pParts %pair %c1
%whole = OpLoad %Parts %from
%halves = OpCompositeExtract %u16x3 %whole 2
%doubled = OpIAdd %u16x3 %halves %halves
%changed = OpCompositeInsert %Parts %doubled %whole 2
OpStore %to %changed`,
	}.shader(t)
	const x = 0xff
	before := []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x}
	want := []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, x, x, x, 1, 2, 6, 8, 10, 12, 14, 16, 9, 10, 11, x, x, x}
	expect(t, shader, wordsOf(before), wordsOf(want), nil)
}

func TestPointerDifferenceWithoutAStride(t *testing.T) {
	shader := source{body: "%far = OpAccessChain %pWord %data %c0 %c3\n%n = OpPtrDiff %u32 %far %mine\nOpStore %mine %n"}
	expect(t, shader.shader(t), []uint32{0, 0, 0, 0}, []uint32{3, 0, 0, 0}, nil)
}

func TestAListedSampleIdShadesEachSample(t *testing.T) {
	text := source{
		notes: "OpDecorate %sample BuiltIn SampleId",
		types: "%pIn = OpTypePointer Input %u32\n%sample = OpVariable %pIn Input",
	}.String()
	for listed, want := range map[string]bool{"": false, "%sample": true} {
		shader, err := analyze(strings.Replace(text, `GLCompute %main "main"`, `Fragment %main "main" `+listed, 1))
		must(t, err)
		if shader.PerSample != want {
			t.Errorf("with %q in the interface, PerSample is %v", listed, shader.PerSample)
		}
	}
}

func TestAGatherObeysItsLevel(t *testing.T) {
	rgba := []float32{1, 0, 0, 1, 2, 0, 0, 1, 3, 0, 0, 1, 6, 0, 0, 1} // the second level is their mean, 3
	picture, err := texture.FromFloats(texture.R32F, texture.Shape{Width: 2, Height: 2, Levels: 2}, rgba)
	must(t, err)
	s := withPicture("2D", `%one = OpConvertUToF %f32 %c1
%texels = OpImageGather %f32x4 %sampled %where %c0 Lod %one
%red = OpCompositeExtract %f32 %texels 1
%bits = OpBitcast %u32 %red
OpStore %mine %bits`)
	bind := func(b *pipeline.Bindings) { b.Texture("picture", picture) }
	expect(t, s.shader(t), []uint32{0}, []uint32{math.Float32bits(3)}, bind)
}

func TestARaceAcrossALargeBuffer(t *testing.T) {
	// Each invocation stores 256 bytes after the one before, but the last wraps around to the first's word.
	const groups, lanes, words = 1280, 64, 64 * (1280*64 - 1)
	shader := source{lanes: lanes, types: fmt.Sprint("%length = OpConstant %u32 ", words), body: `
%far = OpShiftLeftLogical %u32 %id %c6
%index = OpUMod %u32 %far %length
%p = OpAccessChain %pWord %data %c0 %index
OpStore %p %id`}.shader(t)
	p, err := pipeline.NewCompute(shader, pipeline.Options{})
	must(t, err)
	b := p.NewBindings()
	b.Buffer("0:0", make([]byte, 4*words))
	ctx, report := pipeline.WithDebug(t.Context(), pipeline.Debug{Check: true})
	must(t, p.Dispatch(ctx, b, groups, 1, 1))
	want := "first at invocation (81919, 0, 0): byte 0, with invocation (0, 0, 0)"
	if got := report().String(); !strings.Contains(got, "data race") || !strings.Contains(got, want) {
		t.Errorf("got %q, want a race %s", got, want)
	}
}
