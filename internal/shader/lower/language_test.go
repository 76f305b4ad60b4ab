package lower_test

import (
	"math"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

func load(t testing.TB, file string, variant int) *pipeline.Shader {
	t.Helper()
	shader, err := pipeline.LoadShader("testdata/" + file + ".spv")
	must(t, err)
	return shader.WithConstant("CASE", variant)
}

func floatWords(values ...float32) (words []uint32) {
	for _, x := range values {
		words = append(words, math.Float32bits(x))
	}
	return words
}

func TestMemoryAndComposites(t *testing.T) {
	type words = []uint32
	padded := func(start words) words { return append(start, make(words, 14-len(start))...) } // to fit every block
	tests := []struct {
		name         string
		lanes        int
		before, want words
	}{
		0: {"a row-major matrix, indexed at run time", 6, floatWords(1, 2, 3, 4, 5, 6), words{1, 2, 3, 4, 5, 6}},
		1: {"matrices and columns of both orders", 1, floatWords(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0),
			floatWords(0, 8, 2, 9, 4, 0, 6, 7, 8, 9, 6, 8, 7, 9)},
		2: {"8, 16 and 64 bits side by side", 1, words{0xfe030201, 0x22221111, 0x3c003333, 7, 0xffffffff, 1},
			words{0xfe020103, 0xfffe1111, 0x40003333, 7, 0, 2}},
		3: {"constant arrays, whose indices clamp", 4, words{0, 3, 7, math.MaxUint32}, words{110, 740, 1540, 1740}},
		4: {"local arrays start as zeros and clamp", 5, words{0, 1, 2, 39, 1000}, words{1100, 0, 1, 11, 11}},
		5: {"stores past a runtime array are dropped", 4, nil, words{12: 14, 13: 14}},
		6: {"large structs are values", 2, words{0, 0}, words{1100, 1001}},
		7: {"specialization sizes arrays and workgroups", 3, words{0, 0, 0}, words{307, 207, 107}},
		8: {"each lane picks a buffer", 4, words{0, 0, 0, 0}, words{41, 52, 63, 41}},
		9: {"a list of device addresses, and null", 4, words{9, 9, 9, 9}, words{11, 22, 0, 0}},
	}
	for variant, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			shader := load(t, "language.comp", variant).WithConstant("2", tt.lanes).WithConstant("N", 3)
			expect(t, shader, padded(tt.before), padded(tt.want), func(b *pipeline.Bindings) {
				b.Buffer("parts[0]", bytesOf(4))
				b.Buffer("parts[1]", bytesOf(5, 0))
				b.Buffer("parts[2]", bytesOf(6, 0, 0))
				second := b.Address(bytesOf(0, 0, 0, 0, 22, 0)) + 8
				first := b.Address(bytesOf(uint32(second), uint32(second>>32), 11, 0))
				b.Push(bytesOf(uint32(first), uint32(first>>32)))
			})
		})
	}
}

func newTexture(t testing.TB, format texture.Format, shape texture.Shape, words ...uint32) *texture.Texture {
	t.Helper()
	tex, err := texture.New(format, shape)
	must(t, err)
	if len(words) > 0 {
		must(t, tex.SetBytes(0, bytesOf(words...)))
	}
	return tex
}

func TestImages(t *testing.T) {
	tests := []struct {
		name string
		want []uint32
	}{
		0: {"atomics in order, and one outside", []uint32{10, 11, 20, 0, 13, 23, 30, 40}},
		1: {"queries", []uint32{4, 4, 3, 2, 5, 6, 2, 4}},
		2: {"each lane picks a texture", []uint32{7, 9, 7, 9, 0, 0, 0, 0}},
		3: {"a texel buffer", []uint32{302, 304, 306, 300, 0, 0, 0, 0}},
	}
	for variant, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			expect(t, load(t, "images.comp", variant), make([]uint32, 8), tt.want, func(b *pipeline.Bindings) {
				b.Texture("counters",
					newTexture(t, texture.R32UI, texture.Shape{Width: 4, Height: 2}, 0, 0, 0, 0, 10, 20, 30, 40))
				b.Texture("cubes", newTexture(t, texture.RGBA8,
					texture.Shape{Type: texture.TypeCubeArray, Width: 8, Height: 8, Layers: 18, Levels: 2}))
				b.Texture("multi", newTexture(t, texture.RGBA8,
					texture.Shape{Width: 5, Height: 6, Layers: 2, Samples: 4}))
				b.Texture("flats[0]", newTexture(t, texture.R32F, texture.Shape{Width: 1}, floatWords(7)...))
				b.Texture("flats[1]", newTexture(t, texture.R32F, texture.Shape{Width: 1}, floatWords(9)...))
				b.TexelBuffer("row", bytesOf(1, 2, 3), texture.R32UI)
			})
		})
	}
}

