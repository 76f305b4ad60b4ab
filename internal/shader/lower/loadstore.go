package lower

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

func (l *lowerer) load(*spirv.Instruction) { l.define(l.read(l.pointerOperand(0))) }

func (l *lowerer) store(*spirv.Instruction) { l.write(l.pointerOperand(0), l.operand(1)) }

func (l *lowerer) copyMemory(*spirv.Instruction) { l.copy(l.pointerOperand(0), l.pointerOperand(1)) }

// read returns what p points to at this moment.
func (l *lowerer) read(p *pointer) value {
	if p.shape.bulky() && !isFixed(p.storage) {
		snapshot := l.allocate(p.shape, false)
		l.copy(snapshot, p)
		p = snapshot
	}
	return l.view(p)
}

// view is read for memory that does not change while the value is in use.
func (l *lowerer) view(p *pointer) value {
	if p.shape.bulky() {
		return value{shape: p.shape, at: p}
	}
	return l.join(p.shape, spoil(p.storage.load(l, p, p.layout.leaves(p.shape)), p.flaw))
}

func isFixed(s storage) bool {
	switch s := s.(type) {
	case *registers, *scratch:
		return false
	case *linked:
		return !s.isOutput
	case *memory:
		return s.readOnly
	}
	return true
}

func (l *lowerer) write(p *pointer, v value) {
	if _, ok := p.storage.(*table); ok {
		return // its variable's one store is of the constant that it holds
	}
	if v.shape.bulky() {
		l.copy(p, v.at)
		return
	}
	l.sink(p.flaw)
	p.storage.store(l, p, p.layout.leaves(p.shape), l.split(l.convert(v, p.shape)))
}

// copy moves a value of any size, with loops for large arrays.
func (l *lowerer) copy(to, from *pointer) {
	l.validateSize()
	t := from.shape
	switch {
	case !t.bulky():
		l.write(to, l.view(from))
	case t.Kind != to.shape.Kind || t.count != to.shape.count:
		l.fail("it has %v where it needs %v", t, to.shape)
	case t.count == 0:
		l.fail("a runtime array cannot be copied")
	case t.parts > maxCopyParts:
		l.fail("it copies past the limit of %d scalars", maxCopyParts)
	case t.Kind == spirv.Struct:
		for i := range t.count {
			l.copy(l.part(to, i), l.part(from, i))
		}
	default:
		l.nested(func() {
			l.b.For(l.b.Int(int32(t.count)), func(i ir.Int) {
				target, source := *to, *from
				l.enter(&target, intCell(i))
				l.enter(&source, intCell(i))
				l.copy(&target, &source)
			})
		})
	}
}
