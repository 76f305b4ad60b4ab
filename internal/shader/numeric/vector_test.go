package numeric_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

type values = []float64

var nan, inf, minusZero = math.NaN(), math.Inf(1), math.Copysign(0, -1)

func TestFormulasInEveryWidth(t *testing.T) {
	tests := []struct {
		code     fmt.Stringer
		sizes    []int // of the result
		operands []values
		want     values
	}{
		{grammar.OpFRem, []int{4}, []values{{5.5, -5.5, 5.5, 6}, {2, 2, -2, 3}}, values{1.5, -1.5, 1.5, 0}},
		{grammar.OpFMod, []int{4}, []values{{5.5, -5.5, 5.5, 6}, {2, 2, -2, 3}}, values{1.5, 0.5, -0.5, 0}},
		{grammar.OpDot, nil, []values{{1, 2, 3}, {4, -5, 6}}, values{12}},
		{grammar.OpVectorTimesScalar, []int{2}, []values{{1, 2}, {3}}, values{3, 6}},
		{grammar.OpMatrixTimesScalar, []int{2, 2}, []values{{1, 2, 3, 4}, {2}}, values{2, 4, 6, 8}},
		{grammar.OpMatrixTimesVector, []int{2}, []values{{1, 2, 3, 4, 5, 6}, {1, 10, 100}}, values{531, 642}},
		{grammar.OpVectorTimesMatrix, []int{3}, []values{{1, 10}, {1, 2, 3, 4, 5, 6}}, values{21, 43, 65}},
		{grammar.OpMatrixTimesMatrix, []int{2, 2}, []values{{1, 2, 3, 4, 5, 6}, {1, 10, 100, 0, 1, 2}},
			values{531, 642, 13, 16}},
		{grammar.OpOuterProduct, []int{2, 3}, []values{{1, 2}, {1, 10, 100}}, values{1, 2, 10, 20, 100, 200}},
		{grammar.OpTranspose, []int{3, 2}, []values{{1, 2, 3, 4, 5, 6}}, values{1, 3, 5, 2, 4, 6}},
		{grammar.GLSLDeterminant, nil, []values{{1, 2, 3, 4}}, values{-2}},
		{grammar.GLSLDeterminant, nil, []values{{6, 1, 1, 4, -2, 5, 2, 8, 7}}, values{-306}},
		{grammar.GLSLDeterminant, nil, []values{{1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0}}, values{30}},
		{grammar.GLSLMatrixInverse, []int{2, 2}, []values{{1, 2, 3, 4}}, values{-2, 1, 1.5, -0.5}},
		{grammar.GLSLMatrixInverse, []int{3, 3}, []values{{1, 2, 3, 0, 1, 4, 5, 6, 0}},
			values{-24, 18, 5, 20, -15, -4, -5, 4, 1}},
		{grammar.GLSLMatrixInverse, []int{4, 4}, []values{{0, 2, 0, 0, 4, 0, 0, 0, 0, 0, 1, 0, 4, 6, 5, 1}},
			values{0, 0.25, 0, 0, 0.5, 0, 0, 0, 0, 0, 1, 0, -3, -1, -5, 1}},
		{grammar.GLSLLength, nil, []values{{2, -3, 6}}, values{7}},
		{grammar.GLSLLength, nil, []values{{-60000}}, values{60000}},
		{grammar.GLSLDistance, nil, []values{{1, 1}, {4, 5}}, values{5}},
		{grammar.GLSLNormalize, []int{2}, []values{{3, -4}}, values{0.6, -0.8}},
		{grammar.GLSLNormalize, nil, []values{{-3}}, values{-1}},
		{grammar.GLSLCross, []int{3}, []values{{1, 2, 3}, {4, 5, 7}}, values{-1, 5, -3}},
		{grammar.GLSLFaceForward, []int{2}, []values{{1, 2}, {1, 0}, {-1, 0}}, values{1, 2}},
		{grammar.GLSLFaceForward, []int{2}, []values{{1, 2}, {1, 0}, {0, 1}}, values{-1, -2}},
		{grammar.GLSLReflect, []int{2}, []values{{3, -4}, {0, 1}}, values{3, 4}},
		{grammar.GLSLRefract, []int{2}, []values{{0.8, -0.6}, {0, 1}, {0.75}}, values{0.6, -0.8}},
		{grammar.GLSLRefract, []int{2}, []values{{0.8, -0.6}, {0, 1}, {1.5}}, values{0, 0}},
		{grammar.GLSLFMix, []int{3}, []values{{2, 2, 2}, {10, 10, 10}, {0, 0.25, 1}}, values{2, 4, 10}},
		{grammar.GLSLSmoothStep, []int{3}, []values{{1, 1, 1}, {5, 5, 5}, {0, 2, 9}}, values{0, 0.15625, 1}},
		{grammar.GLSLFClamp, []int{4}, []values{{-1, 2, 9, nan}, {1, 1, 1, 1}, {3, 3, 3, 3}}, values{1, 2, 3, 1}},
		{grammar.GLSLNClamp, []int{3}, []values{{nan, 9, 0}, {1, nan, 1}, {3, 3, nan}}, values{1, 3, 1}},
		{grammar.GLSLFma, nil, []values{{3}, {5}, {-7}}, values{8}},
		{grammar.GLSLInverseSqrt, nil, []values{{16}}, values{0.25}},
		{grammar.GLSLRadians, nil, []values{{90}}, values{math.Pi / 2}},
		{grammar.GLSLDegrees, nil, []values{{1}}, values{180 / math.Pi}},
	}
	for _, tt := range tests {
		for _, typ := range oracle.Floats {
			t.Run(fmt.Sprint(tt.code, typ), func(t *testing.T) {
				var operands []operand
				for _, o := range tt.operands {
					operands = append(operands, vector(typ, o...))
				}
				got := eval(t, instruction(tt.code, lanetest.Type(typ, tt.sizes...)), operands...)
				for i, want := range tt.want {
					have := oracle.Decode(typ, got[i].Bits[0])
					if !(math.Abs(have-want) <= 2*oracle.ULP(typ, want)) {
						t.Errorf("component %d of %v is %v, want %v", i, tt.operands, have, want)
					}
				}
			})
		}
	}
}

