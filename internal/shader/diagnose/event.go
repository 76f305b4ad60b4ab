package diagnose

import (
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// An EventKind says what an Event tells of its instruction. One run of an instruction may have several events.
type EventKind uint8

// The kinds of event.
const (
	Ran      EventKind = iota // and there is nothing more to tell
	Called                    // the callee's events follow, and then the result of the call
	Gave                      // the part of its result at Path is Value
	Pointed                   // its result points to the part at Path of what its first operand points to
	Held                      // the part at Path of what Pointer points to is now Value
	Remarked                  // Text tells of a texel, a discard or the fixed functions
	Printed                   // Text is from debugPrintfEXT
	Faulted                   // it made a bad value, which may yet prove harmless
	Spoilt                    // the values of Faults have reached it, and so are findings
)

// A Form is the structure of a value. A scalar has no parts.
type Form struct {
	Type   *spirv.Type
	Scalar numeric.Type
	Parts  []*Form
}

// A Scalar is a recorded number or boolean. The zero Scalar stands for none.
type Scalar struct {
	Bits   uint64
	Type   numeric.Type
	Signed bool
}

func (s Scalar) String() string {
	p := part{value: numeric.Scalar{Type: s.Type}, signed: s.Signed}
	return p.spell(s.Bits)
}

// A Site is what is the same for all events of one piece of lane code.
type Site struct {
	Kind    EventKind
	At      *spirv.Instruction // nil for the fixed functions, and before the entry point
	Pointer spirv.ID
	Form    *Form // of Value

	indices     int // in Path
	words       int // in all
	name, value Text
	fault       uint32
}

// An Event is one thing that an invocation did.
type Event struct {
	*Site
	data   []uint32
	record *record
}

// Records reports whether Record does anything.
func (p *Probe) Records() bool { return p != nil && p.records }

// Begin names the entry point whose events are recorded.
func (p *Probe) Begin(entry *spirv.EntryPoint) { p.entry = entry }

// Record adds an event to the replay of the chosen invocation, where it is active.
func (p *Probe) Record(site Site, path []ir.Int, value []numeric.Scalar) {
	var text Text
	for _, x := range value {
		text.parts = append(text.parts, part{value: x})
	}
	site.indices = len(path)
	p.record(site, text.words(append([]ir.Int(nil), path...)))
}

func (p *Probe) record(site Site, words []ir.Int) {
	if !p.records {
		return
	}
	site.words = len(words)
	p.line(Place{}, words, func(r *record, _ Location, words []uint32) {
		r.events, r.words = append(r.events, &site), append(r.words, words[:site.words]...)
	})
}

func (p *Probe) recordText(kind EventKind, at Place, name, value Text) {
	p.record(Site{Kind: kind, At: at.Instruction, name: name, value: value}, value.words(name.words(nil)))
}

// Path returns the indices that lead to a part of a composite.
func (e Event) Path() []uint32 { return e.data[:e.indices] }

// Value returns the scalars of the value in order, appended to a slice.
func (e Event) Value(to []Scalar) []Scalar {
	to, _ = e.Form.decode(to, e.data[e.indices:])
	return to
}

func (f *Form) decode(to []Scalar, words []uint32) ([]Scalar, []uint32) {
	for _, part := range f.Parts {
		to, words = part.decode(to, words)
	}
	switch {
	case f.Scalar == 0:
		return to, words
	case f.Scalar.Wide():
		return append(to, Scalar{uint64(words[0]) | uint64(words[1])<<32, f.Scalar, f.Type.Signed}), words[2:]
	}
	return append(to, Scalar{uint64(words[0]), f.Scalar, f.Type.Signed}), words[1:]
}

// Text returns the two sides of a remark, a printed line as value, or the operands of a fault as value.
func (e Event) Text() (name, value string) {
	name, words := e.name.spell(e.data)
	value, _ = e.value.spell(words)
	return name, value
}

// Faults returns the fault of a Faulted event, or those of a Spoilt one.
func (e Event) Faults() (faults []Fault) {
	g := e.record.probe.log
	if e.Kind == Faulted {
		return []Fault{g.sites[e.fault-1].Fault}
	}
	for _, flaw := range e.data {
		if flaw != 0 {
			faults = append(faults, g.sites[flaw&siteMask-1].Fault)
		}
	}
	return faults
}

// FindingOf describes a fault of a Spoilt event.
func (e Event) FindingOf(f Fault, operands string) Finding {
	s := site{siteKey: siteKey{Fault: f}, count: 1, first: e.record.who, operands: operands}
	s.reaches = Place{e.record.probe.entry.Module, e.At}
	return s.finding()
}
