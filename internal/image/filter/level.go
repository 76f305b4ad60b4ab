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
	v      *view
	index  ir.Int // unset for 0
	ahead  int
	padded bool // whether texels are found in the padded plane, if that has the level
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
func (l level) next() level {
	l.ahead++
	return l
}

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

// hasApron holds in the lanes whose level is in the padded plane.
func (l level) hasApron() ir.Bool {
	return l.number().GreaterEq(l.v.word(firstPaddedWord))
}

func (l level) geometry(i int) ir.Int {
	if l.padded {
		return l.entry(paddedGeometry, i)
	}
	return l.entry(geometry, i)
}

// pitch returns the bytes from one texel to the next along an axis.
func (l level) pitch(axis int) ir.Int {
	switch {
	case axis > 0:
		return l.geometry(axis)
	case l.padded && l.v.linearized:
		return l.v.b.Int(int32(2 * l.v.layout.Bytes))
	}
	return l.v.b.Int(int32(l.v.layout.Bytes))
}

// layerStart returns the offset of the first texel of a layer, which may be unset.
func (l level) layerStart(layer ir.Int) ir.Int {
	start := l.v.b.Int(0)
	if l.padded || !l.isFirst() {
		start = l.geometry(0)
	}
	if !isSet(layer) {
		return start
	}
	layerBytes := l.pitch(2)
	if l.v.multisample {
		layerBytes = layerBytes.Mul(l.v.word(samplesWord))
	}
	return start.Add(layer.Mul(layerBytes))
}