func TestPackingAndVotes(t *testing.T) {
	const b = numeric.Bool
	tests := []struct {
		code          fmt.Stringer
		operand, want operand
	}{
		{grammar.GLSLPackUnorm4x8, vector(f32, 0.2, -1, 2, nan), vector(i32, 0x00ff0033)},
		{grammar.GLSLPackSnorm4x8, vector(f32, -2, 0.25, 1, nan), vector(i32, 0x007f2081)},
		{grammar.GLSLPackUnorm2x16, vector(f32, 0.2, 1), vector(i32, 0xffff3333)},
		{grammar.GLSLPackSnorm2x16, vector(f32, -0.25, 9), vector(i32, 0x7fffe000)},
		{grammar.GLSLPackHalf2x16, vector(f32, 1, -1e9), vector(i32, 0xfc003c00)},
		{grammar.GLSLPackDouble2x32, vector(i32, 0, 0x40080000), vector(f64, 3)},
		{grammar.GLSLUnpackUnorm4x8, vector(i32, 0x01ff0033), vector(f32, 0.2, 0, 1, 1.0/255)},
		{grammar.GLSLUnpackSnorm4x8, vector(i32, 0xff7f8081), vector(f32, -1, -1, 1, -1.0/127)},
		{grammar.GLSLUnpackUnorm2x16, vector(i32, 0xffff3333), vector(f32, 0.2, 1)},
		{grammar.GLSLUnpackSnorm2x16, vector(i32, 0x00018000), vector(f32, -1, 1.0/32767)},
		{grammar.GLSLUnpackHalf2x16, vector(i32, 0x0001c000), vector(f32, -2, 0x1p-24)},
		{grammar.GLSLUnpackDouble2x32, vector(f64, 1+0x1p-52), vector(i32, 1, 0x3ff00000)},
		{grammar.OpQuantizeToF16, vector(f32, 1+0x1p-12, -0x1p-15, 1e5, nan), vector(f32, 1, minusZero, inf, nan)},
		{grammar.OpAny, vector(b, 0, 0, 1), vector(b, 1)},
		{grammar.OpAny, vector(b, 0, 0), vector(b, 0)},
		{grammar.OpAll, vector(b, 1, 0, 1), vector(b, 0)},
		{grammar.OpAll, vector(b, 1, 1), vector(b, 1)},
	}
	for _, tt := range tests {
		t.Run(tt.code.String(), func(t *testing.T) {
			got := eval(t, instruction(tt.code, lanetest.Type(tt.want[0].Type, len(tt.want))), tt.operand)
			expect(t, got, func(int) []uint64 { return bitsAt(tt.want, 0) }, tt.operand)
		})
	}
}

