package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// maxRecordedElements is how much is recorded of an array that is set or copied as a whole.
const maxRecordedElements = 256

// recordEntry records what the inputs, uniforms and initialised variables hold when the shader starts.
func (l *lowerer) recordEntry() {
	if !l.probe.Records() {
		return
	}
	l.probe.Begin(l.Entry)
	for _, v := range l.variables() {
		l.in = l.module.Def(v.ID)
		p := l.values[l.in.Index].at
		if p != nil && !p.descriptors && l.startsKnown(v) {
			l.recordMemory(diagnose.Site{Kind: diagnose.Held, Pointer: v.ID}, nil, p)
		}
	}
}

// startsKnown leaves out memory that other invocations may write, and blocks of built-ins, which may lack members.
func (l *lowerer) startsKnown(v *spirv.Variable) bool {
	switch v.Storage {
	case grammar.StorageClassInput:
		inner := v.Type.Innermost()
		return len(inner.Members) == 0 || !inner.Members[0].Decorations.Has(grammar.DecorationBuiltIn)
	case grammar.StorageClassUniform:
		return v.Type.Decorations.Has(grammar.DecorationBlock)
	case grammar.StorageClassPushConstant:
		return true
	case grammar.StorageClassPrivate:
		return v.Initializer != 0
	}
	return false
}

// recordRun records an instruction that has no value to tell of.
func (l *lowerer) recordRun(kind diagnose.EventKind, in *spirv.Instruction) {
	if l.probe.Records() {
		l.probe.Record(diagnose.Site{Kind: kind, At: in}, nil, nil)
	}
}

// record records an instruction that has just been lowered.
func (l *lowerer) record(in *spirv.Instruction) {
	holds := func(pointer spirv.ID) diagnose.Site {
		return diagnose.Site{Kind: diagnose.Held, At: in, Pointer: pointer}
	}
	switch {
	case !l.module.Runs(in):
	case in.Op == grammar.OpStore:
		l.recordValue(holds(in.ID(0)), l.operand(1))
	case in.Op == grammar.OpVariable:
		l.recordValue(holds(in.Result), l.operand(1))
	case in.Op == grammar.OpCopyMemory:
		l.recordMemory(holds(in.ID(0)), nil, l.pointerOperand(0))
	case in.Op == grammar.OpAccessChain, in.Op == grammar.OpInBoundsAccessChain:
		l.probe.Record(diagnose.Site{Kind: diagnose.Pointed, At: in}, l.chainIndices(in), nil)
	case in.Op == grammar.OpExtInst && l.setName(in) == spirv.SetGLSL && storesSecondResult(in):
		l.recordMemory(holds(in.ID(extOperand+1)), nil, l.pointerOperand(extOperand+1))
		fallthrough
	default:
		l.recordResult(in)
	}
}

func (l *lowerer) recordResult(in *spirv.Instruction) {
	l.recordValue(diagnose.Site{Kind: diagnose.Gave, At: in}, l.values[in.Index])
}

// chainIndices returns the indices of an access chain, as they are once clamped.
func (l *lowerer) chainIndices(in *spirv.Instruction) (indices []ir.Int) {
	t := l.pointerOperand(0).shape
	for i := 1; i < len(in.Args); i++ {
		index := l.scalar(i, spirv.Int)
		switch {
		case t.Kind == spirv.Struct:
			member, _ := index.Constant()
			indices, t = append(indices, index.Index()), t.members[member]
		case t.count > 0:
			indices, t = append(indices, l.clampIndex(index, t.count)), t.elem
		default:
			indices, t = append(indices, index.Index()), t.elem
		}
	}
	return indices
}

func (l *lowerer) recordValue(site diagnose.Site, v value) {
	switch {
	case v.shape == nil || v.shape.handles || v.shape.Kind == spirv.Void:
		l.recordRun(diagnose.Ran, site.At)
	case v.shape.bulky():
		l.recordMemory(site, nil, v.at)
	default:
		site.Form = recordedForm(v.shape)
		l.probe.Record(site, nil, scalarsOf(l.split(v)))
	}
}

// recordMemory records what p points to, as the part at path of a value. Large ones go piece by piece.
func (l *lowerer) recordMemory(site diagnose.Site, path []ir.Int, p *pointer) {
	t := p.shape
	switch {
	case t.handles, t.unsupported != "", t.Kind == spirv.RuntimeArray:
	case !t.bulky():
		// The shader makes no such read, so a check must not see it.
		checks, watch := l.checks, l.watch
		l.checks, l.watch = false, nil
		cells := p.storage.load(l, p, p.layout.leaves(t))
		l.checks, l.watch = checks, watch
		site.Form = recordedForm(t)
		l.probe.Record(site, path, scalarsOf(cells))
	case t.Kind == spirv.Struct:
		for i := range t.count {
			l.recordMemory(site, append(slices.Clip(path), l.b.Int(int32(i))), l.part(p, i))
		}
	default:
		l.when(l.probe.Chosen(), func() {
			l.b.For(l.b.Int(int32(min(t.count, maxRecordedElements))), func(i ir.Int) {
				element := *p
				l.enter(&element, intCell(i))
				l.recordMemory(site, append(slices.Clip(path), i), &element)
			})
		})
	}
}

func recordedForm(t *shape) *diagnose.Form {
	form := &diagnose.Form{Type: t.Type}
	if t.count == 0 && len(t.leaves) == 1 {
		form.Scalar = t.leaves[0].typ
	}
	for i := range t.count {
		part, _ := t.part(i)
		form.Parts = append(form.Parts, recordedForm(part))
	}
	return form
}
