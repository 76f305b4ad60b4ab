package lower

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// The files check*.go and watch.go have what is emitted only when the probe checks for undefined behaviour.

func (l *lowerer) fault(kind diagnose.Kind, message string) diagnose.Fault {
	return diagnose.Fault{At: l.place(), Kind: kind, Message: message}
}

// flawWhere returns the flaw of a fault of the current instruction, in the lanes where it happens.
func (l *lowerer) flawWhere(where ir.Bool, kind diagnose.Kind, message string, operands diagnose.Text) diagnose.Flaw {
	if happens, known := ir.Value(where).Constant(); known && happens == 0 {
		return diagnose.Flaw{}
	}
	fault := l.fault(kind, message)
	if l.screen != nil {
		return diagnose.Choose(where, l.probe.Suspicion(fault), diagnose.Flaw{})
	}
	l.probe.Explain(fault, where, operands)
	return diagnose.Choose(where, l.probe.Flaw(fault), diagnose.Flaw{})
}

// sink makes findings of flaws that reach the current instruction.
func (l *lowerer) sink(flaws ...diagnose.Flaw) {
	if l.screen != nil {
		l.screen.suspectFlaws(l.discarded().Not(), flaws...)
	} else if l.checks {
		l.probe.Sink(l.place(), l.discarded().Not(), flaws...)
	}
}

func (l *lowerer) sinkCells(cells ...cell) {
	if !l.checks {
		return
	}
	flaws := make([]diagnose.Flaw, len(cells))
	for i, c := range cells {
		flaws[i] = c.flaw
	}
	l.sink(flaws...)
}

func flawOf(cells []cell) (all diagnose.Flaw) {
	for _, c := range cells {
		all = all.With(c.flaw)
	}
	return all
}

// spoil adds a flaw to cells that nothing else shares yet.
func spoil(cells []cell, flaw diagnose.Flaw) []cell {
	for i := range cells {
		cells[i].flaw = cells[i].flaw.With(flaw)
	}
	return cells
}

// operandFlaw returns the flaws of all operands of the current instruction as one.
func (l *lowerer) operandFlaw() (all diagnose.Flaw) {
	if !l.checks {
		return all
	}
	l.module.EachID(l.in, func(id spirv.ID) {
		if l.module.Def(id).Op == grammar.OpExtInstImport {
			return
		}
		v := l.value(id)
		all = all.With(flawOf(v.cells))
		if v.at != nil {
			all = all.With(v.at.flaw)
		}
	})
	return all
}

// indexFlaw is the flaw of what is reached by an index into t.
func (l *lowerer) indexFlaw(index cell, t *shape) diagnose.Flaw {
	if !l.checks || t.count == 0 || t.Kind == spirv.Struct {
		return index.flaw
	}
	operands := diagnose.Say("index ").Scalar(index.Scalar, true).Say(", length ").Int(l.b.Int(int32(t.count)))
	outside := index.Index().GreaterEqU(l.b.Int(int32(t.count)))
	return index.flaw.With(l.flawWhere(outside, diagnose.OutOfRange, "the index is outside "+t.String(), operands))
}

// descriptorFlaw is the flaw of an index past the descriptors that are bound to a runtime array.
func (l *lowerer) descriptorFlaw(index cell, p *pointer) diagnose.Flaw {
	if !l.checks || !p.descriptors || p.shape.count > 0 || p.shape.elem.isArray() {
		return diagnose.Flaw{}
	}
	var v *spirv.Variable
	switch s := p.storage.(type) {
	case *memory:
		v = s.variable
	case *resource:
		v = l.Uses[s.number-1].Variable
	}
	if v == nil {
		return diagnose.Flaw{}
	}
	last := l.config.Resources.LastIndex(v)
	operands := diagnose.Say("index ").Scalar(index.Scalar, true).Say(", length ").Int(last.AddConst(1))
	return l.flawWhere(index.Index().GreaterU(last), diagnose.OutOfRange, "the index is outside "+v.Name, operands)
}

// levelFlaw is the flaw of a query about a level that the image does not have.
func (l *lowerer) levelFlaw(image filter.Image, level ir.Int) diagnose.Flaw {
	if !l.checks || !ir.Value(level).Valid() {
		return diagnose.Flaw{}
	}
	levels := image.Levels()
	operands := diagnose.Say("level ").Int(level).Say(" of ").Int(levels)
	outside := level.GreaterEqU(levels).And(levels.NonZero()) // a null descriptor has none, and a size of zero
	return l.flawWhere(outside, diagnose.OutOfRange, "the image has no such level", operands)
}

