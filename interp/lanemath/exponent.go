package lanemath

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

// A layout says where a float keeps its exponent, in its only or its high word.
type layout struct {
	at   int
	bias int32
}

var (
	floatLayout  = layout{mantissaBits, exponentBias}
	doubleLayout = layout{20, 1023}
)

func (l layout) mask() uint32 { return uint32(2*l.bias+1) << l.at }

// split returns the word of a normal number scaled into [½, 1), and the exponent taken out.
func (l layout) split(word ir.Int) (scaled, exponent ir.Int) {
	scaled = word.AndConst(^l.mask()).Or(word.Const((l.bias - 1) << l.at))
	return scaled, word.AndConst(l.mask()).ShrConst(l.at).AddConst(1 - l.bias)
}

// factors returns the words of three powers of two whose product is 2ⁿ, or as good as that. The largest step
// comes last, so multiplying by them in turn rounds once.
func (l layout) factors(n ir.Int) (words [3]ir.Int) {
	n = n.Clamp(n.Const(3*(1-l.bias)), n.Const(3*l.bias))
	last := n.Clamp(n.Const(1-l.bias), n.Const(l.bias))
	first := n.Sub(last).SarConst(1)
	for i, step := range [3]ir.Int{first, n.Sub(last).Sub(first), last} {
		words[i] = step.AddConst(l.bias).ShlConst(l.at)
	}
	return words
}

// Frexp splits x into a fraction of magnitude in [½, 1) and a power of two. Zero, infinities and NaN give x and 0.
func Frexp(x ir.Float) (fraction ir.Float, exponent ir.Int) {
	a := x.Abs()
	scaled, shift := normalized(x, a.Less(x.Const(minNormal)))
	word, exponent := floatLayout.split(ir.Int(scaled))
	ordinary := a.Greater(x.Const(0)).And(a.LessEq(x.Const(math.MaxFloat32)))
	return ir.Select(ordinary, word.AsFloat(), x), ir.Select(ordinary, exponent.Add(shift.ToInt()), word.Const(0))
}

// FrexpDouble is Frexp for doubles.
func FrexpDouble(x ir.Double) (fraction ir.Double, exponent ir.Int) {
	b, a := x.Low.Builder(), x.Abs()
	denormal := a.Less(b.Double(0x1p-1022))
	scaled := selectDouble(denormal, x.Mul(b.Double(0x1p54)), x)
	scaled.High, exponent = doubleLayout.split(scaled.High)
	exponent = ir.Select(denormal, exponent.AddConst(-54), exponent)
	ordinary := b.Double(0).Less(a).And(a.LessEq(b.Double(math.MaxFloat64)))
	return selectDouble(ordinary, scaled, x), ir.Select(ordinary, exponent, b.Int(0))
}

func selectDouble(c ir.Bool, yes, no ir.Double) ir.Double {
	return ir.Double(SelectLong(c, Long(yes), Long(no)))
}

// Ldexp is x × 2ⁿ, correctly rounded.
func Ldexp(x ir.Float, n ir.Int) ir.Float {
	for _, word := range floatLayout.factors(n) {
		x = x.Mul(word.AsFloat())
	}
	return x
}

// LdexpDouble is Ldexp for doubles.
func LdexpDouble(x ir.Double, n ir.Int) ir.Double {
	for _, word := range doubleLayout.factors(n) {
		x = x.Mul(ir.Double{Low: n.Const(0), High: word})
	}
	return x
}
