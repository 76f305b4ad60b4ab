package ir

import (
	"math"

	"github.com/x448/float16"
)

// This file defines each lane-wise operation for one lane, in whichever type reads its bits best.
// An operation on uint64 does two lanes at once, and one that gives two float64 means their sum, rounded once.
//
//go:generate go run ./internal/genkernels scalar.go kernels.go

func add(a, b uint32) uint32         { return a + b }
func sub(a, b uint32) uint32         { return a - b }
func mul(a, b uint32) uint32         { return a * b }
func mulHighU(a, b uint32) uint32    { return uint32(uint64(a) * uint64(b) >> 32) }
func and(a, b uint64) uint64         { return a & b }
func andNot(a, b uint64) uint64      { return a &^ b }
func or(a, b uint64) uint64          { return a | b }
func xor(a, b uint64) uint64         { return a ^ b }
func choose(a, b, c uint64) uint64   { return c ^ (b^c)&a }
func shl(a, b uint32) uint32         { return a << (b & 31) }
func shr(a, b uint32) uint32         { return a >> (b & 31) }
func sar(a, b int32) int32           { return a >> (b & 31) }
func byteOf(a, b uint32) uint32      { return a >> (8 * b & 31) & 0xff }
func minSigned(a, b int32) int32     { return min(a, b) }
func maxSigned(a, b int32) int32     { return max(a, b) }
func minUnsigned(a, b uint32) uint32 { return min(a, b) }
func maxUnsigned(a, b uint32) uint32 { return max(a, b) }
func eq(a, b uint32) bool            { return a == b }
func ne(a, b uint32) bool            { return a != b }
func lt(a, b int32) bool             { return a < b }
func le(a, b int32) bool             { return a <= b }
func ltU(a, b uint32) bool           { return a < b }
func leU(a, b uint32) bool           { return a <= b }

func divU(a, b uint32) uint32 {
	if b == 0 {
		return math.MaxUint32
	}
	return a / b
}

func fAdd(a, b float32) float32 { return a + b }
func fSub(a, b float32) float32 { return a - b }
func fMul(a, b float32) float32 { return a * b }
func fDiv(a, b float32) float32 { return a / b }
func fSqrt(a float32) float32   { return float32(math.Sqrt(float64(a))) }
func fNeg(a uint64) uint64      { return a ^ (signBit<<32 | signBit) }
func fAbs(a uint64) uint64      { return a &^ (signBit<<32 | signBit) }
func fEq(a, b float32) bool     { return a == b }
func fNe(a, b float32) bool     { return a != b }
func fLt(a, b float32) bool     { return a < b }
func fLe(a, b float32) bool     { return a <= b }

func fma(a, b, c float32) (float64, float64)  { return float64(a) * float64(b), float64(c) }
func fms(a, b, c float32) (float64, float64)  { return float64(a) * float64(b), -float64(c) }
func fnma(a, b, c float32) (float64, float64) { return -(float64(a) * float64(b)), float64(c) }

func fMin(a, b uint32) uint32 {
	if math.Float32frombits(a) < math.Float32frombits(b) {
		return a
	}
	return b
}

func fMax(a, b uint32) uint32 {
	if math.Float32frombits(a) > math.Float32frombits(b) {
		return a
	}
	return b
}

func floor(a float32) float32     { return float32(math.Floor(float64(a))) }
func ceil(a float32) float32      { return float32(math.Ceil(float64(a))) }
func trunc(a float32) float32     { return float32(math.Trunc(float64(a))) }
func roundEven(a float32) float32 { return float32(math.RoundToEven(float64(a))) }
func intToF(a int32) float32      { return float32(a) }
func uintToF(a uint32) float32    { return float32(float64(a)) }

func fToInt(a float32) int32 {
	if a > -1<<31 && a < 1<<31 {
		return int32(a)
	}
	return math.MinInt32
}

func fRoundToInt(a float32) int32 { return fToInt(roundEven(a)) }
func fToHalf(a float32) uint32    { return uint32(float16.Fromfloat32(a).Bits()) }

func halfToF(a uint32) float32 {
	// Normal numbers, the usual case, need only a new bias.
	if a&0x7c00-1 < 0x7bff {
		return math.Float32frombits(a&0x8000<<16 | a&0x7fff<<13 + (127-15)<<23)
	}
	return halfToFSlowly(uint16(a))
}

func roundToHalf(a float32) float32 { return halfToF(fToHalf(a)) }

func canonical(a uint32) uint32 {
	if a&^signBit > infinityBits {
		return CanonicalNaN
	}
	return a
}

func oddBytes(a int32) int32     { return a>>24<<16 | a<<16>>24&0xffff }
func dotHalves(a, b int32) int32 { return (a>>16)*(b>>16) + int32(int16(a))*int32(int16(b)) }
