package lower

import (
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
)

// An output that is never written does no harm until something uses it. So its flaw waits: for the fixed functions
// to Require it, or for the next stage to read it. That stage learns of it from masks, which have a bit for each
// component of each location, and travel as outputs at locations that no shader can declare.

// maskPlace returns where the mask for a component lies, and its bit there.
func maskPlace(location, component int) (maskLocation, maskComponent int, bit uint32) {
	n := 4*location + component
	return maxLocations + n/128, n / 32 % 4, 1 << (n % 32)
}

// checkOutput makes findings of the flaws of an output's scalar, and returns the flaw that has to wait.
func (l *lowerer) checkOutput(at port, c cell) (waiting diagnose.Flaw) {
	if !l.checks {
		return waiting
	}
	blank, rest := c.flaw.SplitBlank()
	if at.isBuiltIn && at.builtIn != grammar.BuiltInPointSize {
		rest = c.flaw
	}
	l.sink(rest)
	return blank
}

// maskUnwritten fills in Outputs.Unwritten.
func (l *lowerer) maskUnwritten(outputs *Outputs) {
	for _, out := range outputs.Values {
		if !out.blank.Possible() {
			continue
		}
		location, component, bit := maskPlace(out.Location, out.Component)
		word := ir.Select(out.blank.NonZero(), l.b.Uint(bit), l.zero())
		last := len(outputs.Unwritten) - 1
		if last >= 0 && outputs.Unwritten[last].Location == location && outputs.Unwritten[last].Component == component {
			outputs.Unwritten[last].Value = ir.Value(ir.Int(outputs.Unwritten[last].Value).Or(word))
		} else {
			mask := Output{Location: location, Component: component, Kind: Unsigned, Value: ir.Value(word)}
			outputs.Unwritten = append(outputs.Unwritten, mask)
		}
	}
}

// Require says that the active lanes put an output to use, so that it is a finding if they have not written it.
func (o *Outputs) Require(out Output) {
	if out.blank.Possible() {
		o.probe.Sink(out.place, o.Discarded.Not(), out.blank)
	}
}

// inputFlaw is the flaw of a fragment's input that one of the vertices behind it has not written.
func (l *lowerer) inputFlaw(name string, p port) diagnose.Flaw {
	if !l.checks || p.isBuiltIn || l.Entry.Model != grammar.ExecutionModelFragment {
		return diagnose.Flaw{}
	}
	location, component, bit := maskPlace(p.Location, p.Component)
	mask := func(from Interpolation) ir.Int {
		return ir.Int(l.config.Inputs.Input(Input{
			Location: location, Component: component, Kind: Unsigned, Interpolation: from,
		}))
	}
	ofVertex := func(vertex int) ir.Int { return mask(Interpolation{Vertex: l.b.Int(int32(vertex))}) }
	var unwritten ir.Int
	switch {
	case p.vertex >= 0:
		unwritten = ofVertex(min(p.vertex, 2))
	case p.Flat:
		unwritten = mask(Interpolation{Flat: true})
	default:
		unwritten = ofVertex(0).Or(ofVertex(1)).Or(ofVertex(2))
	}
	flaw := l.probe.Flaw(l.fault(diagnose.Uninitialised, "it reads "+name+", which the stage before has not written"))
	return diagnose.Choose(unwritten.AndConst(bit).NonZero(), flaw, diagnose.Flaw{})
}
