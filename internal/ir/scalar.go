package ir

import (
	"math"

	"github.com/x448/float16"
)

// This file defines each lane-wise operation on the bits of one lane. The kernels loop over these.
//
//go:generate go run ./internal/genkernels scalar.go kernels.go

const (
	signBit      = 1 << 31
	infinityBits = 0x7f800000
	canonicalNaN = 0x7fc00000
)

func f32(bits uint32) float32 { return math.Float32frombits(bits) }
func f64(bits uint32) float64 { return float64(f32(bits)) }
func bitsOf(x float32) uint32 { return math.Float32bits(x) }

func truth(x bool) uint32 {
	var one uint32
	if x {
		one = 1
	}
	return -one
}

func add(a, b uint32) uint32         { return a + b }
func sub(a, b uint32) uint32         { return a - b }
func mul(a, b uint32) uint32         { return a * b }
func mulHighU(a, b uint32) uint32    { return uint32(uint64(a) * uint64(b) >> 32) }
func and(a, b uint32) uint32         { return a & b }
func andNot(a, b uint32) uint32      { return a &^ b }
func or(a, b uint32) uint32          { return a | b }
func xor(a, b uint32) uint32         { return a ^ b }
func shl(a, b uint32) uint32         { return a << (b & 31) }
func shr(a, b uint32) uint32         { return a >> (b & 31) }
func sar(a, b uint32) uint32         { return uint32(int32(a) >> (b & 31)) }
func byteOf(a, b uint32) uint32      { return a >> (8 * b & 31) & 0xff }
func minSigned(a, b uint32) uint32   { return uint32(min(int32(a), int32(b))) }
func maxSigned(a, b uint32) uint32   { return uint32(max(int32(a), int32(b))) }
func minUnsigned(a, b uint32) uint32 { return min(a, b) }
func maxUnsigned(a, b uint32) uint32 { return max(a, b) }
func eq(a, b uint32) uint32          { return truth(a == b) }
func ne(a, b uint32) uint32          { return truth(a != b) }
func lt(a, b uint32) uint32          { return truth(int32(a) < int32(b)) }
func le(a, b uint32) uint32          { return truth(int32(a) <= int32(b)) }
func ltU(a, b uint32) uint32         { return truth(a < b) }
func leU(a, b uint32) uint32         { return truth(a <= b) }
func choose(a, b, c uint32) uint32   { return c ^ (b^c)&a }

func divU(a, b uint32) uint32 {
	if b == 0 {
		return math.MaxUint32
	}
	return a / b
}

func fAdd(a, b uint32) uint32 { return bitsOf(f32(a) + f32(b)) }
func fSub(a, b uint32) uint32 { return bitsOf(f32(a) - f32(b)) }
func fMul(a, b uint32) uint32 { return bitsOf(f32(a) * f32(b)) }
func fDiv(a, b uint32) uint32 { return bitsOf(f32(a) / f32(b)) }
func fSqrt(a uint32) uint32   { return bitsOf(float32(math.Sqrt(f64(a)))) }
func fNeg(a uint32) uint32    { return a ^ signBit }
func fAbs(a uint32) uint32    { return a &^ signBit }
func fEq(a, b uint32) uint32  { return truth(f32(a) == f32(b)) }
func fNe(a, b uint32) uint32  { return truth(f32(a) != f32(b)) }
func fLt(a, b uint32) uint32  { return truth(f32(a) < f32(b)) }
func fLe(a, b uint32) uint32  { return truth(f32(a) <= f32(b)) }

func fMin(a, b uint32) uint32 {
	if f32(a) < f32(b) {
		return a
	}
	return b
}

func fMax(a, b uint32) uint32 {
	if f32(a) > f32(b) {
		return a
	}
	return b
}

func floor(a uint32) uint32     { return bitsOf(float32(math.Floor(f64(a)))) }
func ceil(a uint32) uint32      { return bitsOf(float32(math.Ceil(f64(a)))) }
func trunc(a uint32) uint32     { return bitsOf(float32(math.Trunc(f64(a)))) }
func roundEven(a uint32) uint32 { return bitsOf(float32(math.RoundToEven(f64(a)))) }
func intToF(a uint32) uint32    { return bitsOf(float32(int32(a))) }
func uintToF(a uint32) uint32   { return bitsOf(float32(float64(a))) }

func fToInt(a uint32) uint32 {
	const twoTo31 = 0x4f000000
	if a&^signBit >= twoTo31 {
		return signBit
	}
	return uint32(int32(f32(a)))
}

func fRoundToInt(a uint32) uint32 { return fToInt(roundEven(a)) }
func halfToF(a uint32) uint32     { return bitsOf(float16.Frombits(uint16(a)).Float32()) }
func fToHalf(a uint32) uint32     { return uint32(float16.Fromfloat32(f32(a)).Bits()) }

func fma(a, b, c uint32) uint32  { return roundSum(f64(a)*f64(b), f64(c)) }
func fms(a, b, c uint32) uint32  { return roundSum(f64(a)*f64(b), -f64(c)) }
func fnma(a, b, c uint32) uint32 { return roundSum(-f64(a)*f64(b), f64(c)) }

// roundSum is the float32 nearest to x + y. The product of two float32 is exact in float64, but rounding
// the sum twice would be wrong on ties, so an inexact sum is first rounded to odd.
func roundSum(x, y float64) uint32 {
	sum := x + y
	fromY := sum - x
	lost := (x - (sum - fromY)) + (y - fromY)
	bits := math.Float64bits(sum)
	if math.Abs(lost) > 0 {
		bits = (bits - (bits^math.Float64bits(lost))>>63) | 1
	}
	return bitsOf(float32(math.Float64frombits(bits)))
}
