package interp

import (
	"math"
	"math/big"

	"github.com/x448/float16"

	"github.com/spvrun/spvrun/interp/ir"
)

// An operation is a builder call beside what its documentation says that it computes.
type operation struct {
	name string
	emit func(x, y, z ir.Int) ir.Int
	eval func(x, y, z uint32) uint32
}

func integer(name string, emit func(x, y ir.Int) ir.Int, eval func(x, y uint32) uint32) operation {
	return operation{
		name,
		func(x, y, _ ir.Int) ir.Int { return emit(x, y) },
		func(x, y, _ uint32) uint32 { return eval(x, y) },
	}
}

func signed(name string, emit func(x, y ir.Int) ir.Int, eval func(x, y int32) int32) operation {
	return integer(name, emit, func(x, y uint32) uint32 { return uint32(eval(int32(x), int32(y))) })
}

func pick[T any](c bool, yes, no T) T {
	if c {
		return yes
	}
	return no
}

func comparison(name string, emit func(x, y ir.Int) ir.Bool, eval func(x, y uint32) bool) operation {
	return operation{name,
		func(x, y, z ir.Int) ir.Int { return ir.Select(emit(x, y), z, x) },
		func(x, y, z uint32) uint32 { return pick(eval(x, y), z, x) }}
}

var asFloat = math.Float32frombits

func canonical(x float32) uint32 { return pick(x != x, 0x7fc00000, math.Float32bits(x)) }

func floatComparison(name string, emit func(x, y ir.Float) ir.Bool, eval func(x, y float32) bool) operation {
	return comparison(name,
		func(x, y ir.Int) ir.Bool { return emit(x.AsFloat(), y.AsFloat()) },
		func(x, y uint32) bool { return eval(asFloat(x), asFloat(y)) })
}

// arithmetic is computed in float64, which rounds these operations to float32 correctly.
func arithmetic(name string, emit func(x, y ir.Float) ir.Float, eval func(x, y float64) float64) operation {
	return integer(name,
		func(x, y ir.Int) ir.Int { return emit(x.AsFloat(), y.AsFloat()).MulConst(1).Bits() },
		func(x, y uint32) uint32 { return canonical(float32(eval(float64(asFloat(x)), float64(asFloat(y))))) })
}

func rounding(name string, emit func(ir.Float) ir.Float, eval func(float64) float64) operation {
	return arithmetic(name, func(x, _ ir.Float) ir.Float { return emit(x) }, func(x, _ float64) float64 { return eval(x) })
}

// double makes doubles of floats, and gives back a mix of the result's words.
func double(name string, emit func(x, y, z ir.Double) ir.Double, eval func(x, y, z float64) float64) operation {
	return operation{name,
		func(x, y, z ir.Int) ir.Int {
			d := emit(x.AsFloat().ToDouble(), y.AsFloat().ToDouble(), z.ToDouble())
			return d.Low.Xor(d.High).Add(d.ToFloat().Bits())
		},
		func(x, y, z uint32) uint32 {
			d := eval(float64(asFloat(x)), float64(asFloat(y)), float64(int32(z)))
			bits := pick(math.IsNaN(d), 0x7ff8<<48, math.Float64bits(d))
			return (uint32(bits) ^ uint32(bits>>32)) + canonical(float32(d))
		}}
}

func doubleComparison(name string, emit func(x, y ir.Double) ir.Bool, eval func(x, y float32) bool) operation {
	return floatComparison(name, func(x, y ir.Float) ir.Bool { return emit(x.ToDouble(), y.ToDouble()) }, eval)
}

// exactFMA rounds once, by way of big numbers.
func exactFMA(x, y, z float32) uint32 {
	product := float64(x) * float64(y)
	if sum := product + float64(z); sum == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return canonical(float32(sum))
	}
	result, _ := new(big.Float).SetPrec(1000).Add(big.NewFloat(product), big.NewFloat(float64(z))).Float32()
	return canonical(result)
}

func fused(name string, negateX, negateZ bool) operation {
	return operation{name,
		func(x, y, z ir.Int) ir.Int {
			a, c := x.AsFloat(), z.AsFloat()
			return pick(negateX, a.Neg(), a).MulAdd(y.AsFloat(), pick(negateZ, c.Neg(), c)).Bits()
		},
		func(x, y, z uint32) uint32 {
			return exactFMA(pick(negateX, -asFloat(x), asFloat(x)), asFloat(y), pick(negateZ, -asFloat(z), asFloat(z)))
		}}
}

func toInt(x float64) uint32 {
	if math.Abs(x) < 1<<31 {
		return uint32(int32(x))
	}
	return 1 << 31
}

func divide(x, y int32) int32 {
	if y == 0 {
		return pick[int32](x < 0, 1, -1)
	}
	return x / y
}

