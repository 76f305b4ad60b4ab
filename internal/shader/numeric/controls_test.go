package numeric_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
)

// exactly has room for the sum of any two doubles, or of a product and a double.
func exactly(x float64) *big.Float { return new(big.Float).SetPrec(5000).SetFloat64(x) }

// truncated returns the bits of the largest magnitude of type t that is not above x's.
func truncated(t numeric.Type, x *big.Float) uint64 {
	magnitude := new(big.Float).Abs(x)
	low, high := uint64(0), oracle.Encode(t, math.Inf(1))
	for high-low > 1 {
		middle := low + (high-low)/2
		if big.NewFloat(oracle.Decode(t, middle)).Cmp(magnitude) <= 0 {
			low = middle
		} else {
			high = middle
		}
	}
	if x.Signbit() {
		low |= 1 << (t.Width() - 1)
	}
	return low
}

func TestRoundingTowardZero(t *testing.T) {
	add := func(x []*big.Float) *big.Float { return x[0].Add(x[0], x[1]) }
	mul := func(x []*big.Float) *big.Float { return x[0].Mul(x[0], x[1]) }
	formulas := map[grammar.Op]func([]*big.Float) *big.Float{
		grammar.OpFAdd:   add,
		grammar.OpFMul:   mul,
		grammar.OpFSub:   func(x []*big.Float) *big.Float { return x[0].Sub(x[0], x[1]) },
		grammar.OpFmaKHR: func(x []*big.Float) *big.Float { return add([]*big.Float{mul(x), x[2]}) },
	}
	for op, formula := range formulas {
		for _, typ := range []numeric.Type{f16, f32, f64} {
			if op == grammar.OpFmaKHR && typ == f64 {
				continue
			}
			t.Run(fmt.Sprint(op, " ", typ), func(t *testing.T) {
				r := seeded()
				finite := func() uint64 {
					for {
						bits := oracle.Random(r, typ)
						if math.Abs(oracle.Decode(typ, bits)) < math.Inf(1) {
							return bits
						}
					}
				}
				operands := make([]operand, numeric.Arity(op, 0))
				for i := range operands {
					operands[i] = generate(typ, 1, finite)
				}
				in := instruction(op, lanetest.Type(typ))
				in.Rounding = grammar.FPRoundingModeRTZ
				expect(t, eval(t, in, operands...), func(lane int) []uint64 {
					var values []*big.Float
					for _, o := range operands {
						values = append(values, exactly(oracle.Decode(typ, o[0].Bits[lane])))
					}
					return []uint64{truncated(typ, formula(values))}
				}, operands...)
			})
		}
	}
}

func TestIntegersRoundTowardZero(t *testing.T) {
	for _, from := range []numeric.Type{i8, i16, i32, i64} {
		for _, to := range []numeric.Type{f16, f32, f64} {
			x, unused := random(seeded(), from, 1), 64-from.Width()
			for op, value := range map[grammar.Op]func(bits uint64) *big.Float{
				grammar.OpConvertUToF: func(bits uint64) *big.Float { return exactly(0).SetUint64(bits) },
				grammar.OpConvertSToF: func(bits uint64) *big.Float {
					return exactly(0).SetInt64(int64(bits<<unused) >> unused)
				},
			} {
				in := instruction(op, lanetest.Type(to))
				in.Rounding = grammar.FPRoundingModeRTZ
				expect(t, eval(t, in, x), func(lane int) []uint64 {
					return []uint64{truncated(to, value(x[0].Bits[lane]))}
				}, x)
			}
		}
	}
}

func TestFloatControls(t *testing.T) {
	const flush, toZero = grammar.ExecutionModeDenormFlushToZero, grammar.ExecutionModeRoundingModeRTZ
	inf, minusZero := math.Inf(1), math.Copysign(0, -1)
	tests := []struct {
		name     string
		mode     grammar.ExecutionMode
		width    uint32
		code     fmt.Stringer
		operands []operand
		want     operand
	}{
		{"a denormal result", flush, 32, grammar.OpFMul, []operand{vector(f32, -0x1p-126), vector(f32, 0.5)},
			vector(f32, minusZero)},
		{"the smallest normal", flush, 64, grammar.GLSLFAbs, []operand{vector(f64, 0x1p-1022, 0x1p-1023)},
			vector(f64, 0x1p-1022, 0)},
		{"another width", flush, 16, grammar.OpFNegate, []operand{vector(f32, 0x1p-140)}, vector(f32, -0x1p-140)},
		{"a conversion", flush, 16, grammar.OpFConvert, []operand{vector(f32, 0x1p-15, inf)}, vector(f16, 0, inf)},
		{"a bit cast", flush, 32, grammar.OpBitcast, []operand{vector(i32, 1)}, vector(f32, 0x1p-149)},
		{"unpacking", flush, 16, grammar.GLSLUnpackHalf2x16, []operand{vector(i32, 0x3c000001)}, vector(f32, 0, 1)},
		{"infinities stay", toZero, 32, grammar.OpFAdd, []operand{vector(f32, inf, -1), vector(f32, -1, -inf)},
			vector(f32, inf, -inf)},
		{"in products too", toZero, 64, grammar.OpFMul, []operand{vector(f64, inf), vector(f64, -3)},
			vector(f64, -inf)},
		{"a dot product", toZero, 32, grammar.OpDot, []operand{vector(f32, 1, 0x1p-15), vector(f32, 1, -0x1p-15)},
			vector(f32, 1-0x1p-24)},
		{"a fraction", toZero, 32, grammar.GLSLFract, []operand{vector(f32, -0x1p-30)}, vector(f32, 1-0x1p-24)},
		{"a scaling", toZero, 16, grammar.GLSLLdexp, []operand{vector(f16, 1.75, 2), vector(i32, -24, 15)},
			vector(f16, 0x1p-24, 65504)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			in := instruction(tt.code, lanetest.Type(tt.want[0].Type))
			if len(tt.want) > 1 {
				in.Result = lanetest.Type(tt.want[0].Type, len(tt.want))
			}
			in.Controls.Set(tt.mode, tt.width)
			in.Rounding = in.Controls.Rounding(tt.want[0].Type)
			expect(t, eval(t, in, tt.operands...), func(int) []uint64 { return bitsAt(tt.want, 0) }, tt.operands...)
		})
	}
}

func TestStrict(t *testing.T) {
	const minus = 1 << 31
	x, y := vector(i32, minus, 0, minus), vector(i32, 0, minus, minus)
	for i := range x {
		x[i].Type, y[i].Type = f32, f32
	}
	for code, want := range map[grammar.GLSL][]uint64{
		grammar.GLSLFMin: {minus, minus, minus}, grammar.GLSLNMax: {0, 0, minus},
	} {
		in := instruction(code, lanetest.Type(f32, len(x)))
		in.Strict = true
		expect(t, eval(t, in, x, y), func(int) []uint64 { return want }, x, y)
	}
	in := instruction(grammar.GLSLFSign, lanetest.Type(f32))
	in.Strict = true
	expect(t, eval(t, in, vector(f32, math.NaN())), func(int) []uint64 { return []uint64{0} })
}
