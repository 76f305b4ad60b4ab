package filter

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A stretch is how a pixel lies on the image ("Scale Factor Operation").
type stretch struct {
	lod ir.Float // before bias and clamps
	// For an anisotropic filter only: the number of lookups, and the derivative along which they lie.
	count  ir.Float
	longer []ir.Float
}

func (l *lookup) stretch(p place) stretch {
	switch {
	case isSet(l.Lod):
		return stretch{lod: l.Lod}
	case l.modes.anisotropic:
		return l.anisotropicStretch(p)
	case l.Dx != nil:
		dx, dy := l.derivatives()
		return stretch{lod: lodOf(l.squaredLength(p, dx).Max(l.squaredLength(p, dy)))}
	}
	// Measured from the quad's first lane, its second lane has the step in x, and its third the step in y.
	steps := make([]ir.Float, len(l.axes))
	for axis, s := range l.axes {
		steps[axis] = s.Sub(ir.QuadLane(s, 0))
	}
	if l.kind.IsCube() {
		p.cube = p.cube.ofFirstLane()
	}
	squared := l.squaredLength(p, steps)
	return stretch{lod: lodOf(ir.QuadLane(squared, 1).Max(ir.QuadLane(squared, 2)))}
}

// derivatives returns the coordinate's steps in x and y.
func (l *lookup) derivatives() (dx, dy []ir.Float) {
	if l.Dx != nil {
		return l.zeroExtended(l.Dx, len(l.axes)), l.zeroExtended(l.Dy, len(l.axes))
	}
	for _, s := range l.axes {
		first := ir.QuadLane(s, 0)
		dx = append(dx, ir.QuadLane(s, 1).Sub(first))
		dy = append(dy, ir.QuadLane(s, 2).Sub(first))
	}
	return dx, dy
}

// squaredLength is ρ² for one derivative, in texels of the first level.
func (l *lookup) squaredLength(p place, derivative []ir.Float) ir.Float {
	if l.kind.IsCube() {
		texels := p.cube.scale.Mul(l.firstLevel().size(0))
		return sumOfSquares(p.cube.onFace([3]ir.Float(derivative))).Mul(texels.Mul(texels))
	}
	texels := make([]ir.Float, len(derivative))
	for axis, d := range derivative {
		texels[axis] = d.Mul(l.firstLevel().size(axis))
	}
	return sumOfSquares(texels)
}

func sumOfSquares(v []ir.Float) ir.Float {
	sum := v[0].Mul(v[0])
	for _, x := range v[1:] {
		sum = x.MulAdd(x, sum)
	}
	return sum
}

// lodStep is the precision of a computed level of detail. Rounding to it keeps a texture that is drawn
// at its own size on its first level, whatever the last bits of the derivatives.
const lodStep = 1.0 / 256

// lodOf is log₂ ρ, given ρ². Zero gives -63.5, and infinity and NaN give 64.
func lodOf(squared ir.Float) ir.Float {
	const unit, rounder = 0x1p-23, lodStep * (3 << 22)
	// A float's bits follow the chords of the logarithm between powers of two. A cubic in the mantissa
	// adds the bow above them, to within 0.0011.
	b := squared.Builder()
	bits := ir.Int(squared.Min(squared.Const(float32(math.Inf(1)))))
	mantissa := bits.AndConst(1<<23 - 1).ToFloat()
	bow := b.Float(0.15638 / 2 * unit * unit * unit)
	for _, coefficient := range [...]float32{-0.57724 / 2 * unit * unit, 0.42086 / 2 * unit, -127.0 / 2} {
		bow = bow.MulAdd(mantissa, b.Float(coefficient))
	}
	return bits.ToFloat().MulAdd(b.Float(unit/2), bow).AddConst(rounder).AddConst(-rounder)
}

func (l *lookup) anisotropicStretch(p place) stretch {
	dx, dy := l.derivatives()
	x, y, one := l.squaredLength(p, dx), l.squaredLength(p, dy), l.b.Float(1)
	// A footprint counts as at least a texel wide, since more lookups would find nothing new.
	major, minor := x.Max(y), x.Min(y).Max(one)
	ratio := major.Div(minor).Sqrt().Clamp(one, l.setting(anisotropyWord).Max(one))
	s := stretch{lod: lodOf(major.Div(ratio.Mul(ratio))), count: ratio.AddConst(-lodStep).Ceil()}
	for axis := range dx {
		s.longer = append(s.longer, ir.Select(x.Greater(y), dx[axis], dy[axis]))
	}
	return s
}

// biased is λ' of "LOD Operation".
func (l *lookup) biased(lod ir.Float) ir.Float {
	bias := l.Bias
	switch {
	case !isSet(bias) && !l.modes.biased:
		return lod
	case !isSet(bias):
		return lod.Add(l.setting(biasWord))
	case l.modes.biased:
		bias = bias.Add(l.setting(biasWord))
	}
	return lod.Add(bias.Clamp(l.b.Float(-sampler.MaxBias), l.b.Float(sampler.MaxBias)))
}

// clamped is λ, except that it may stay below zero.
func (l *lookup) clamped(lod ir.Float) ir.Float {
	if isSet(l.MinLod) {
		lod = lod.Max(l.MinLod)
	}
	if l.modes.clamped {
		lod = lod.Clamp(l.setting(minLodWord), l.setting(maxLodWord))
	}
	return lod
}

// levelOf is dₗ of "Image Level(s) Selection".
func (l *lookup) levelOf(lod ir.Float) ir.Float {
	d := lod.Clamp(l.b.Float(0), l.word(levelsWord).AddConst(-1).ToFloat())
	if l.minLod {
		d = d.Max(l.viewMinLod())
	}
	if l.modes.mip == sampler.Nearest {
		return d.AddConst(-0.5).Ceil().Abs()
	}
	return d
}

func constantOf(x ir.Float) (float32, bool) {
	bits, ok := ir.Value(x).Constant()
	return math.Float32frombits(bits), ok
}
