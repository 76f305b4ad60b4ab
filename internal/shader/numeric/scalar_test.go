package numeric_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
)

func TestExactOperations(t *testing.T) {
	r := seeded()
	for _, o := range oracle.Operations() {
		t.Run(o.String(), func(t *testing.T) {
			var operands []operand
			for _, typ := range o.Operands {
				operands = append(operands, random(r, typ, 1))
			}
			got := eval(t, numeric.Instruction{Op: o.Op, GLSL: o.GLSL, Result: lanetest.Type(o.Result)}, operands...)
			all := slices.Concat(operands...)
			expect(t, got, func(lane int) []uint64 { return []uint64{o.Eval(bitsAt(all, lane)...)} }, all)
		})
	}
}

func bigOf(t numeric.Type, bits uint64, signed bool) *big.Int {
	if signed {
		return big.NewInt(oracle.Signed(t, bits))
	}
	return new(big.Int).SetUint64(bits)
}

func lowBits(x *big.Int) uint64 {
	return new(big.Int).And(x, bigOf(i64, math.MaxUint64, false)).Uint64()
}

func TestExtendedArithmetic(t *testing.T) {
	r := seeded()
	for op, exact := range map[grammar.Op]func(z, x, y *big.Int) *big.Int{
		grammar.OpIAddCarry: (*big.Int).Add, grammar.OpISubBorrow: (*big.Int).Sub,
		grammar.OpUMulExtended: (*big.Int).Mul, grammar.OpSMulExtended: (*big.Int).Mul,
	} {
		for _, typ := range oracle.Ints {
			t.Run(fmt.Sprint(op, typ), func(t *testing.T) {
				x, y, signed := random(r, typ, 1), random(r, typ, 1), op == grammar.OpSMulExtended
				got := eval(t, instruction(op, pair(lanetest.Type(typ), lanetest.Type(typ))), x, y)
				expect(t, got, func(lane int) []uint64 {
					z := exact(new(big.Int), bigOf(typ, x[0].Bits[lane], signed), bigOf(typ, y[0].Bits[lane], signed))
					high := new(big.Int).Rsh(z, uint(typ.Width()))
					if op == grammar.OpISubBorrow {
						high.Neg(high)
					}
					return []uint64{lowBits(z), lowBits(high)}
				}, x, y)
			})
		}
	}
}

func TestBitFields(t *testing.T) {
	r := seeded()
	for _, typ := range oracle.Ints {
		width := uint64(typ.Width())
		base, insert := random(r, typ, 1), random(r, typ, 1)
		offset, count := generate(i32, 1, func() uint64 { return r.Uint64N(width+1) * r.Uint64N(2) }), random(r, i8, 1)
		for lane, at := range offset[0].Bits {
			count[0].Bits[lane] = r.Uint64N(width - at + 1)
		}
		for op, want := range map[grammar.Op]func(base, insert, at, n uint64) uint64{
			grammar.OpBitFieldInsert: func(base, insert, at, n uint64) uint64 {
				return base&^((1<<n-1)<<at) | insert&(1<<n-1)<<at
			},
			grammar.OpBitFieldUExtract: func(base, _, at, n uint64) uint64 { return base >> at & (1<<n - 1) },
			grammar.OpBitFieldSExtract: func(base, _, at, n uint64) uint64 {
				return uint64(int64(base>>at) << (64 - n) >> (64 - n))
			},
		} {
			t.Run(fmt.Sprint(op, typ), func(t *testing.T) {
				operands := []operand{base, offset, count}
				if op == grammar.OpBitFieldInsert {
					operands = slices.Insert(operands, 1, insert)
				}
				expect(t, eval(t, instruction(op, lanetest.Type(typ)), operands...), func(i int) []uint64 {
					return []uint64{want(base[0].Bits[i], insert[0].Bits[i], offset[0].Bits[i], count[0].Bits[i])}
				}, operands...)
			})
		}
	}
}

func TestFrexpAndModf(t *testing.T) {
	r := seeded()
	for _, typ := range oracle.Floats {
		x, scalar := random(r, typ, 1), lanetest.Type(typ)
		frexp := func(lane int) []uint64 {
			fraction, exponent := math.Frexp(oracle.Decode(typ, x[0].Bits[lane]))
			return []uint64{oracle.Encode(typ, fraction), uint64(exponent)}
		}
		modf := func(lane int) []uint64 {
			whole, fraction := math.Modf(oracle.Decode(typ, x[0].Bits[lane]))
			if math.IsInf(whole, 0) {
				fraction = math.Copysign(0, whole)
			}
			return []uint64{oracle.Encode(typ, fraction), oracle.Encode(typ, whole)}
		}
		expect(t, eval(t, instruction(grammar.GLSLFrexp, scalar), x), frexp, x)
		expect(t, eval(t, instruction(grammar.GLSLFrexpStruct, pair(scalar, lanetest.Type(i16))), x), frexp, x)
		expect(t, eval(t, instruction(grammar.GLSLModf, scalar), x), modf, x)
		expect(t, eval(t, instruction(grammar.GLSLModfStruct, pair(scalar, scalar)), x), modf, x)
	}
}

