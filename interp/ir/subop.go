package ir

import "math"

// A DoubleOp is what an OpDouble computes.
type DoubleOp uint8

// The operations on doubles. Comparisons give all ones or zero in both words. Floats, coming or going,
// are in the low word, with zero in the high one.
const (
	DoubleAdd DoubleOp = iota
	DoubleSub
	DoubleMul
	DoubleDiv
	DoubleFMA
	DoubleSqrt
	DoubleRoundEven
	DoubleFloor
	DoubleCeil
	DoubleTrunc
	DoubleFromFloat
	DoubleToFloat
	DoubleEq
	DoubleLt
	DoubleLe
)

// The bits of the canonical NaNs.
const (
	CanonicalNaN       = 0x7fc00000
	CanonicalDoubleNaN = 0x7ff8 << 48
)

func splitDouble(x float64) (low, high uint32) {
	bits := math.Float64bits(x)
	if math.IsNaN(x) {
		bits = CanonicalDoubleNaN
	}
	return uint32(bits), uint32(bits >> 32)
}

// Eval computes op for one lane, from the low and high words of up to three operands.
func (op DoubleOp) Eval(words *[6]uint32) (low, high uint32) {
	operand := func(i int) float64 { return math.Float64frombits(uint64(words[2*i]) | uint64(words[2*i+1])<<32) }
	x, y := operand(0), operand(1)
	switch op {
	case DoubleAdd:
		x += y
	case DoubleSub:
		x -= y
	case DoubleMul:
		x *= y
	case DoubleDiv:
		x /= y
	case DoubleFMA:
		x = math.FMA(x, y, operand(2))
	case DoubleSqrt:
		x = math.Sqrt(x)
	case DoubleRoundEven:
		x = math.RoundToEven(x)
	case DoubleFloor:
		x = math.Floor(x)
	case DoubleCeil:
		x = math.Ceil(x)
	case DoubleTrunc:
		x = math.Trunc(x)
	case DoubleFromFloat:
		x = float64(f32(words[0]))
	case DoubleToFloat:
		if math.IsNaN(x) {
			return CanonicalNaN, 0
		}
		return math.Float32bits(float32(x)), 0
	case DoubleEq:
		return truth(x == y), truth(x == y)
	case DoubleLt:
		return truth(x < y), truth(x < y)
	case DoubleLe:
		return truth(x <= y), truth(x <= y)
	}
	return splitDouble(x)
}

// An AtomicOp is what an OpAtomic does to a word.
type AtomicOp uint8

// The atomic operations.
const (
	AtomicAdd AtomicOp = iota
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicMin
	AtomicMax
	AtomicMinU
	AtomicMaxU
	AtomicFloatAdd // a NaN becomes canonical
	AtomicExchange
	AtomicCompareExchange
)

// Eval returns the word that replaces old.
func (op AtomicOp) Eval(old, x, expected uint32) uint32 {
	switch op {
	case AtomicAdd:
		return old + x
	case AtomicAnd:
		return old & x
	case AtomicOr:
		return old | x
	case AtomicXor:
		return old ^ x
	case AtomicMin:
		return uint32(min(int32(old), int32(x)))
	case AtomicMax:
		return uint32(max(int32(old), int32(x)))
	case AtomicMinU:
		return min(old, x)
	case AtomicMaxU:
		return max(old, x)
	case AtomicFloatAdd:
		sum := f32(old) + f32(x)
		if math.IsNaN(float64(sum)) {
			return CanonicalNaN
		}
		return math.Float32bits(sum)
	case AtomicCompareExchange:
		if old != expected {
			return old
		}
	}
	return x
}

// Commutes reports whether the order of several such operations on a word makes no difference to it.
func (op AtomicOp) Commutes() bool {
	return op != AtomicFloatAdd && op != AtomicExchange && op != AtomicCompareExchange
}

// Identity returns the word that op, which must commute, leaves any other unchanged with.
func (op AtomicOp) Identity() uint32 {
	switch op {
	case AtomicAnd, AtomicMinU:
		return math.MaxUint32
	case AtomicMin:
		return math.MaxInt32
	case AtomicMax:
		return 1 << 31
	}
	return 0
}