func TestDomains(t *testing.T) {
	tests := []struct {
		code            fmt.Stringer
		operand, result numeric.Type
		inside, outside values // a scalar for each operand
	}{
		{grammar.OpUDiv, i64, i64, values{0, 1 << 32}, values{1, 0}},
		{grammar.OpUMod, i8, i8, values{0, 1}, values{1, 0}},
		{grammar.OpSDiv, i16, i16, values{-32767, -1}, values{-32768, -1}},
		{grammar.OpSRem, i32, i32, values{1, -1}, values{1, 0}},
		{grammar.OpSMod, i32, i32, values{1, -1}, values{1, 0}},
		{grammar.OpFMod, f32, f32, values{0, 1}, values{1, minusZero}},
		{grammar.OpFRem, f16, f16, values{0, 1}, values{1, 0}},
		{grammar.OpShiftLeftLogical, i8, i8, values{1, 7}, values{1, 8}},
		{grammar.OpShiftRightLogical, i64, i64, values{1, 63}, values{1, 1 << 32}},
		{grammar.OpShiftRightArithmetic, i32, i32, values{1, 31}, values{1, -1}},
		{grammar.OpBitFieldInsert, i32, i32, values{0, 0, 32, 0}, values{0, 0, 30, 3}},
		{grammar.OpBitFieldUExtract, i32, i32, values{0, 0, 32}, values{0, -1, 2}},
		{grammar.OpBitFieldSExtract, i16, i16, values{0, 8, 8}, values{0, 8, 9}},
		{grammar.OpConvertFToU, f32, i32, values{-0.5}, values{-1}},
		{grammar.OpConvertFToU, f16, i32, values{65504}, values{inf}},
		{grammar.OpConvertFToS, f64, i8, values{-128.9}, values{128}},
		{grammar.OpConvertFToS, f32, i64, values{-0x1p63}, values{nan}},
		{grammar.GLSLSqrt, f64, f64, values{minusZero}, values{-1e-300}},
		{grammar.GLSLInverseSqrt, f32, f32, values{1e-40}, values{0}},
		{grammar.GLSLLog, f32, f32, values{nan}, values{0}},
		{grammar.GLSLLog2, f16, f16, values{1}, values{-1}},
		{grammar.GLSLPow, f32, f32, values{0, 1}, values{0, 0}},
		{grammar.GLSLPow, f32, f32, values{2, -2}, values{-2, 2}},
		{grammar.GLSLAsin, f32, f32, values{-1}, values{-1.001}},
		{grammar.GLSLAcos, f32, f32, values{1}, values{1.001}},
		{grammar.GLSLAcosh, f32, f32, values{1}, values{0.999}},
		{grammar.GLSLAtanh, f32, f32, values{0.999}, values{-1}},
		{grammar.GLSLAtan2, f32, f32, values{0, 1}, values{0, 0}},
		{grammar.GLSLNormalize, f16, f16, values{1e-7}, values{0}},
		{grammar.GLSLFClamp, f32, f32, values{0, 1, 1}, values{0, 2, 1}},
		{grammar.GLSLNClamp, f32, f32, values{0, 1, 1}, values{0, 2, 1}},
		{grammar.GLSLSClamp, i32, i32, values{0, -1, 1}, values{0, 1, -1}},
		{grammar.GLSLUClamp, i32, i32, values{0, 1, -1}, values{0, -1, 1}},
		{grammar.GLSLSmoothStep, f32, f32, values{0, 1, 5}, values{1, 1, 5}},
		{grammar.GLSLFrexp, f32, f32, values{0}, values{inf}},
	}
	for _, tt := range tests {
		for want, scalars := range []values{tt.inside, tt.outside} {
			var operands []operand
			for _, x := range scalars {
				operands = append(operands, vector(tt.operand, x))
			}
			got := undefined(t, instruction(tt.code, lanetest.Type(tt.result)), operands...)
			if got != (want == 1) {
				t.Errorf("%v of %v: undefined is %v", tt.code, scalars, got)
			}
		}
	}
	inverse, ldexp := instruction(grammar.GLSLMatrixInverse, lanetest.Type(f32, 2, 2)),
		instruction(grammar.GLSLLdexp, lanetest.Type(f32))
	if undefined(t, inverse, vector(f32, 1, 2, 3, 4)) || !undefined(t, inverse, vector(f32, 1, 2, 2, 4)) {
		t.Error("a singular matrix is not told from a regular one")
	}
	if undefined(t, ldexp, vector(f32, 0.5), vector(i32, 128)) ||
		!undefined(t, ldexp, vector(f32, 0.5), vector(i32, 129)) {
		t.Error("the largest exponent of ldexp is not 128")
	}
}

