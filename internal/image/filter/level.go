package filter

import (
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
)

func (v *view) word(n int) ir.Int { return v.record.LoadAt(4 * n) }

func (v *view) viewMinLod() ir.Float { return v.word(viewMinLodWord).AsFloat() }

func (v *view) shift(axis int) ir.Float { return v.word(shiftWords + axis).AsFloat() }

// A level is a mip level of a view, which may differ from lane to lane. Its number is index + ahead.
type level struct {
	v     *view
	index ir.Int // unset for 0
	ahead int
}

func (v *view) firstLevel() level { return level{v: v} }

// level returns the level of that number, which may be unset. One that the view lacks has arbitrary sizes.
func (v *view) level(number ir.Int) level {
	if !v.mipped || !isSet(number) {
		return v.firstLevel()
	}
	if n, ok := number.Constant(); ok {
		return level{v: v, ahead: int(min(n, layout.MaxLevels))}
	}
	return level{v: v, index: number}
}

// next returns the level after l, or the last one.
func (l level) next() level { return level{l.v, l.index, l.ahead + 1} }

func (l level) isFirst() bool { return !isSet(l.index) && l.ahead == 0 }

func (l level) number() ir.Int {
	if !isSet(l.index) {
		return l.v.b.Int(int32(l.ahead))
	}
	return l.index.AddConst(int32(l.ahead))
}

// entry reads the level's word of the i-th table from t.
func (l level) entry(t table, i int) ir.Int {
	start := l.v.b.Int(int32(4 * ((t + table(i)).word() + l.ahead)))
	switch {
	case !isSet(l.index):
		return l.v.record.Load(start)
	case l.v.deep:
		return l.v.record.Load(start.Add(l.index.ShlConst(2)))
	}
	return l.v.record.Lookup(start, l.index)
}

func (l level) size(axis int) ir.Float {
	if l.v.kind.IsCube() {
		axis = 0
	}
	return l.entry(sizes, axis).AsFloat()
}

func (l level) reciprocal(axis int) ir.Float { return l.entry(reciprocals, axis).AsFloat() }

func (l level) extent(axis int) ir.Int { return l.entry(lasts, axis).AddConst(1) }

// pitch returns the bytes from one texel to the next along an axis.
func (l level) pitch(axis int) ir.Int {
	if axis == 0 {
		return l.v.b.Int(int32(l.v.layout.Bytes))
	}
	return l.entry(geometry, axis)
}

// start returns the offset of the level's first texel.
func (l level) start() ir.Int {
	if l.isFirst() {
		return l.v.b.Int(0)
	}
	return l.entry(geometry, 0)
}
