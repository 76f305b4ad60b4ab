// Package lanetest runs lane code on columns of numbers, for tests.
package lanetest

import (
	"testing"

	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A Column has the bits of one scalar for each lane.
type Column struct {
	Type numeric.Type
	Bits []uint64
}

// Run gives build a scalar for each input, and returns the columns of the scalars that it makes.
// It fails the test unless every engine gives the same bits.
func Run(t testing.TB, inputs []Column, build func(b *ir.Builder, in []numeric.Scalar) []numeric.Scalar) []Column {
	t.Helper()
	var want []Column
	for _, engine := range interp.Engines() {
		got := runOn(t, engine, inputs, build)
		if want == nil {
			want = got
		}
		for k, column := range got {
			for lane, bits := range column.Bits {
				if bits != want[k].Bits[lane] {
					t.Fatalf("result %d of lane %d is %#x on %v, but %#x on %v",
						k, lane, bits, engine, want[k].Bits[lane], interp.Engines()[0])
				}
			}
		}
	}
	return want
}

func runOn(
	t testing.TB, engine interp.Engine, inputs []Column, build func(*ir.Builder, []numeric.Scalar) []numeric.Scalar,
) []Column {
	t.Helper()
	b, lanes := ir.NewBuilder(), len(inputs[0].Bits)
	offset, memory := b.LaneIndex().MulConst(8), map[int][]uint64{}
	var in []numeric.Scalar
	for _, column := range inputs {
		region := b.NewRegion(ir.RegionInfo{ReadOnly: true})
		words := region.LoadWords(offset, 2)
		in = append(in, numeric.FromBits(column.Type, words[0], words[1]))
		memory[region.Slot()] = column.Bits
	}
	var outputs []Column
	for _, x := range build(b, in) {
		region := b.NewRegion(ir.RegionInfo{})
		column := Column{x.Type, make([]uint64, lanes)}
		low, high := x.Bits()
		if x.Type.Wide() {
			region.Store(offset, low, high)
		} else {
			region.Store(offset, low)
		}
		outputs, memory[region.Slot()] = append(outputs, column), column.Bits
	}
	kernel, err := interp.Build(b, engine)
	if err != nil {
		t.Fatal(err)
	}
	machine := kernel.NewMachine()
	for slot, data := range memory {
		machine.Bind(slot, interp.Bytes(data))
	}
	if err := machine.Run(t.Context(), lanes); err != nil {
		t.Fatal(err)
	}
	return outputs
}

// Type returns the SPIR-V type of a scalar, of a vector of sizes[0], or of a matrix of sizes[1] such columns.
func Type(scalar numeric.Type, sizes ...int) *spirv.Type {
	t := &spirv.Type{Kind: spirv.Bool}
	if scalar.IsInt() {
		t = &spirv.Type{Kind: spirv.Int, Width: scalar.Width()}
	} else if scalar.IsFloat() {
		t = &spirv.Type{Kind: spirv.Float, Width: scalar.Width()}
	}
	for i, n := range sizes {
		if n > 1 {
			t = &spirv.Type{Kind: spirv.Vector + spirv.TypeKind(i), Elem: t, Len: n}
		}
	}
	return t
}
