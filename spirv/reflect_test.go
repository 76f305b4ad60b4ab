package spirv

import (
	"fmt"
	"slices"
	"testing"
)

func wantRows[T any](t *testing.T, items []T, format func(T) string, want ...string) {
	t.Helper()
	var got []string
	for _, item := range items {
		got = append(got, format(item))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestReflect(t *testing.T) {
	for _, name := range []string{"lit.spv", "lit.spvasm", "lit.debug.spv"} {
		t.Run(name, func(t *testing.T) {
			r := parseOne(t, readFile(t, name)).EntryPoints[0].Reflect()
			if r.Stage != Fragment || r.PushConstants.Name != "push" || r.PushConstants.Layout.Size != 4 {
				t.Errorf("got %+v", r)
			}
			wantRows(t, r.Bindings, func(b Binding) string {
				return fmt.Sprintf("%d:%d %s, %s of %d; %t %t %t", b.Set, b.Binding, b.Name, b.Kind, b.Count, b.Used,
					b.Written, b.Compared)
			},
				"0:0 Scene, uniform buffer of 1; true false false",
				"0:1 counter, storage buffer of 1; true true false",
				"0:2 table, storage buffer of 1; true false false",
				"1:0 shadow, sampled image of 1; true false true",
				"1:1 comparer, sampler of 1; true false true",
				"1:2 skies, combined image sampler of 4; true false false",
				"1:3 painted, storage image of 1; true true false",
				"2:0 unused, uniform texel buffer of 1; false false false")
			// In std140, a row-major mat2x3 is three rows of 16 bytes.
			wantRows(t, slices.Concat(r.Bindings[0].Layout.Members, r.Bindings[1].Layout.Members),
				func(l *Layout) string {
					return fmt.Sprintf("%s %v at %d, %d bytes by %d", l.Name, l.Type, l.Offset, l.Size, l.Stride)
				},
				"warp mat2x3<f32> at 0, 48 bytes by 16", "lights array<Light, 2> at 48, 32 bytes by 16",
				"hits u32 at 0, 4 bytes by 0", "log array<f32> at 4, 0 bytes by 4")
			wantRows(t, slices.Concat(r.Inputs, r.Outputs), func(v Varying) string {
				return fmt.Sprint(v.Name, " ", v.Location, v.BuiltIn)
			},
				"frame 2", "normal 4", "gl_FragCoord -1FragCoord", "color 0")
			wantRows(t, r.SpecConstants, func(c SpecConstant) string { return fmt.Sprint(c) }, "{7 lightCount i32 3}")
		})
	}
}

func TestSpecializedSizesShowDefaults(t *testing.T) {
	m := parseOne(t, []byte(annotated("OpDecorate %size BuiltIn WorkgroupSize", compute(
		`%v3 = OpTypeVector %int 3
		%n = OpSpecConstant %int 5
		%size = OpSpecConstantComposite %v3 %n %one %one
		%x = OpSpecConstantOp %int CompositeExtract %size 0
		%square = OpSpecConstantOp %int IMul %x %x
		%array = OpTypeArray %int %square
		%pointer = OpTypePointer Workgroup %array
		%tile = OpVariable %pointer Workgroup`, ""))))
	size, length := m.EntryPoints[0].Reflect().WorkgroupSize, m.Variables[0].Type.Len
	if size != [3]int{5, 1, 1} || length != 25 {
		t.Errorf("workgroup %v, array of %d", size, length)
	}
}

func TestArraySizeCoversAnElementPastItsStride(t *testing.T) {
	m := parseOne(t, []byte(annotated(`OpDecorate %block Block
		OpMemberDecorate %block 0 Offset 0
		OpMemberDecorate %item 0 Offset 100
		OpDecorate %items ArrayStride 16
		OpDecorate %data DescriptorSet 0
		OpDecorate %data Binding 0`, compute(
		`%three = OpConstant %int 3
		%item = OpTypeStruct %int
		%items = OpTypeArray %item %three
		%block = OpTypeStruct %items
		%pointer = OpTypePointer Uniform %block
		%data = OpVariable %pointer Uniform`, ""))))
	size := m.EntryPoints[0].Reflect().Bindings[0].Layout.Size
	if size != 2*16+100+4 {
		t.Errorf("%d bytes", size)
	}
}
