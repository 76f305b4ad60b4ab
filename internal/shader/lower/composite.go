package lower

import (
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

func (l *lowerer) undefined(*spirv.Instruction) {
	v := l.null(l.resultShape())
	if l.checks {
		spoil(v.cells, l.probe.Flaw(l.fault(diagnose.Uninitialised, "the value is undefined")))
	}
	l.define(v)
}

func (l *lowerer) copyObject(*spirv.Instruction) { l.define(l.operand(0)) }

// freeze lowers OpFreezeKHR, which makes an undefined value an ordinary one.
func (l *lowerer) freeze(in *spirv.Instruction) {
	if l.resultShape().bulky() {
		l.copyObject(in)
		return
	}
	l.defineCells(l.cellsOf(scalarsOf(l.split(l.operand(0))))...)
}

func (l *lowerer) construct(in *spirv.Instruction) {
	t := l.resultShape()
	if t.matrix != nil {
		l.replicate(in)
		return
	}
	if t.bulky() {
		if len(in.Args) != t.count {
			l.fail("%v has %d parts", t, t.count)
		}
		held := l.allocate(t, false)
		for i := range in.Args {
			l.write(l.part(held, i), l.operand(i))
		}
		l.define(l.view(held))
		return
	}
	cells := l.newCells(len(t.leaves))[:0]
	for i := range in.Args {
		cells = append(cells, l.split(l.operand(i))...)
	}
	l.defineCells(cells...)
}

// replicate lowers the instructions that fill a composite with copies of one value.
func (l *lowerer) replicate(*spirv.Instruction) {
	t, part := l.resultShape(), l.operand(0)
	switch {
	case t.count == 0:
		l.fail("%v is not a composite of fixed size", t)
	case !t.bulky():
		l.defineCells(slices.Repeat(l.split(part), t.count)...)
	case t.Kind == spirv.Struct:
		held := l.allocate(t, false)
		for i := range t.count {
			l.write(l.part(held, i), part)
		}
		l.define(l.view(held))
	default:
		held := l.allocate(t, false)
		l.nested(func() {
			l.b.For(l.b.Int(int32(t.count)), func(i ir.Int) {
				element := *held
				l.enter(&element, intCell(i))
				l.write(&element, part)
			})
		})
		l.define(l.view(held))
	}
}

func (l *lowerer) validPart(t *shape, index uint32) int {
	if index >= uint32(t.count) {
		l.fail("%v has no part %d", t, index)
	}
	return int(index)
}

// locate returns the shape of a part of a split value, and where its cells start.
func (l *lowerer) locate(t *shape, path []uint32) (*shape, int) {
	start := 0
	for _, index := range path {
		part, at := t.part(l.validPart(t, index))
		t, start = part, start+at
	}
	return t, start
}

func (l *lowerer) descend(p *pointer, path []uint32) *pointer {
	for _, index := range path {
		p = l.part(p, l.validPart(p.shape, index))
	}
	return p
}

func (l *lowerer) extract(in *spirv.Instruction) {
	whole := l.operand(0)
	if whole.shape.bulky() {
		l.define(l.view(l.descend(whole.at, in.Args[1:])))
		return
	}
	part, start := l.locate(whole.shape, in.Args[1:])
	l.defineCells(l.split(whole)[start:][:len(part.leaves)]...)
}

func (l *lowerer) insert(in *spirv.Instruction) {
	object, whole := l.operand(0), l.operand(1)
	if whole.shape.bulky() {
		held := l.allocate(whole.shape, false)
		l.write(held, whole)
		l.write(l.descend(held, in.Args[2:]), object)
		l.define(l.view(held))
		return
	}
	part, start := l.locate(whole.shape, in.Args[2:])
	cells := l.newCells(len(whole.shape.leaves))
	copy(cells, l.split(whole))
	copy(cells[start:], l.split(l.convert(object, part)))
	l.defineCells(cells...)
}

func (l *lowerer) vectorOperand(i int) []cell {
	v := l.operand(i)
	if v.shape.Kind != spirv.Vector {
		l.fail("%s is not a vector", l.module.Describe(l.in.ID(i)))
	}
	return v.cells
}

func (l *lowerer) shuffle(in *spirv.Instruction) {
	first, second := l.vectorOperand(0), l.vectorOperand(1)
	cells := l.newCells(len(in.Args) - 2)
	for i, pick := range in.Args[2:] {
		n := uint32(len(first))
		switch {
		case pick == math.MaxUint32:
			cells[i] = l.zeros([]leaf{{typ: first[0].Type}})[0]
		case pick < n:
			cells[i] = first[pick]
		case pick-n < uint32(len(second)):
			cells[i] = second[pick-n]
		default:
			l.fail("its vectors have no component %d", pick)
		}
	}
	l.defineCells(cells...)
}

func (l *lowerer) extractDynamic(*spirv.Instruction) {
	cells := l.vectorOperand(0)
	index := l.clampIndex(l.scalar(1, spirv.Int), len(cells))
	picked := cells[0]
	for i := 1; i < len(cells); i++ {
		picked = choose(index.Eq(l.b.Int(int32(i))), cells[i], picked)
	}
	picked.flaw = picked.flaw.With(l.indexFlaw(l.scalar(1, spirv.Int), l.operand(0).shape))
	l.defineCells(picked)
}

func (l *lowerer) insertDynamic(*spirv.Instruction) {
	old := l.vectorOperand(0)
	component := l.convert(l.operand(1), l.operand(0).shape.elem).cells[0]
	index := l.clampIndex(l.scalar(2, spirv.Int), len(old))
	cells := l.newCells(len(old))
	for i := range cells {
		cells[i] = choose(index.Eq(l.b.Int(int32(i))), component, old[i])
	}
	l.defineCells(spoil(cells, l.indexFlaw(l.scalar(2, spirv.Int), l.operand(0).shape))...)
}

func (l *lowerer) selectValue(*spirv.Instruction) {
	t := l.resultShape()
	conditions := l.components(0, spirv.Bool)
	yes, no := l.convert(l.operand(1), t), l.convert(l.operand(2), t)
	if len(conditions) > 1 && (t.Kind != spirv.Vector || t.count != len(conditions)) {
		l.fail("its condition does not fit type %v", t)
	}
	if t.bulky() {
		held := l.allocate(t, false)
		l.write(held, no)
		l.when(conditions[0].Bool(), func() { l.write(held, yes) })
		l.define(l.view(held))
		return
	}
	cells := l.newCells(len(t.leaves))
	a := l.split(yes)
	b := l.split(no)
	for i := range cells {
		condition := conditions[i%len(conditions)]
		cells[i] = choose(condition.Bool(), a[i], b[i])
		cells[i].flaw = cells[i].flaw.With(condition.flaw)
	}
	l.defineCells(cells...)
}

// comparePointers lowers OpPtrEqual and OpPtrNotEqual.
func (l *lowerer) comparePointers(in *spirv.Instruction) {
	first := l.operand(0)
	a, b := l.split(first), l.split(l.convert(l.operand(1), first.shape))
	differ := l.b.Bool(false)
	for i := range a {
		differ = differ.Or(numeric.Eq(a[i].Scalar, b[i].Scalar).Not())
	}
	if in.Op == grammar.OpPtrEqual {
		differ = differ.Not()
	}
	l.defineCells(boolCell(differ))
}
