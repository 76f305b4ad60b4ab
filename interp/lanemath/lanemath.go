// Package lanemath has the mathematical functions that lane programs lack, as lane code: elementary
// functions of floats, bit counting, and 64-bit integers. None of them branches or reads memory.
//
// Polynomials are minimax fits unless they say otherwise. docs/precision.md has the measured errors.
package lanemath

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

const (
	signBit      = 1 << 31
	mantissaBits = 23
	mantissaMask = 1<<mantissaBits - 1
	exponentBias = 127
	oneBits      = exponentBias << mantissaBits
	minNormal    = 0x1p-126

	// rounder, added to a float below 2²², rounds it to a whole number that the sum's low bits then hold.
	rounder = 0x1.8p23
)

// Polynomial is c[0] + c[1]·x + c[2]·x² + …
func Polynomial(x ir.Float, c ...float32) ir.Float {
	sum := x.Const(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = sum.MulAdd(x, x.Const(c[i]))
	}
	return sum
}

// oddSeries is x + c[0]·x³ + c[1]·x⁵ + …
func oddSeries(x ir.Float, c ...float32) ir.Float {
	square := x.Mul(x)
	return Polynomial(square, c...).MulAdd(square.Mul(x), x)
}

// limit clamps x, and lets a NaN through.
func limit(x ir.Float, low, high float32) ir.Float { return x.Const(high).Min(x.Const(low).Max(x)) }

// signedOne is 1 with the top bit of sign.
func signedOne(sign ir.Int) ir.Float { return sign.Or(sign.Const(oneBits)).AsFloat() }

// withSignOf negates x where like's sign is set. It multiplies, so that ir sees where a NaN came from.
func withSignOf(x, like ir.Float) ir.Float { return x.Mul(signedOne(ir.Int(like).AndConst(signBit))) }

func negativeInfinity(like ir.Float) ir.Float { return like.Const(float32(math.Inf(-1))) }