// Products just off a tie, which a sum in float64 would round onto it.
var nearTies = [][3]uint32{
	{0x3f800001, 0x337ffffe, 0x3f800001},
	{0x3f800001, 0xb37ffffe, 0x3f800001},
	{0x1a000001, 0x19fffffe, 0x00400001},
}

var operations = []operation{
	integer("add", ir.Int.Add, func(x, y uint32) uint32 { return x + y }),
	integer("sub", ir.Int.Sub, func(x, y uint32) uint32 { return x - y }),
	integer("mul", ir.Int.Mul, func(x, y uint32) uint32 { return x * y }),
	integer("mulhighu", ir.Int.MulHighU, func(x, y uint32) uint32 { return uint32(uint64(x) * uint64(y) >> 32) }),
	signed("mulhigh", ir.Int.MulHigh, func(x, y int32) int32 { return int32(int64(x) * int64(y) >> 32) }),
	integer("divu", ir.Int.DivU, func(x, y uint32) uint32 { return pick(y == 0, math.MaxUint32, x/max(y, 1)) }),
	signed("div", ir.Int.Div, divide),
	signed("mod", ir.Int.Mod, func(x, y int32) int32 {
		r := x - divide(x, y)*y
		return pick(r != 0 && r^y < 0, r+y, r)
	}),
	integer("and", ir.Int.And, func(x, y uint32) uint32 { return x & y }),
	integer("andnot", ir.Int.AndNot, func(x, y uint32) uint32 { return x &^ y }),
	integer("or", ir.Int.Or, func(x, y uint32) uint32 { return x | y }),
	integer("xor", ir.Int.Xor, func(x, y uint32) uint32 { return x ^ y }),
	integer("shl", ir.Int.Shl, func(x, y uint32) uint32 { return x << (y % 32) }),
	integer("shr", ir.Int.Shr, func(x, y uint32) uint32 { return x >> (y % 32) }),
	signed("sar", ir.Int.Sar, func(x, y int32) int32 { return x >> (y & 31) }),
	integer("bytes", func(x, y ir.Int) ir.Int {
		return x.Field(8, 8).Mul(y.Field(16, 8))
	}, func(x, y uint32) uint32 { return (x >> 8 & 255) * (y >> 16 & 255) }),
	signed("min", ir.Int.Min, func(x, y int32) int32 { return min(x, y) }),
	signed("max", ir.Int.Max, func(x, y int32) int32 { return max(x, y) }),
	integer("minu", ir.Int.MinU, func(x, y uint32) uint32 { return min(x, y) }),
	integer("maxu", ir.Int.MaxU, func(x, y uint32) uint32 { return max(x, y) }),
	comparison("eq", ir.Int.Eq, func(x, y uint32) bool { return x == y }),
	comparison("ne", ir.Int.NotEq, func(x, y uint32) bool { return x != y }),
	comparison("lt", ir.Int.Less, func(x, y uint32) bool { return int32(x) < int32(y) }),
	comparison("le", ir.Int.LessEq, func(x, y uint32) bool { return int32(x) <= int32(y) }),
	comparison("ltu", ir.Int.LessU, func(x, y uint32) bool { return x < y }),
	comparison("leu", ir.Int.LessEqU, func(x, y uint32) bool { return x <= y }),
	comparison("mask logic",
		func(x, y ir.Int) ir.Bool {
			a, b, c := x.LessU(y), x.AndConst(1).NonZero(), y.AndConst(2).NonZero()
			return ir.Select(c, a.Not().And(b), a.Xor(b)).Or(b.AndNot(c).ToInt().Eq(y))
		},
		func(x, y uint32) bool {
			a, b, c := x < y, x&1 != 0, y&2 != 0
			return pick(c, !a && b, a != b) || pick[uint32](b && !c, 1, 0) == y
		}),
	floatComparison("feq", ir.Float.Eq, func(x, y float32) bool { return x == y }),
	floatComparison("fne", ir.Float.NotEq, func(x, y float32) bool { return x != y }),
	floatComparison("flt", ir.Float.Less, func(x, y float32) bool { return x < y }),
	floatComparison("fle", ir.Float.LessEq, func(x, y float32) bool { return x <= y }),
	arithmetic("fadd", ir.Float.Add, func(x, y float64) float64 { return x + y }),
	arithmetic("fsub", ir.Float.Sub, func(x, y float64) float64 { return x - y }),
	arithmetic("fmul", ir.Float.Mul, func(x, y float64) float64 { return x * y }),
	arithmetic("fdiv", ir.Float.Div, func(x, y float64) float64 { return x / y }),
	arithmetic("fmin", ir.Float.Min, func(x, y float64) float64 { return pick(x < y, x, y) }),
	arithmetic("fmax", ir.Float.Max, func(x, y float64) float64 { return pick(x > y, x, y) }),
	arithmetic("add a negation", func(x, y ir.Float) ir.Float {
		return x.Add(y.Abs().Neg())
	}, func(x, y float64) float64 { return x + -math.Abs(y) }),
	rounding("sqrt", ir.Float.Sqrt, math.Sqrt),
	rounding("floor", ir.Float.Floor, math.Floor),
	rounding("ceil", ir.Float.Ceil, math.Ceil),
	rounding("trunc", ir.Float.Trunc, math.Trunc),
	rounding("roundeven", ir.Float.RoundEven, math.RoundToEven),
	fused("fma", false, false), fused("fnma", true, false), fused("fms", false, true), fused("fnms", true, true),
	integer("to int", func(x, y ir.Int) ir.Int { return x.AsFloat().ToInt().Add(y.AsFloat().RoundToInt()) },
		func(x, y uint32) uint32 {
			return toInt(float64(asFloat(x))) + toInt(math.RoundToEven(float64(asFloat(y))))
		}),
	integer("to float", func(x, y ir.Int) ir.Int { return x.ToFloat().Bits().Add(y.ToFloatU().Bits()) },
		func(x, y uint32) uint32 { return canonical(float32(int32(x))) + canonical(float32(float64(y))) }),
	integer("halves", func(x, y ir.Int) ir.Int { return x.HalfToFloat().Bits().Add(y.AsFloat().ToHalf()) },
		func(x, y uint32) uint32 {
			return math.Float32bits(float16.Frombits(uint16(x)).Float32()) + uint32(float16.Fromfloat32(asFloat(y)).Bits())
		}),
	integer("dot of bytes", func(x, y ir.Int) ir.Int {
		signed, mixed, unsigned := x.DotBytes(true, y, true), x.DotBytes(true, y, false), x.DotBytes(false, y, false)
		return signed.Xor(mixed.ShlConst(7)).Xor(unsigned.ShlConst(13))
	}, func(x, y uint32) uint32 {
		var signed, mixed, unsigned int32
		for ; x != 0; x, y = x>>8, y>>8 {
			signed += int32(int8(x)) * int32(int8(y))
			mixed += int32(int8(x)) * int32(uint8(y))
			unsigned += int32(uint8(x)) * int32(uint8(y))
		}
		return uint32(signed ^ mixed<<7 ^ unsigned<<13)
	}),
	integer("sum of bytes", func(x, _ ir.Int) ir.Int { return x.DotBytes(false, x.Const(0x01010101), false) },
		func(x, _ uint32) uint32 { return x&255 + x>>8&255 + x>>16&255 + x>>24 }),
	signed("by a power of two", func(x, _ ir.Int) ir.Int { return x.Div(x.Const(8)).Xor(x.Rem(x.Const(64))) },
		func(x, _ int32) int32 { return x/8 ^ x%64 }),
	integer("funnel", func(x, y ir.Int) ir.Int {
		return x.ShlConst(5).Or(y.ShrConst(27)).Add(y.ShrConst(9).Or(y.ShlConst(23)))
	},
		func(x, y uint32) uint32 { return (x<<5 | y>>27) + (y>>9 | y<<23) }),
	integer("through a half", func(x, _ ir.Int) ir.Int { return x.AsFloat().MulConst(3).ToHalf().HalfToFloat().Bits() },
		func(x, _ uint32) uint32 { return canonical(float16.Fromfloat32(asFloat(x) * 3).Float32()) }),
	integer("high half", func(x, _ ir.Int) ir.Int { return x.ShrConst(16).HalfToFloat().Bits() },
		func(x, _ uint32) uint32 { return math.Float32bits(float16.Frombits(uint16(x >> 16)).Float32()) }),
	double("double arithmetic", func(x, y, z ir.Double) ir.Double { return x.Div(y).Mul(z).Sub(x).Add(y) },
		func(x, y, z float64) float64 { return float64(x/y*z) - x + y }),
	double("double fma", func(x, y, z ir.Double) ir.Double { return x.Sqrt().MulAdd(y, z) },
		func(x, y, z float64) float64 { return math.FMA(math.Sqrt(x), y, z) }),
	double("double rounding", func(x, y, _ ir.Double) ir.Double {
		return x.Floor().Sub(y.Ceil()).Add(x.RoundEven().Div(y.Trunc()))
	},
		func(x, y, _ float64) float64 { return math.Floor(x) - math.Ceil(y) + math.RoundToEven(x)/math.Trunc(y) }),
	doubleComparison("double eq", ir.Double.Eq, func(x, y float32) bool { return x == y }),
	doubleComparison("double lt", ir.Double.Less, func(x, y float32) bool { return x < y }),
	doubleComparison("double le", ir.Double.LessEq, func(x, y float32) bool { return x <= y }),
}