func TestRoundingModes(t *testing.T) {
	r := seeded()
	for mode, round := range map[grammar.FPRoundingMode]func(float64) float64{
		grammar.FPRoundingModeRTE: math.RoundToEven, grammar.FPRoundingModeRTZ: math.Trunc,
		grammar.FPRoundingModeRTP: math.Ceil, grammar.FPRoundingModeRTN: math.Floor,
	} {
		for _, types := range [][2]numeric.Type{{f32, f16}, {f64, f16}, {f64, f32}} {
			from, to := types[0], types[1]
			t.Run(fmt.Sprint(mode, types), func(t *testing.T) {
				in, x := instruction(grammar.OpFConvert, lanetest.Type(to)), random(r, from, 1)
				in.Rounding = mode
				largest := oracle.Decode(to, oracle.Encode(to, math.Inf(1))-1)
				expect(t, eval(t, in, x), func(lane int) []uint64 {
					exact := oracle.Decode(from, x[0].Bits[lane])
					ulp := oracle.ULP(to, exact)
					rounded := round(exact/ulp) * ulp
					towardsZero := round(math.Copysign(0.75, exact)) == 0
					if towardsZero && !math.IsInf(exact, 0) {
						rounded = math.Copysign(min(math.Abs(rounded), largest), exact)
					}
					return []uint64{oracle.Encode(to, rounded)}
				}, x)
			})
		}
	}
}

func TestBitcast(t *testing.T) {
	r, types := seeded(), slices.Concat(oracle.Ints, oracle.Floats)
	for _, from := range types {
		for _, to := range types {
			total := max(from.Width(), to.Width()) * 2
			x := random(r, from, total/from.Width())
			got := eval(t, instruction(grammar.OpBitcast, lanetest.Type(to, total/to.Width())), x)
			for lane := range lanes() {
				have, want := concatenated(got, lane), concatenated(x, lane)
				if have.Cmp(want) != 0 {
					t.Fatalf("%v to %v: %#x became %#x", from, to, want, have)
				}
			}
		}
	}
}

func concatenated(o operand, lane int) *big.Int {
	all := new(big.Int)
	for _, column := range slices.Backward(o) {
		all.Lsh(all, uint(column.Type.Width())).Or(all, bigOf(column.Type, column.Bits[lane], false))
	}
	return all
}

func TestIntegerDots(t *testing.T) {
	r := seeded()
	for _, tt := range []struct {
		plain, saturating grammar.Op
		left, right       bool // whether signed
	}{{grammar.OpSDot, grammar.OpSDotAccSat, true, true}, {grammar.OpUDot, grammar.OpUDotAccSat, false, false},
		{grammar.OpSUDot, grammar.OpSUDotAccSat, true, false}} {
		for _, shape := range []struct {
			part, result numeric.Type
			packed       bool
		}{{i8, i32, true}, {i8, i32, false}, {i8, i64, true}, {i16, i64, false}} {
			t.Run(fmt.Sprint(tt.plain, shape), func(t *testing.T) {
				x, y, sum := random(r, shape.part, 4), random(r, shape.part, 4), random(r, shape.result, 1)
				dot := func(lane int) *big.Int {
					total := new(big.Int)
					for i := range x {
						total.Add(total, new(big.Int).Mul(bigOf(shape.part, x[i].Bits[lane], tt.left),
							bigOf(shape.part, y[i].Bits[lane], tt.right)))
					}
					return total
				}
				a, b, result := x, y, lanetest.Type(shape.result)
				word := instruction(grammar.OpBitcast, lanetest.Type(i32))
				if shape.packed {
					a, b = eval(t, word, x), eval(t, word, y)
				}
				expect(t, eval(t, instruction(tt.plain, result), a, b), func(lane int) []uint64 {
					return []uint64{lowBits(dot(lane))}
				}, x, y)
				expect(t, eval(t, instruction(tt.saturating, result), a, b, sum), func(lane int) []uint64 {
					total := dot(lane)
					return []uint64{saturate(shape.result,
						total.Add(total, bigOf(shape.result, sum[0].Bits[lane], tt.left)), tt.left)}
				}, x, y, sum)
			})
		}
	}
}

func saturate(t numeric.Type, x *big.Int, signed bool) uint64 {
	top := uint64(1) << (t.Width() - 1)
	switch {
	case bigOf(t, oracle.Cut(t, lowBits(x)), signed).Cmp(x) == 0:
		return lowBits(x)
	case !signed:
		return math.MaxUint64
	case x.Sign() < 0:
		return top
	default:
		return top - 1
	}
}
