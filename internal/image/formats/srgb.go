package formats

import "github.com/spvrun/spvrun/interp/ir"

// SRGBToLinear decodes an sRGB value from 0 to 255. Both ends are exact, and
// every whole number is within 6e-7 of the specification's curve.
func SRGBToLinear(n ir.Float) ir.Float {
	// A minimax fit of ((n/255 + 0.055) / 1.055)^2.4, held to 1 at 255.
	curve := polynomial(n, 0.000854509824, 0.000138514602, 7.45651369e-06, 5.22880121e-08,
		-2.09156498e-10, 9.15395797e-13, -2.83469761e-15, 5.16559569e-18, -4.10801318e-21)
	return ir.Select(n.LessEq(n.Const(0.04045*255)), n.MulConst(1/(12.92*255)), curve)
}

// linearToSRGB encodes x, from 0 to 1, as a value from 0 to 255, within 0.0005 of the curve.
func linearToSRGB(x ir.Float) ir.Float {
	// A minimax fit of 255 (1.055 x^(1/2.4) - 0.055), which is smooth in the fourth root of x.
	curve := polynomial(x.Sqrt().Sqrt(), -15.1954117, 35.7424965, 347.570801, -215.571976, 164.873123, -79.2562256, 16.8371964)
	return ir.Select(x.LessEq(x.Const(0.0031308)), x.MulConst(12.92*255), curve)
}

// polynomial is c[0] + c[1] x + c[2] x² + …
func polynomial(x ir.Float, c ...float32) ir.Float {
	sum := x.Const(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = sum.MulAdd(x, x.Const(c[i]))
	}
	return sum
}
