package filter

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A span is the one or two texels that a filter reads along an axis.
type span struct {
	index    [2]ir.Int
	inside   [2]ir.Bool // unset unless the axis has a border
	fraction ir.Float   // the second texel's weight
	position ir.Float   // of an adjacent span: the second texel's index and the fraction, plus the axis's shift
}

// nearestSpan finds the texel that holds s.
func (l *lookup) nearestSpan(lv level, axis int, s ir.Float, offset []ir.Int) (sp span) {
	if !l.modes.unnormalized {
		s = s.Mul(lv.size(axis))
	}
	sp.index[0], sp.inside[0] = l.wrap(lv, axis, s.Floor(), offset)
	return sp
}

// linearSpan finds the two texels around s, and wraps each.
func (l *lookup) linearSpan(lv level, axis int, s ir.Float, offset []ir.Int) (sp span) {
	scale, shift := lv.size(axis), l.shift(axis)
	if l.modes.unnormalized {
		scale = l.b.Float(1)
	}
	position := s.MulAdd(scale, shift.AddConst(-0.5))
	sp.fraction = position.Sub(position.Floor())
	first := position.Floor().Sub(shift)
	sp.index[0], sp.inside[0] = l.wrap(lv, axis, first, offset)
	sp.index[1], sp.inside[1] = l.wrap(lv, axis, first.AddConst(1), offset)
	return sp
}

// wrap is "Wrapping Operation", for a whole number i plus any offset.
func (l *lookup) wrap(lv level, axis int, i ir.Float, offset []ir.Int) (index ir.Int, inside ir.Bool) {
	if axis < len(offset) {
		i = i.Add(offset[axis].ToFloat())
	}
	size, mode := lv.size(axis), l.modes.wrap[axis]
	switch mode {
	case sampler.Repeat:
		i = modulo(i, size, lv.reciprocal(axis))
	case sampler.MirroredRepeat:
		period := size.Add(size)
		i = modulo(i, period, lv.reciprocal(axis).MulConst(0.5))
		i = i.Min(period.AddConst(-1).Sub(i))
	case sampler.MirrorClampToEdge:
		i = i.Max(l.b.Float(-1).Sub(i))
	}
	clamped := i.Clamp(l.b.Float(0), size.AddConst(-1))
	if mode == sampler.ClampToBorder {
		inside = clamped.Eq(i)
	}
	return clamped.ToInt(), inside
}

// modulo is i mod n for whole numbers, exactly while i is below 2²².
func modulo(i, n, reciprocal ir.Float) ir.Float {
	return i.AddConst(0.5).Mul(reciprocal).Floor().Neg().MulAdd(n, i)
}

// adjacentSpan finds the two texels around s as neighbours, of which one may be a step outside. Wrapping is then
// a matter of bringing s between 0 and 1, though a mirror swaps the two.
func (r *reader) adjacentSpan(lv level, axis int, s ir.Float, offset []ir.Int) (sp span) {
	if axis < len(offset) {
		s = offset[axis].ToFloat().MulAdd(lv.reciprocal(axis), s)
	}
	size := lv.size(axis)
	shift := r.shift(axis)
	mode := r.modes.wrap[axis]
	inward := r.turnsInward(axis)
	if !r.seamless() && (!inward || mode != sampler.ClampToEdge) {
		s = fold(s, mode)
	}
	sp.position = s.MulAdd(size, shift.AddConst(0.5))
	firstCentre := shift.AddConst(1)
	if mode == sampler.ClampToBorder {
		for side, first := range [2]ir.Float{firstCentre, shift} {
			sp.inside[side] = sp.position.GreaterEq(first).And(sp.position.Less(first.Add(size)))
		}
		sp.position = sp.position.Clamp(shift, firstCentre.Add(size))
	}
	whole, first := sp.position.Floor(), sp.position.ToInt()
	if inward {
		sp.position = sp.position.Clamp(firstCentre, shift.Add(size))
		whole = sp.position.Floor().Min(shift.AddConst(-1).Add(size).Max(firstCentre))
		first = whole.ToInt()
	}
	first = first.Sub(firstCentre.ToInt())
	sp.index, sp.fraction = [2]ir.Int{first, first.AddConst(1)}, sp.position.Sub(whole)
	return sp
}

// fold brings s between 0 and 1, unless a border lies outside.
func fold(s ir.Float, mode sampler.Wrap) ir.Float {
	switch mode {
	case sampler.Repeat:
		return s.Sub(s.Floor())
	case sampler.MirroredRepeat:
		return s.MulConst(0.5).RoundEven().MulAdd(s.Const(-2), s).Abs()
	case sampler.ClampToEdge:
		return s.Clamp(s.Const(0), s.Const(1))
	case sampler.MirrorClampToEdge:
		return s.Abs().Min(s.Const(1))
	}
	return s
}
