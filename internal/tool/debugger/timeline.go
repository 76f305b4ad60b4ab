package debugger

import (
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// A timeline is every step of the traced invocations, one invocation after another.
type timeline struct {
	steps    []step
	findings map[int][]diagnose.Finding // by the step at which each began
	console  map[int]string             // what each step prints
}

// A step is one run of an instruction. A call is two: one into the callee, and one that takes its result.
type step struct {
	in         *spirv.Instruction
	frame      *frame
	startsLine bool
}

// An invocation is what the frames of one run of a shader share.
type invocation struct {
	name    string
	entry   *spirv.EntryPoint
	listing *listing
	globals map[spirv.ID]*node
}

// A frame is one call of a function.
type frame struct {
	*invocation
	function  *spirv.Function
	caller    *frame
	call      *spirv.Instruction
	depth     int
	firstLine int // the step that starts it, or -1

	values   map[spirv.ID]*node // results, and what variables and pointer parameters hold
	pointers map[spirv.ID]*node // where access chains pointed last
	samples  []sample
}

// A sample is one run of a sampling instruction.
type sample struct {
	step   int
	texels []diagnose.Event
}

// value returns the node of a result, making it if need be.
func (f *frame) value(in *spirv.Instruction) *node {
	if f.values[in.Result] == nil {
		f.values[in.Result] = &node{typ: in.Type}
	}
	return f.values[in.Result]
}

// target returns what a pointer points to, or nil if it is made from an address or chosen as the shader runs.
func (f *frame) target(pointer spirv.ID) *node {
	m := f.entry.Module
	in, holder := m.Def(pointer), f.values
	switch {
	case in.Op == grammar.OpCopyObject:
		return f.target(in.ID(0))
	case in.Op != grammar.OpVariable:
		return f.pointers[pointer]
	case m.Variable(pointer) != nil:
		holder = f.globals
	}
	if holder[pointer] == nil {
		holder[pointer] = &node{typ: in.Type.Elem}
	}
	return holder[pointer]
}

// A builder adds one invocation to a timeline.
type builder struct {
	*timeline
	frame   *frame
	first   int                        // step of the invocation
	lastRun map[*spirv.Instruction]int // the latest step of each
	lines   []lineRun                  // by depth
	births  map[diagnose.Fault]birth
	found   map[diagnose.Fault]bool
	scalars []diagnose.Scalar
}

// A lineRun is the line that a frame is on, since some step.
type lineRun struct {
	location
	since int
}

// A birth is the latest time that a fault made a bad value.
type birth struct {
	step  int
	event diagnose.Event
}

func newTimeline(replays []diagnose.Replay, all *sources) *timeline {
	t := &timeline{findings: map[int][]diagnose.Finding{}, console: map[int]string{}}
	for _, r := range replays {
		b := builder{
			timeline: t, first: len(t.steps), lastRun: map[*spirv.Instruction]int{},
			births: map[diagnose.Fault]birth{}, found: map[diagnose.Fault]bool{},
		}
		who := &invocation{r.Invocation.String(), r.Entry, all.listingOf(r.Entry.Module), map[spirv.ID]*node{}}
		b.enter(&frame{invocation: who, function: r.Entry.Function})
		for e := range r.Events() {
			b.add(e)
		}
		b.finish(r)
	}
	return t
}

func (b *builder) now() int { return len(b.steps) - 1 }

func (b *builder) enter(f *frame) {
	f.values, f.pointers, f.firstLine = map[spirv.ID]*node{}, map[spirv.ID]*node{}, -1
	b.frame = f
	b.lines = append(b.lines[:f.depth], lineRun{})
}

func (b *builder) add(e diagnose.Event) {
	if b.startsStep(e) {
		b.addStep(e.At)
	}
	f := b.frame
	switch e.Kind {
	case diagnose.Called:
		b.call(e.At)
	case diagnose.Gave:
		b.give(e)
	case diagnose.Pointed:
		f.pointers[e.At.Result] = f.target(e.At.ID(0)).follow(e.Path())
	case diagnose.Held:
		b.set(f.target(e.Pointer), e)
	case diagnose.Remarked:
		b.remark(e)
	case diagnose.Printed:
		_, text := e.Text()
		b.console[b.now()] += strings.TrimRight(text, "\n") + "\n"
	case diagnose.Faulted:
		b.births[e.Faults()[0]] = birth{b.now(), e}
	case diagnose.Spoilt:
		b.confirm(e)
	}
}

// startsStep leaves out findings, since a check also looks at phis and outputs between instructions.
func (b *builder) startsStep(e diagnose.Event) bool {
	switch {
	case e.At == nil, e.At.Op == grammar.OpFunctionParameter, e.Kind == diagnose.Spoilt, e.Kind == diagnose.Faulted:
		return false
	}
	return b.now() < b.first || b.steps[b.now()].in != e.At
}

func (b *builder) addStep(in *spirv.Instruction) {
	if in == b.frame.call {
		b.frame = b.frame.caller
		b.steps = append(b.steps, step{in: in, frame: b.frame})
		return
	}
	f, now := b.frame, len(b.steps)
	at := f.listing.stopAt(in)
	line := &b.lines[f.depth]
	last, hasRun := b.lastRun[in]
	loopsOnLine := hasRun && last >= line.since
	startsLine := at.source != nil && (at != line.location || loopsOnLine)
	if startsLine {
		*line = lineRun{at, now}
	}
	if startsLine && f.firstLine < 0 {
		f.firstLine = now
	}
	b.steps = append(b.steps, step{in, f, startsLine})
	b.lastRun[in] = now
	if changesAtomically(in) && f.target(in.ID(0)) != nil {
		changed := f.target(in.ID(0))
		changed.history = append(changed.history, change{step: now})
	}
}

// changesAtomically reports whether an instruction leaves memory with a value that the invocation does not see.
func changesAtomically(in *spirv.Instruction) bool {
	return in.Op >= grammar.OpAtomicStore && in.Op <= grammar.OpAtomicXor ||
		in.Op == grammar.OpAtomicFAddEXT || in.Op == grammar.OpAtomicFMinEXT || in.Op == grammar.OpAtomicFMaxEXT
}

func (b *builder) call(in *spirv.Instruction) {
	caller := b.frame
	callee := caller.entry.Module.Function(in.ID(0))
	b.enter(&frame{invocation: caller.invocation, function: callee, caller: caller, call: in, depth: caller.depth + 1})
	for i, param := range callee.Params {
		target := caller.target(in.ID(i + 1))
		if target != nil {
			b.frame.pointers[param.Result], b.frame.values[param.Result] = target, target
		}
	}
}

func (b *builder) give(e diagnose.Event) {
	f := b.frame
	if f.pointers[e.At.Result] != nil { // a parameter that is shown as what it points to
		return
	}
	b.set(f.value(e.At), e)
	if e.At.Op != grammar.OpLoad && e.At.Op != grammar.OpAtomicLoad {
		return
	}
	// A load tells what memory holds, unless that is the invocation's own and so has never been written.
	switch f.entry.Module.TypeOf(e.At.ID(0)).Storage {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate:
	default:
		b.set(f.target(e.At.ID(0)), e)
	}
}

func (b *builder) set(n *node, e diagnose.Event) {
	if n != nil {
		b.scalars = e.Value(b.scalars[:0])
		n.follow(e.Path()).set(b.now(), e.Form, b.scalars)
	}
}

func (b *builder) remark(e diagnose.Event) {
	f := b.frame
	if e.At == nil || e.At.Result == 0 { // the fixed functions, a discard or an emitted vertex
		name, value := e.Text()
		b.console[max(b.now(), b.first)] += fmt.Sprintf("%s: %v\n", f.name, diagnose.Step{Name: name, Value: value})
		return
	}
	if len(f.samples) == 0 || f.samples[len(f.samples)-1].step != b.now() {
		f.samples = append(f.samples, sample{step: b.now()})
	}
	latest := &f.samples[len(f.samples)-1]
	latest.texels = append(latest.texels, e)
}

// confirm puts each new finding at the step where its value began.
func (b *builder) confirm(e diagnose.Event) {
	for _, fault := range e.Faults() {
		if b.found[fault] {
			continue
		}
		b.found[fault] = true
		began, hasRun := b.lastRun[fault.At.Instruction]
		operands := ""
		born, isExplained := b.births[fault]
		switch {
		case isExplained:
			_, operands = born.event.Text()
			began = b.stepOf(fault.At.Instruction, born.step)
		case !hasRun || fault.At.Instruction == e.At:
			began = b.stepOf(e.At, b.now())
		}
		b.findings[began] = append(b.findings[began], e.FindingOf(fault, operands))
	}
}

// stepOf returns the step of an instruction that was checked when the latest step was given. Most instructions
// are checked before they are recorded, but branches after.
func (b *builder) stepOf(in *spirv.Instruction, latest int) int {
	isOutput := b.frame.entry.Module.Variable(in.Result) != nil
	if latest >= b.first && (b.steps[latest].in == in || isOutput) {
		return latest
	}
	return latest + 1
}

func (b *builder) finish(r diagnose.Replay) {
	for _, shared := range r.Shared {
		for i := b.first; i < len(b.steps); i++ {
			if b.steps[i].in == shared.At || b.steps[i].in == shared.Other {
				b.findings[i] = append(b.findings[i], shared.Finding)
				break
			}
		}
	}
	if r.Truncated {
		b.console[b.now()] += b.frame.name + ": the recording ends here, at its limit\n"
	}
}
