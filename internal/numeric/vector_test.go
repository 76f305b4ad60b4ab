package numeric_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/lanetest"
	"github.com/spvrun/spvrun/internal/numeric"
	"github.com/spvrun/spvrun/internal/oracle"
	"github.com/spvrun/spvrun/internal/spv"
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
		{spv.OpFRem, []int{4}, []values{{5.5, -5.5, 5.5, 6}, {2, 2, -2, 3}}, values{1.5, -1.5, 1.5, 0}},
		{spv.OpFMod, []int{4}, []values{{5.5, -5.5, 5.5, 6}, {2, 2, -2, 3}}, values{1.5, 0.5, -0.5, 0}},
		{spv.OpDot, nil, []values{{1, 2, 3}, {4, -5, 6}}, values{12}},
		{spv.OpVectorTimesScalar, []int{2}, []values{{1, 2}, {3}}, values{3, 6}},
		{spv.OpMatrixTimesScalar, []int{2, 2}, []values{{1, 2, 3, 4}, {2}}, values{2, 4, 6, 8}},
		{spv.OpMatrixTimesVector, []int{2}, []values{{1, 2, 3, 4, 5, 6}, {1, 10, 100}}, values{531, 642}},
		{spv.OpVectorTimesMatrix, []int{3}, []values{{1, 10}, {1, 2, 3, 4, 5, 6}}, values{21, 43, 65}},
		{spv.OpMatrixTimesMatrix, []int{2, 2}, []values{{1, 2, 3, 4, 5, 6}, {1, 10, 100, 0, 1, 2}}, values{531, 642, 13, 16}},
		{spv.OpOuterProduct, []int{2, 3}, []values{{1, 2}, {1, 10, 100}}, values{1, 2, 10, 20, 100, 200}},
		{spv.OpTranspose, []int{3, 2}, []values{{1, 2, 3, 4, 5, 6}}, values{1, 3, 5, 2, 4, 6}},
		{spv.GLSLDeterminant, nil, []values{{1, 2, 3, 4}}, values{-2}},
		{spv.GLSLDeterminant, nil, []values{{6, 1, 1, 4, -2, 5, 2, 8, 7}}, values{-306}},
		{spv.GLSLDeterminant, nil, []values{{1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0}}, values{30}},
		{spv.GLSLMatrixInverse, []int{2, 2}, []values{{1, 2, 3, 4}}, values{-2, 1, 1.5, -0.5}},
		{spv.GLSLMatrixInverse, []int{3, 3}, []values{{1, 2, 3, 0, 1, 4, 5, 6, 0}}, values{-24, 18, 5, 20, -15, -4, -5, 4, 1}},
		{spv.GLSLMatrixInverse, []int{4, 4}, []values{{0, 2, 0, 0, 4, 0, 0, 0, 0, 0, 1, 0, 4, 6, 5, 1}},
			values{0, 0.25, 0, 0, 0.5, 0, 0, 0, 0, 0, 1, 0, -3, -1, -5, 1}},
		{spv.GLSLLength, nil, []values{{2, -3, 6}}, values{7}},
		{spv.GLSLLength, nil, []values{{-60000}}, values{60000}},
		{spv.GLSLDistance, nil, []values{{1, 1}, {4, 5}}, values{5}},
		{spv.GLSLNormalize, []int{2}, []values{{3, -4}}, values{0.6, -0.8}},
		{spv.GLSLNormalize, nil, []values{{-3}}, values{-1}},
		{spv.GLSLCross, []int{3}, []values{{1, 2, 3}, {4, 5, 7}}, values{-1, 5, -3}},
		{spv.GLSLFaceForward, []int{2}, []values{{1, 2}, {1, 0}, {-1, 0}}, values{1, 2}},
		{spv.GLSLFaceForward, []int{2}, []values{{1, 2}, {1, 0}, {0, 1}}, values{-1, -2}},
		{spv.GLSLReflect, []int{2}, []values{{3, -4}, {0, 1}}, values{3, 4}},
		{spv.GLSLRefract, []int{2}, []values{{0.8, -0.6}, {0, 1}, {0.75}}, values{0.6, -0.8}},
		{spv.GLSLRefract, []int{2}, []values{{0.8, -0.6}, {0, 1}, {1.5}}, values{0, 0}},
		{spv.GLSLFMix, []int{3}, []values{{2, 2, 2}, {10, 10, 10}, {0, 0.25, 1}}, values{2, 4, 10}},
		{spv.GLSLSmoothStep, []int{3}, []values{{1, 1, 1}, {5, 5, 5}, {0, 2, 9}}, values{0, 0.15625, 1}},
		{spv.GLSLFClamp, []int{4}, []values{{-1, 2, 9, nan}, {1, 1, 1, 1}, {3, 3, 3, 3}}, values{1, 2, 3, 1}},
		{spv.GLSLNClamp, []int{3}, []values{{nan, 9, 0}, {1, nan, 1}, {3, 3, nan}}, values{1, 3, 1}},
		{spv.GLSLFma, nil, []values{{3}, {5}, {-7}}, values{8}},
		{spv.GLSLInverseSqrt, nil, []values{{16}}, values{0.25}},
		{spv.GLSLRadians, nil, []values{{90}}, values{math.Pi / 2}},
		{spv.GLSLDegrees, nil, []values{{1}}, values{180 / math.Pi}},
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
					if have := oracle.Decode(typ, got[i].Bits[0]); !(math.Abs(have-want) <= 2*oracle.ULP(typ, want)) {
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
		{spv.GLSLPackUnorm4x8, vector(f32, 0.2, -1, 2, nan), vector(i32, 0x00ff0033)},
		{spv.GLSLPackSnorm4x8, vector(f32, -2, 0.25, 1, nan), vector(i32, 0x007f2081)},
		{spv.GLSLPackUnorm2x16, vector(f32, 0.2, 1), vector(i32, 0xffff3333)},
		{spv.GLSLPackSnorm2x16, vector(f32, -0.25, 9), vector(i32, 0x7fffe000)},
		{spv.GLSLPackHalf2x16, vector(f32, 1, -1e9), vector(i32, 0xfc003c00)},
		{spv.GLSLPackDouble2x32, vector(i32, 0, 0x40080000), vector(f64, 3)},
		{spv.GLSLUnpackUnorm4x8, vector(i32, 0x01ff0033), vector(f32, 0.2, 0, 1, 1.0/255)},
		{spv.GLSLUnpackSnorm4x8, vector(i32, 0xff7f8081), vector(f32, -1, -1, 1, -1.0/127)},
		{spv.GLSLUnpackUnorm2x16, vector(i32, 0xffff3333), vector(f32, 0.2, 1)},
		{spv.GLSLUnpackSnorm2x16, vector(i32, 0x00018000), vector(f32, -1, 1.0/32767)},
		{spv.GLSLUnpackHalf2x16, vector(i32, 0x0001c000), vector(f32, -2, 0x1p-24)},
		{spv.GLSLUnpackDouble2x32, vector(f64, 1+0x1p-52), vector(i32, 1, 0x3ff00000)},
		{spv.OpQuantizeToF16, vector(f32, 1+0x1p-12, -0x1p-15, 1e5, nan), vector(f32, 1, minusZero, inf, nan)},
		{spv.OpAny, vector(b, 0, 0, 1), vector(b, 1)},
		{spv.OpAny, vector(b, 0, 0), vector(b, 0)},
		{spv.OpAll, vector(b, 1, 0, 1), vector(b, 0)},
		{spv.OpAll, vector(b, 1, 1), vector(b, 1)},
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
		{spv.OpUDiv, i64, i64, values{0, 1 << 32}, values{1, 0}},
		{spv.OpUMod, i8, i8, values{0, 1}, values{1, 0}},
		{spv.OpSDiv, i16, i16, values{-32767, -1}, values{-32768, -1}},
		{spv.OpSRem, i32, i32, values{1, -1}, values{1, 0}},
		{spv.OpSMod, i32, i32, values{1, -1}, values{1, 0}},
		{spv.OpFMod, f32, f32, values{0, 1}, values{1, minusZero}},
		{spv.OpFRem, f16, f16, values{0, 1}, values{1, 0}},
		{spv.OpShiftLeftLogical, i8, i8, values{1, 7}, values{1, 8}},
		{spv.OpShiftRightLogical, i64, i64, values{1, 63}, values{1, 1 << 32}},
		{spv.OpShiftRightArithmetic, i32, i32, values{1, 31}, values{1, -1}},
		{spv.OpBitFieldInsert, i32, i32, values{0, 0, 32, 0}, values{0, 0, 30, 3}},
		{spv.OpBitFieldUExtract, i32, i32, values{0, 0, 32}, values{0, -1, 2}},
		{spv.OpBitFieldSExtract, i16, i16, values{0, 8, 8}, values{0, 8, 9}},
		{spv.OpConvertFToU, f32, i32, values{-0.5}, values{-1}},
		{spv.OpConvertFToU, f16, i32, values{65504}, values{inf}},
		{spv.OpConvertFToS, f64, i8, values{-128.9}, values{128}},
		{spv.OpConvertFToS, f32, i64, values{-0x1p63}, values{nan}},
		{spv.GLSLSqrt, f64, f64, values{minusZero}, values{-1e-300}},
		{spv.GLSLInverseSqrt, f32, f32, values{1e-40}, values{0}},
		{spv.GLSLLog, f32, f32, values{nan}, values{0}},
		{spv.GLSLLog2, f16, f16, values{1}, values{-1}},
		{spv.GLSLPow, f32, f32, values{0, 1}, values{0, 0}},
		{spv.GLSLPow, f32, f32, values{2, -2}, values{-2, 2}},
		{spv.GLSLAsin, f32, f32, values{-1}, values{-1.001}},
		{spv.GLSLAcos, f32, f32, values{1}, values{1.001}},
		{spv.GLSLAcosh, f32, f32, values{1}, values{0.999}},
		{spv.GLSLAtanh, f32, f32, values{0.999}, values{-1}},
		{spv.GLSLAtan2, f32, f32, values{0, 1}, values{0, 0}},
		{spv.GLSLNormalize, f16, f16, values{1e-7}, values{0}},
		{spv.GLSLFClamp, f32, f32, values{0, 1, 1}, values{0, 2, 1}},
		{spv.GLSLNClamp, f32, f32, values{0, 1, 1}, values{0, 2, 1}},
		{spv.GLSLSClamp, i32, i32, values{0, -1, 1}, values{0, 1, -1}},
		{spv.GLSLUClamp, i32, i32, values{0, 1, -1}, values{0, -1, 1}},
		{spv.GLSLSmoothStep, f32, f32, values{0, 1, 5}, values{1, 1, 5}},
		{spv.GLSLFrexp, f32, f32, values{0}, values{inf}},
	}
	for _, tt := range tests {
		for want, scalars := range []values{tt.inside, tt.outside} {
			var operands []operand
			for _, x := range scalars {
				operands = append(operands, vector(tt.operand, x))
			}
			if got := undefined(t, instruction(tt.code, lanetest.Type(tt.result)), operands...); got != (want == 1) {
				t.Errorf("%v of %v: undefined is %v", tt.code, scalars, got)
			}
		}
	}
	inverse, ldexp := instruction(spv.GLSLMatrixInverse, lanetest.Type(f32, 2, 2)), instruction(spv.GLSLLdexp, lanetest.Type(f32))
	if undefined(t, inverse, vector(f32, 1, 2, 3, 4)) || !undefined(t, inverse, vector(f32, 1, 2, 2, 4)) {
		t.Error("a singular matrix is not told from a regular one")
	}
	if undefined(t, ldexp, vector(f32, 0.5), vector(i32, 128)) || !undefined(t, ldexp, vector(f32, 0.5), vector(i32, 129)) {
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
	x, in := numeric.OfFloat(b.Float(1)), instruction(spv.OpFAdd, lanetest.Type(f32, 2))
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
		for _, in := range []numeric.Instruction{{Op: spv.Op(code)}, {Op: spv.OpExtInst, GLSL: spv.GLSL(code)}} {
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
				return []numeric.Type{usual, usual, numeric.Type(1 + r.IntN(8))}[r.IntN(3)], []int{n, n, 1, n * n, r.IntN(17)}[r.IntN(5)]
			}
			typ, size := shape()
			plain := lanetest.Type(typ, size)
			in.Result = []*spirv.Type{plain, plain, lanetest.Type(typ, n+1, 2), pair(plain, plain), {Kind: spirv.Void}}[r.IntN(5)]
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