func undefined(t *testing.T, in numeric.Instruction, operands ...operand) bool {
	t.Helper()
	return evalThen(t, in, operands, func(in *numeric.Instruction, _ []numeric.Scalar) []numeric.Scalar {
		where, why := in.Undefined()
		if why == "" {
			t.Fatalf("%v %v has no domain", in.Op, in.GLSL)
		}
		return []numeric.Scalar{numeric.OfBool(where)}
	})[0].Bits[0] == 1
}

func TestMismatchNamesTheTypes(t *testing.T) {
	b := ir.NewBuilder()
	x, in := numeric.OfFloat(b.Float(1)), instruction(grammar.OpFAdd, lanetest.Type(f32, 2))
	in.Operands = [][]numeric.Scalar{{x, x}, {numeric.OfInt(b.Int(1))}}
	const want = "OpFAdd cannot give vec2<f32> from (2 × float32, int32)"
	if _, err := in.Eval(nil); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

// Operands come from files, so any mix of types must give a result of the declared type or an error.
func TestArbitraryOperandsNeverPanic(t *testing.T) {
	r := seeded()
	var all []numeric.Instruction
	for code := range 1 << 13 {
		for _, in := range []numeric.Instruction{{Op: grammar.Op(code)},
			{Op: grammar.OpExtInst, GLSL: grammar.GLSL(code)}} {
			if numeric.Arity(in.Op, in.GLSL) > 0 {
				all = append(all, in)
			}
		}
	}
	for _, in := range all {
		b := ir.NewBuilder()
		for range lanes() / 4 {
			usual, n := numeric.Type(1+r.IntN(8)), 1+r.IntN(4)
			shape := func() (numeric.Type, int) {
				return []numeric.Type{usual, usual, numeric.Type(1 + r.IntN(8))}[r.IntN(3)],
					[]int{n, n, 1, n * n, r.IntN(17)}[r.IntN(5)]
			}
			typ, size := shape()
			plain := lanetest.Type(typ, size)
			in.Result = []*spirv.Type{plain, plain, lanetest.Type(typ, n+1, 2), pair(plain, plain),
				{Kind: spirv.Void}}[r.IntN(5)]
			in.Operands = make([][]numeric.Scalar, numeric.Arity(in.Op, in.GLSL))
			for k := range in.Operands {
				for typ, size = shape(); size > 0; size-- {
					in.Operands[k] = append(in.Operands[k], numeric.FromBits(typ, b.LaneIndex(), b.LaneIndex()))
				}
			}
			if _, err := in.Eval(nil); err == nil {
				in.Undefined()
			} else if !strings.Contains(err.Error(), "cannot give") {
				t.Fatalf("unexpected error: %v", err)
			}
		}
	}
}
