package lanemath

import "github.com/spvrun/spvrun/interp/ir"

// OnesCount is the number of bits set in x.
func OnesCount(x ir.Int) ir.Int {
	x = x.Sub(x.ShrConst(1).AndConst(0x55555555))
	x = x.AndConst(0x33333333).Add(x.ShrConst(2).AndConst(0x33333333))
	return x.Add(x.ShrConst(4)).AndConst(0x0f0f0f0f).MulConst(0x01010101).ShrConst(24)
}

// HighestBit is the index of x's highest set bit, or -1.
func HighestBit(x ir.Int) ir.Int {
	// With no two set bits adjacent, the conversion cannot round up to the next power of two.
	// A set top bit makes the float negative, and so the exponent field too large.
	return floatExponent(x.AndNot(x.ShrConst(1)))
}

// LowestBit is the index of x's lowest set bit, or -1.
func LowestBit(x ir.Int) ir.Int { return floatExponent(x.And(x.Neg())) }

func floatExponent(x ir.Int) ir.Int {
	return ir.Int(x.ToFloat()).ShrConst(mantissaBits).AddConst(-exponentBias).Clamp(x.Const(-1), x.Const(31))
}

// Reverse is x with its bits in the opposite order.
func Reverse(x ir.Int) ir.Int {
	for i, mask := range [...]uint32{0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff} {
		x = x.ShrConst(1 << i).AndConst(mask).Or(x.AndConst(mask).ShlConst(1 << i))
	}
	return x.ShrConst(16).Or(x.ShlConst(16))
}

// OnesCount is the number of bits set in x.
func (x Long) OnesCount() ir.Int { return OnesCount(x.Low).Add(OnesCount(x.High)) }

// HighestBit is the index of x's highest set bit, or -1.
func (x Long) HighestBit() ir.Int {
	return ir.Select(x.High.NonZero(), HighestBit(x.High).AddConst(32), HighestBit(x.Low))
}

// LowestBit is the index of x's lowest set bit, or -1.
func (x Long) LowestBit() ir.Int {
	return ir.Select(x.Low.NonZero(), LowestBit(x.Low), LowestBit(x.High).Or(x.Low.Const(32)))
}

// Reverse is x with its bits in the opposite order.
func (x Long) Reverse() Long { return Long{Reverse(x.High), Reverse(x.Low)} }
