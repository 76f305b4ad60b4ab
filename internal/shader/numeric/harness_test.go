package numeric_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

const (
	i8, i16, i32, i64 = numeric.Int8, numeric.Int16, numeric.Int32, numeric.Int64
	f16, f32, f64     = numeric.Float16, numeric.Float32, numeric.Float64
)

// An operand has a column for each component.
type operand = []lanetest.Column

// instruction returns the instruction of a grammar.Op or a grammar.GLSL.
func instruction(code fmt.Stringer, result *spirv.Type) numeric.Instruction {
	if glsl, ok := code.(grammar.GLSL); ok {
		return numeric.Instruction{Op: grammar.OpExtInst, GLSL: glsl, Result: result}
	}
	return numeric.Instruction{Op: code.(grammar.Op), Result: result}
}

func pair(first, second *spirv.Type) *spirv.Type {
	return &spirv.Type{Kind: spirv.Struct, Members: []spirv.Member{{Type: first}, {Type: second}}}
}

// evalThen runs an instruction on every engine, and returns what then makes of it.
func evalThen(t *testing.T, in numeric.Instruction, operands []operand,
	then func(*numeric.Instruction, []numeric.Scalar) []numeric.Scalar) []lanetest.Column {
	t.Helper()
	var columns []lanetest.Column
	for _, o := range operands {
		columns = append(columns, o...)
	}
	return lanetest.Run(t, columns, func(_ *ir.Builder, scalars []numeric.Scalar) []numeric.Scalar {
		in.Operands = nil
		for _, o := range operands {
			in.Operands, scalars = append(in.Operands, scalars[:len(o)]), scalars[len(o):]
		}
		results, err := in.Eval(nil)
		if err != nil {
			t.Fatal(err)
		}
		return then(&in, results)
	})
}

func eval(t *testing.T, in numeric.Instruction, operands ...operand) []lanetest.Column {
	t.Helper()
	return evalThen(t, in, operands, func(_ *numeric.Instruction, results []numeric.Scalar) []numeric.Scalar {
		return results
	})
}

func lanes() int {
	if testing.Short() {
		return 128
	}
	return 2048
}

func generate(t numeric.Type, components int, next func() uint64) operand {
	o := make(operand, components)
	for i := range o {
		o[i] = lanetest.Column{Type: t, Bits: make([]uint64, lanes())}
		for lane := range o[i].Bits {
			o[i].Bits[lane] = next()
		}
	}
	return o
}

func random(r *rand.Rand, t numeric.Type, components int) operand {
	return generate(t, components, func() uint64 { return oracle.Random(r, t) })
}

// vector is an operand with one lane.
func vector(t numeric.Type, components ...float64) (o operand) {
	for _, x := range components {
		bits := oracle.Encode(t, x)
		if !t.IsFloat() {
			bits = oracle.Cut(t, uint64(int64(x)))
		}
		o = append(o, lanetest.Column{Type: t, Bits: []uint64{bits}})
	}
	return o
}

func bitsAt(o operand, lane int) (bits []uint64) {
	for _, column := range o {
		bits = append(bits, column.Bits[lane])
	}
	return bits
}

// expect checks every lane of got against the bits that want gives for it.
func expect(t *testing.T, got []lanetest.Column, want func(lane int) []uint64, operands ...operand) {
	t.Helper()
	for lane := range got[0].Bits {
		for i, bits := range want(lane) {
			bits = oracle.Cut(got[i].Type, bits)
			if !oracle.Same(got[i].Type, got[i].Bits[lane], bits) {
				var inputs [][]uint64
				for _, o := range operands {
					inputs = append(inputs, bitsAt(o, lane))
				}
				t.Fatalf("result %d of %#x is %#x, want %#x", i, inputs, got[i].Bits[lane], bits)
			}
		}
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }
