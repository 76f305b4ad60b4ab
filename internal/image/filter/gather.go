package filter

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// gatherOrder gives the texel of a footprint for each component of the result ("Texel Gathering").
var gatherOrder = [4]int{2, 3, 1, 0}

// Gather returns one channel, or the depth comparison, of the four texels that a linear filter would read
// from the first level, or from the nearest to the Lod or Bias that the instruction gives.
func (m Image) Gather(s Sampler, operands Lookup, channel int) Texel {
	return m.perform(s, operands, operation{gathers: true, channel: channel & 3})
}

func (l *lookup) gatherChannel(channel int) (result Texel) {
	for i, texel := range l.gather() {
		result[i] = l.complete(texel)[channel]
		if l.minLod && !l.choosesLevel() { // a level that the view hides gives zeros
			result[i] = ir.Select(l.viewMinLod().Less(l.b.Float(1)), result[i], ir.Value(l.b.Int(0)))
		}
	}
	return result
}

func (l *lookup) gather() (texels [4]color) {
	mirrors := slices.ContainsFunc(l.modes.wrap[:2], func(w sampler.Wrap) bool {
		return w == sampler.MirroredRepeat || w == sampler.MirrorClampToEdge
	})
	// Adjacent spans are quicker and know a cube's edges, but a mirror would swap their texels.
	r := l.newReader(true, !mirrors && !l.modes.unnormalized && l.Offsets == nil)
	r.codec = r.codec.eager()
	p := l.place(l.axes)
	lv := l.gatherLevel(p)
	var f *footprint
	if l.Offsets == nil {
		f = r.footprint(p, lv, l.Offset)
		if l.seamless() && !l.layout.Kind().IsInteger() {
			l.averageCorner(f)
		}
	}
	for i, n := range gatherOrder {
		if l.Offsets != nil {
			f, n = r.footprint(p, lv, l.Offsets[i%len(l.Offsets)]), 0
		}
		n %= len(f.texels)
		texels[i] = f.texels[n]
		if l.Trace != nil {
			r.trace(f, n, l.b.Float(1))
		}
	}
	return texels
}

func (l *lookup) choosesLevel() bool { return isSet(l.Lod) || isSet(l.Bias) }

func (l *lookup) gatherLevel(p place) level {
	if !l.choosesLevel() {
		return l.firstLevel()
	}
	l.modes.mip, l.modes.anisotropic = sampler.Nearest, false
	l.lod = l.clamped(l.biased(l.stretch(p).lod))
	return l.level(l.levelOf(l.lod).ToInt())
}

// averageCorner gives a texel beyond a cube's corner the average of the other three ("Cube Map Edge Handling").
func (l *lookup) averageCorner(f *footprint) {
	var beyond [2][2]ir.Bool
	for axis, sp := range f.spans {
		beyond[axis][0] = sp.position.Less(l.shift(0).AddConst(1))
		beyond[axis][1] = sp.position.GreaterEq(l.shift(0).Add(f.level.size(0)))
	}
	before := slices.Clone(f.texels)
	for n := range f.texels {
		isCorner := beyond[0][n&1].And(beyond[1][n>>1])
		for _, k := range l.channels() {
			own := before[n^3][k] // measuring from it keeps three equal texels exact
			spread := before[n^1][k].Sub(own).Add(before[n^2][k].Sub(own))
			f.texels[n][k] = ir.Select(isCorner, spread.MulAdd(l.b.Float(1.0/3), own), before[n][k])
		}
	}
}