func TestVariablePointers(t *testing.T) {
	const notes = `OpDecorate %other DescriptorSet 0
OpDecorate %other Binding 1
OpDecorate %pWord ArrayStride 4`
	const types = `%other = OpVariable %pData StorageBuffer
%four = OpTypeArray %u32 %c4
%pFour = OpTypePointer Workgroup %four
%pShared = OpTypePointer Workgroup %u32
%ppWord = OpTypePointer Function %pWord
%left = OpVariable %pFour Workgroup
%right = OpVariable %pFour Workgroup
%null = OpConstantNull %pWord`
	const prologue = `%bit = OpBitwiseAnd %u32 %id %c1
%odd = OpIEqual %bool %bit %c1
%theirs = OpAccessChain %pWord %other %c0 %id
`
	tests := []struct {
		name, body string
		want       []uint32
	}{
		{"select between buffers", `%p = OpSelect %pWord %odd %theirs %mine
%x = OpLoad %u32 %p
OpStore %mine %x`, []uint32{1, 20, 3, 40}},
		{"store through a variable", `%slot = OpVariable %ppWord Function
%p = OpSelect %pWord %odd %theirs %mine
OpStore %slot %p
%q = OpLoad %pWord %slot
OpStore %q %c9`, []uint32{9, 2, 9, 4}},
		{"step, subtract and compare", `%p = OpPtrAccessChain %pWord %theirs %bit
%start = OpAccessChain %pWord %other %c0 %c0
%steps = OpPtrDiff %u32 %p %start
%same = OpPtrEqual %bool %p %theirs
%x = OpSelect %u32 %same %c32 %steps
OpStore %mine %x`, []uint32{32, 2, 32, 4}},
		{"null reads zero", `%p = OpSelect %pWord %odd %null %theirs
%x = OpLoad %u32 %p
OpStore %mine %x`, []uint32{10, 0, 30, 0}},
		{"select between workgroup variables", `%a = OpAccessChain %pShared %left %id
%b = OpAccessChain %pShared %right %id
%p = OpSelect %pShared %odd %a %b
OpStore %p %c7
%x = OpLoad %u32 %a
OpStore %mine %x`, []uint32{0, 7, 0, 7}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			shader := source{lanes: 4, notes: notes, types: types, body: prologue + tt.body}.shader(t)
			expect(t, shader, []uint32{1, 2, 3, 4}, tt.want, func(b *pipeline.Bindings) {
				b.Buffer("0:1", bytesOf(10, 20, 30, 40))
			})
		})
	}
}

func TestSpecConstantOps(t *testing.T) {
	shader := source{notes: "OpDecorate %n SpecId 7", types: `%n = OpSpecConstant %u32 1
%pair = OpSpecConstantComposite %u32x3 %n %c2 %c3
%turned = OpSpecConstantOp %u32x3 VectorShuffle %pair %pair 2 0 1
%middle = OpSpecConstantOp %u32 CompositeExtract %turned 1
%large = OpSpecConstantOp %bool UGreaterThan %middle %c10
%length = OpSpecConstantOp %u32 Select %large %middle %c2
%wide = OpSpecConstantOp %u64 UConvert %length
%square = OpSpecConstantOp %u64 IMul %wide %wide
%third = OpSpecConstantOp %u32 UDiv %length %c3
%list = OpTypeArray %u32 %third
%pList = OpTypePointer Function %list`, body: `%v = OpVariable %pList Function
%last = OpAccessChain %pLocal %v %c3
%beyond = OpAccessChain %pLocal %v %c32
%x = OpUConvert %u32 %square
OpStore %beyond %x
%y = OpLoad %u32 %last
OpStore %mine %y`}.shader(t)
	expect(t, shader.WithConstant("7", 12), []uint32{0}, []uint32{144}, nil)
	expect(t, shader.WithConstant("7", 15), []uint32{1}, []uint32{0}, nil)
	if _, err := dispatch(t, shader, pipeline.Options{}, []uint32{0}, nil); err == nil ||
		!strings.Contains(err.Error(), "the length of an array") {
		t.Errorf("an array of no elements gives %v", err)
	}
}

func TestLargeValues(t *testing.T) {
	shader := source{lanes: 2, types: `%c200 = OpConstant %u32 200
%many = OpTypeArray %u32 %c200
%pair = OpTypeStruct %u32 %many
%none = OpConstantNull %many`, body: `%one = OpCompositeInsert %many %c5 %none 199
%two = OpCompositeInsert %many %c7 %one 199
%first = OpIEqual %bool %id %c0
%picked = OpSelect %many %first %one %two
%both = OpCompositeConstruct %pair %c10 %picked
%last = OpCompositeExtract %u32 %both 1 199
%tag = OpCompositeExtract %u32 %both 0
%x = OpIAdd %u32 %last %tag
OpStore %mine %x`}.shader(t)
	expect(t, shader, []uint32{0, 0}, []uint32{15, 17}, nil)
}
