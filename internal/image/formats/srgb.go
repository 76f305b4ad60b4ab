package formats

import (
	"math"
	"sync"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
)

// SRGBToLinear decodes an sRGB value from 0 to 255. Both ends are exact, and
// every whole number is within 6e-7 of the specification's curve.
func SRGBToLinear(n ir.Float) ir.Float {
	// A minimax fit of ((n/255 + 0.055) / 1.055)^2.4, held to 1 at 255.
	curve := lanemath.Polynomial(n, 0.000854509824, 0.000138514602, 7.45651369e-06, 5.22880121e-08,
		-2.09156498e-10, 9.15395797e-13, -2.83469761e-15, 5.16559569e-18, -4.10801318e-21)
	return ir.Select(n.LessEq(n.Const(0.04045*255)), n.MulConst(1/(12.92*255)), curve)
}

// LinearOne is what SRGBToFixed gives for white. It has eight significant bits, so white filters to exactly 1.
const LinearOne = 255 << 8

// SRGBToFixed decodes a whole sRGB value from 0 to 255 to the whole number nearest to LinearOne times
// the specification's curve. It takes less time than reading a table would.
func SRGBToFixed(n ir.Float) ir.Float {
	// A minimax fit of the rounded values themselves, which is within 0.492 of each.
	curve := lanemath.Polynomial(n, 55.7309456, 9.05077934, 0.48620224, 0.00342987385, -1.39046997e-05,
		6.18552178e-08, -1.94805574e-10, 3.60877154e-13, -2.91528888e-16)
	return ir.Select(n.LessEq(n.Const(0.04045*255)), n.MulConst(LinearOne/(12.92*255)), curve).RoundEven()
}

// SRGBToFixedTable returns what SRGBToFixed gives for each value. None is near enough to a tie for the
// platform's rounding to matter.
var SRGBToFixedTable = sync.OnceValue(func() *[256]uint16 {
	var table [256]uint16
	for n := range table {
		x := float64(n) / 255
		linear := x / 12.92
		if x > 0.04045 {
			linear = math.Pow((x+0.055)/1.055, 2.4)
		}
		table[n] = uint16(math.Round(LinearOne * linear))
	}
	return &table
})

// linearToSRGB encodes x, from 0 to 1, as a value from 0 to 255, within 0.0005 of the curve.
func linearToSRGB(x ir.Float) ir.Float {
	// A minimax fit of 255 (1.055 x^(1/2.4) - 0.055), which is smooth in the fourth root of x.
	curve := lanemath.Polynomial(x.Sqrt().Sqrt(),
		-15.1954117, 35.7424965, 347.570801, -215.571976, 164.873123, -79.2562256, 16.8371964)
	return ir.Select(x.LessEq(x.Const(0.0031308)), x.MulConst(12.92*255), curve)
}
