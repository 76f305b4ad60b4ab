package filter

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/sampler"
)

// filterLevel is "Texel Nearest Filtering" or "Texel Linear Filtering". The codec's late scale is still to come.
func (r *reader) filterLevel(p place, lv level, share ir.Float) color {
	f := r.undecoded(p, lv, r.Offset)
	if !r.expectsCentres() {
		return r.filterFootprint(f, share)
	}
	between := f.spans[0].fraction.Add(f.spans[1].fraction).Eq(r.b.Float(0)).Not()
	first := r.codec.decode(f.words[0])
	filtered := func() []ir.Float {
		c := r.filterFootprint(f, share)
		for _, k := range r.channels() {
			// What inactive lanes get must not depend on the other lanes of the strip.
			c[k] = ir.Select(r.b.Active(), c[k], first[k])
		}
		return c[:]
	}
	return color(routine.Either(r.b.IfAny, between, filtered, func() []ir.Float { return first[:] }))
}

// expectsCentres reports whether a strip that samples only the centres of texels should decode one texel, not four.
// Compositors and post-processing do so, in images of one level that have been drawn. The other three must be finite
// for their weights of zero to hide them, which rules out floats and borders.
func (r *reader) expectsCentres() bool {
	isBilinear := r.linear && r.averages && r.dimensions() == 2 && !r.kind.IsCube() && !r.compares()
	isFinite := !r.layout.Kind().IsFloat() && !slices.Contains(r.modes.wrap[:], sampler.ClampToBorder)
	return isBilinear && isFinite && !r.mipped && !r.allPadded
}

func (r *reader) filterFootprint(f *footprint, share ir.Float) color {
	r.decode(f)
	if r.Trace != nil {
		r.traceFilter(f, share)
	}
	if !r.linear {
		return f.texels[0]
	}
	texels, spans := f.texels, f.spans
	if len(spans) >= 2 && r.modes.reduction == sampler.WeightedAverage {
		weights := r.weights(f)
		for i := range len(texels) / 4 {
			texels[i] = r.weightedSum(texels[4*i:][:4], weights)
		}
		spans = spans[2:]
	}
	for axis, sp := range spans {
		for i := range 1 << (len(spans) - 1 - axis) {
			texels[i] = r.blend(texels[2*i], texels[2*i+1], sp.fraction)
		}
	}
	return texels[0]
}

// weights returns those of the four texels in a footprint's first two axes. They add up to exactly 1,
// being multiples of 2⁻²³, or of 2⁻¹⁶ if their products with unscaled bytes must be exact too.
func (r *reader) weights(f *footprint) [4]ir.Float {
	alpha, beta, rounding := f.spans[0].fraction, f.spans[1].fraction, r.b.Float(1)
	if r.codec.late != unscaled {
		rounding = r.b.Float(3 << (22 - 16))
	}
	both := alpha.MulAdd(beta, rounding)
	if r.seamless() {
		// A cube's corner texel is the average of the footprint's other three, but what was read there is
		// the one diagonally opposite. So a third of the corner's weight moves from each texel
		// of that diagonal to each of the other, which only changes the term in α β.
		both = r.overhang(f, 0).Mul(r.overhang(f, 1)).MulAdd(r.b.Float(-1.0/3), both)
	}
	both = both.Sub(rounding)
	onlyBeta := beta.Sub(both)
	return [4]ir.Float{r.b.Float(1).Sub(alpha).Sub(onlyBeta), alpha.Sub(both), onlyBeta, both}
}

// overhang is the weight of a span's texel that is off the face: positive before the face, negative after it.
func (l *lookup) overhang(f *footprint, axis int) ir.Float {
	position, shift := f.spans[axis].position, l.shift(0)
	return position.Clamp(shift.AddConst(1), shift.Add(f.level.size(0))).Sub(position)
}

func (l *lookup) weightedSum(texels []color, weights [4]ir.Float) color {
	sum := texels[0]
	for _, k := range l.channels() {
		sum[k] = sum[k].Mul(weights[0])
		for n := 1; n < 4; n++ {
			sum[k] = texels[n][k].MulAdd(weights[n], sum[k])
		}
	}
	return sum
}

// blend combines a and b, whose weights are 1 - t and t. t is less than 1.
func (l *lookup) blend(a, b color, t ir.Float) color {
	for _, k := range l.channels() {
		switch {
		case l.modes.reduction != sampler.WeightedAverage:
			a[k] = ir.Select(t.Greater(t.Const(0)), l.extreme(a[k], b[k]), a[k])
		case l.layout.Kind().IsFloat(): // a difference would turn an infinity into a NaN
			a[k] = b[k].MulAdd(t, a[k].Mul(t.Const(1).Sub(t)))
		default:
			a[k] = b[k].Sub(a[k]).MulAdd(t, a[k])
		}
	}
	return a
}

func (l *lookup) extreme(a, b ir.Float) ir.Float {
	if l.modes.reduction == sampler.Minimum {
		return a.Min(b)
	}
	return a.Max(b)
}
