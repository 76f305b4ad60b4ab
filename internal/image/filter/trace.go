package filter

import "github.com/spvrun/spvrun/interp/ir"

// A Tap is one texel of a lookup.
type Tap struct {
	Lod                ir.Float // after bias and clamps
	Level, Layer, Face ir.Int   // Face is unset unless the image is a cube
	Position           []ir.Int // after wrapping; -1 or the size means one step off the edge
	Texel              Texel    // before any depth comparison or swizzle
	Integer            bool     // whether Texel holds integers
	Weight             ir.Float
}

// traceFilter reports a footprint's texels, whose weights add up to share.
func (r *reader) traceFilter(f *footprint, share ir.Float) {
	for n := range f.texels {
		weight, spans, sides := share, f.spans, n
		switch {
		case !r.linear:
			spans = nil
		case len(spans) >= 2:
			weight, spans, sides = share.Mul(r.weights(f)[n&3]), spans[2:], n>>2
		}
		for _, sp := range spans { // at most one is left
			weight = weight.Mul([2]ir.Float{r.b.Float(1).Sub(sp.fraction), sp.fraction}[sides])
		}
		r.trace(f, n, weight)
	}
}

func (r *reader) trace(f *footprint, n int, weight ir.Float) {
	tap := Tap{
		Lod: r.lod, Level: f.level.number(), Layer: r.layer, Face: f.place.cube.face, Position: f.indices(n),
		Texel: convert[ir.Value](scale(f.stored[n], r.codec.late)), Integer: r.layout.Kind().IsInteger(),
		Weight: weight,
	}
	if !isSet(tap.Layer) {
		tap.Layer = r.b.Int(0)
	}
	for axis, sp := range f.spans {
		side := n >> axis & 1
		if !r.adjacent && isSet(sp.inside[side]) {
			i := tap.Position[axis]
			tap.Position[axis] = ir.Select(sp.inside[side], i, ir.Select(i.NonZero(), i.AddConst(1), r.b.Int(-1)))
		}
	}
	r.Trace(tap)
}