// checkTerminator makes a finding of a block that promises not to be reached.
func (l *lowerer) checkTerminator(in *spirv.Instruction) {
	if l.checks && in.Op == grammar.OpUnreachable {
		l.in = in
		l.sink(l.probe.Flaw(l.fault(diagnose.Domain, "OpUnreachable is reached")))
	}
}

// slopeFlaw is the flaw of a difference between two lanes of a quad, in which x has a flaw.
func (l *lowerer) slopeFlaw(x diagnose.Flaw, vertical, fine bool) diagnose.Flaw {
	if !x.Possible() {
		return x
	}
	to, from := slopeEnds(l.probe.Export(x, l.group.Size).Int, vertical, fine)
	return diagnose.Flaw{Int: to}.With(diagnose.Flaw{Int: from})
}

// unwritten is the flaw of a read from a variable, in the lanes that have not written there.
func (l *lowerer) unwritten(name string) diagnose.Flaw {
	message := "it reads " + name + " before anything is written there"
	if l.in.Op == grammar.OpVariable { // outputs are collected at their declarations
		message = "the shader ends without writing all of " + name
	}
	return l.probe.Flaw(l.fault(diagnose.Uninitialised, message))
}

// strayFlaw is the flaw of a pointer that arithmetic has moved out of workgroup memory.
func (l *lowerer) strayFlaw(p *pointer) diagnose.Flaw {
	at, size := p.address(l.b, 1), p.layout.extent(p.shape)
	operands := diagnose.Say("byte ").Int(at).Say(" of ").Int(l.b.Int(int32(l.workgroupExtent)))
	outside := at.GreaterU(l.b.Int(int32(max(l.workgroupExtent-size, 0))))
	return l.flawWhere(outside, diagnose.OutOfRange, "the access is outside workgroup memory", operands)
}

// boundsFlaw is the flaw of an access that does not fit its buffer.
func (l *lowerer) boundsFlaw(m *memory, p *pointer, r ir.Region, at ir.Int) diagnose.Flaw {
	if l.checks && m.isWorkgroup && p.loose() {
		return l.strayFlaw(p)
	}
	if !l.checks || !m.isBuffer || l.isRobust(m) {
		return diagnose.Flaw{}
	}
	size, length := l.b.Int(int32(p.layout.extent(p.shape))), r.Size()
	operands := diagnose.Say("byte ").Scalar(intCell(at).Scalar, false).Say(" of ").Int(length)
	return l.flawWhere(at.MinU(length).Add(size).GreaterU(length), diagnose.OutOfRange,
		"the access is past the end of "+m.name(), operands)
}

func (m *memory) name() string {
	switch {
	case m.variable != nil:
		return m.variable.Name
	case m.isBuffer || m.isWorkgroup:
		return "the memory behind a pointer"
	}
	return "an image"
}

// texelFlaw is the flaw of an access to a texel that the image does not have.
func (l *lowerer) texelFlaw(image filter.Image, at filter.Address) diagnose.Flaw {
	if !l.checks || l.config.RobustImages {
		return diagnose.Flaw{}
	}
	operands := diagnose.Say("texel ").Then(intList(at.Coord))
	size := image.Size(ir.Int{})
	if at.Offset != nil {
		operands = operands.Say(", offset ").Then(intList(at.Offset))
	}
	if ir.Value(at.Level).Valid() {
		operands = operands.Say(", level ").Int(at.Level)
	}
	if ir.Value(at.Sample).Valid() {
		operands = operands.Say(", sample ").Int(at.Sample)
	}
	operands = operands.Say(", size ").Then(intList(size[:len(at.Coord)]))
	return l.flawWhere(image.InRange(at).Not(), diagnose.OutOfRange, "the texel is outside the image", operands)
}

// quadFlaw is the flaw of a derivative in a quad of which only some lanes are active.
func (l *lowerer) quadFlaw() diagnose.Flaw {
	if !l.checks || !l.Derivatives || l.depth == 0 && !l.kills {
		return diagnose.Flaw{}
	}
	active := l.b.Active().ToInt()
	active = active.Add(ir.Quad(active, 1, 0, 3, 2))
	active = active.Add(ir.Quad(active, 2, 3, 0, 1))
	return l.flawWhere(active.Less(l.b.Int(4)), diagnose.DivergentDerivative,
		"it needs a derivative where control flow differs within the quad",
		diagnose.Text{}.Int(active).Say(" of 4 invocations are here"))
}
