package lower

import (
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A cell is one scalar of a value.
type cell struct {
	numeric.Scalar
	flaw diagnose.Flaw // unset unless the probe checks
}

func intCell(x ir.Int) cell     { return cell{Scalar: numeric.OfInt(x)} }
func boolCell(x ir.Bool) cell   { return cell{Scalar: numeric.OfBool(x)} }
func (c cell) word() ir.Int     { return ir.Int(c.Low) }
func (l *lowerer) zero() ir.Int { return l.b.Int(0) }

func choose(c ir.Bool, yes, no cell) cell {
	return cell{Scalar: numeric.Select(c, yes.Scalar, no.Scalar), flaw: diagnose.Choose(c, yes.flaw, no.flaw)}
}

// A value is the result of an instruction. Most are split into cells, one for each leaf of the shape.
// A pointer has at instead. So has a bulky value: at is then memory that holds it, and does not change.
type value struct {
	shape *shape
	cells []cell
	at    *pointer
}

// newCells returns n blank cells. It allocates in bulk, because most values are tiny.
func (l *lowerer) newCells(n int) []cell {
	const chunk = 256
	if n > len(l.room) {
		l.room = make([]cell, max(n, chunk))
	}
	cells := l.room[:n:n]
	l.room = l.room[n:]
	return cells
}

func (l *lowerer) value(id spirv.ID) value {
	def := l.module.Def(id)
	if def == nil {
		l.fail("an operand is missing")
	}
	v := &l.values[def.Index]
	if v.shape == nil {
		user := l.in
		*v = l.constant(def)
		l.in = user
	}
	return *v
}

func (l *lowerer) operand(i int) value {
	if i >= len(l.in.Args) {
		l.fail("it has too few operands")
	}
	return l.value(l.in.ID(i))
}

// split returns the cells of a value that is not bulky.
func (l *lowerer) split(v value) []cell {
	switch {
	case v.shape.bulky():
		l.fail("an operand cannot be of type %v", v.shape)
	case v.at != nil:
		return l.encode(v.at, v.shape)
	}
	return v.cells
}

// join is the inverse of split. It checks that the cells fit t.
func (l *lowerer) join(t *shape, cells []cell) value {
	fits := len(cells) == len(t.leaves) && !t.bulky()
	for i := 0; fits && i < len(cells); i++ {
		fits = cells[i].Type == t.leaves[i].typ
	}
	switch {
	case !fits:
		l.fail("its operands do not fit type %v", t)
	case t.Kind == spirv.Pointer:
		return value{shape: t, at: l.decode(cells, t)}
	}
	return value{shape: t, cells: cells}
}

// convert returns v as a value of t, which must be made of the same scalars.
func (l *lowerer) convert(v value, t *shape) value {
	switch {
	case v.shape == t:
		return v
	case v.shape.Kind != t.Kind || v.shape.bulky() != t.bulky():
		l.fail("it has %v where it needs %v", v.shape, t)
	case t.Kind == spirv.Pointer && v.at.shape == l.shape(t.Elem):
		return value{shape: t, at: v.at}
	case t.bulky():
		held := l.allocate(t, false)
		l.copy(held, v.at)
		return l.view(held)
	}
	return l.join(t, l.split(v))
}

// components returns operand i, which must be a scalar or vector of the given kind.
func (l *lowerer) components(i int, kind spirv.TypeKind) []cell {
	v := l.operand(i)
	if v.shape.Kind == spirv.Matrix || v.shape.Scalar().Kind != kind {
		l.fail("%s cannot be of type %v", l.module.Describe(l.in.ID(i)), v.shape)
	}
	return v.cells
}

func (l *lowerer) vector(i int, kind spirv.TypeKind, atLeast int) []cell {
	cells := l.components(i, kind)
	if len(cells) < atLeast {
		l.fail("%s needs %d components", l.module.Describe(l.in.ID(i)), atLeast)
	}
	return cells
}

func (l *lowerer) scalar(i int, kind spirv.TypeKind) cell {
	cells := l.components(i, kind)
	if len(cells) != 1 {
		l.fail("%s must be a scalar", l.module.Describe(l.in.ID(i)))
	}
	return cells[0]
}

func (l *lowerer) constantOperand(i int) uint64 {
	bits, ok := l.scalar(i, spirv.Int).Constant()
	if !ok {
		l.fail("%s must be a constant", l.module.Describe(l.in.ID(i)))
	}
	return bits
}

func (l *lowerer) resultShape() *shape { return l.shape(l.in.Type) }

// define gives the current instruction its result.
func (l *lowerer) define(v value) { l.values[l.in.Index] = l.convert(v, l.resultShape()) }

func (l *lowerer) defineCells(cells ...cell) { l.define(l.join(l.resultShape(), cells)) }

func (l *lowerer) definePointer(p *pointer) {
	t := l.resultShape()
	if t.Kind != spirv.Pointer || !sameStructure(l.shape(t.Elem), p.shape) {
		l.fail("it gives a pointer to %v, not %v", p.shape, t)
	}
	l.define(value{shape: t, at: p})
}

func sameStructure(a, b *shape) bool {
	return a == b || a.Kind == b.Kind && a.count == b.count && a.size == b.size
}

// A merger collects a result that is built several times, each time for other lanes.
type merger struct {
	l       *lowerer
	several bool
	cells   []cell
	held    *registers
}

func (m *merger) give(cells []cell) {
	if !m.several {
		m.cells = cells
		return
	}
	if m.held == nil {
		m.held = m.l.newRegisters(cells)
	} else {
		m.held.setAll(m.l, cells)
	}
}

// take returns the result, which is zero in lanes that gave none.
func (m *merger) take(leaves []leaf) []cell {
	switch {
	case m.held != nil:
		return m.held.getAll(m.l)
	case m.cells != nil:
		return m.cells
	}
	return m.l.zeros(leaves)
}
