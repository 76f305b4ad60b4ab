package ir

import "slices"

// Loops are unrolled while they stay small enough for the CPU's cache of decoded instructions.
const (
	maxUnrolledTrips = 32
	maxUnrolledSize  = 1200
	alikeTrip        = 7  // the iteration that is compared with the one before it
	minRolledSize    = 16 // of a body that hides the cost of counting and jumping
)

// loopMemory is what earlier attempts at a loop have shown, so that nested loops are not retried at every level.
type loopMemory struct {
	rolled   bool
	parks    bool     // some lanes leave before others
	varying  []bool   // for each assigned variable: it differs between lanes at the top of some iteration
	steps    []uint32 // for each assigned variable: what an iteration seems to add to it, or 0
	copies   int      // of the body in one turn of the rolled loop, or 0 until that is decided
	attempts int
}

func (c *converger) memoryOf(loop scopeID) *loopMemory {
	if memory := c.loops[loop]; memory != nil {
		return memory
	}
	vars, long := c.survey.scopes[loop].assigned, c.b.scopes[loop].end-c.b.scopes[loop].start > 4*maxUnrolledSize
	memory := &loopMemory{rolled: !c.optimize || long, parks: !c.optimize, steps: make([]uint32, len(vars))}
	for _, v := range vars {
		memory.varying = append(memory.varying, !c.optimize || c.survey.vars[v].varying)
	}
	if !c.optimize {
		memory.copies = 1
	}
	c.loops[loop] = memory
	return memory
}

func (c *converger) loop(id scopeID) {
	f, memory := c.enter(id), c.memoryOf(id)
	f.isLoop, f.memory = true, memory
	start := c.checkpoint()
	retry := func() {
		c.rollBack(start)
		f.end, f.hasParked = join{}, false
	}
	if !memory.rolled && !c.unroll(f) {
		memory.rolled, memory.parks = true, f.hasParked || c.active() != f.entry
		retry()
	}
	for memory.rolled && !c.roll(f) {
		retry()
	}
	c.leave(f)
}

// unroll replays a loop iteration by iteration, and reports whether constants ended it soon enough.
func (c *converger) unroll(f *frame) bool {
	f.unrolling = true
	defer func() { f.unrolling = false }()
	// The second limit keeps a program of many small loops from growing without bound.
	limit := min(c.last()+maxUnrolledSize, Ref(2*c.b.Len()+8*maxUnrolledSize))
	before := c.snapshot(f.vars)
	loopStart, previousStart := c.last()+1, Ref(0)
	for trip := range maxUnrolledTrips + 1 {
		f.counted = false
		start := c.last() + 1
		c.body(f.scope)
		if !c.reachable {
			return true
		}
		if trip == 0 {
			c.noteSteps(f, before)
		}
		if !f.counted || c.last() > limit {
			break
		}
		if trip == alikeTrip && c.onlyRepeats(f, loopStart, previousStart, start) {
			break
		}
		previousStart = start
	}
	return false
}

// onlyRepeats reports whether the last two iterations, which begin at first and second, are the same code. The counter
// has then folded into nothing, and unrolling would only crowd the CPU's cache.
func (c *converger) onlyRepeats(f *frame, loopStart, first, second Ref) bool {
	isComputed := func(r Ref) bool { return r >= loopStart && c.Insts[r].Op != OpConst }
	computed := func(from, to Ref) (refs []Ref) {
		for r := from; r < to; r++ {
			if isComputed(r) {
				refs = append(refs, r)
			}
		}
		return refs
	}
	sameOperand := func(a, b Ref) bool { return a == b || isComputed(a) && isComputed(b) }
	sameInst := func(a, b Ref) bool {
		x, y := &c.Insts[a], &c.Insts[b]
		return x.Op == y.Op && x.Imm == y.Imm && slices.EqualFunc(c.Args(a), c.Args(b), sameOperand)
	}
	earlier, later := computed(first, second), computed(second, c.last()+1)
	fillsArrays := len(c.survey.scopes[f.scope].stores) > 0
	return len(later) >= minRolledSize && !fillsArrays && slices.EqualFunc(earlier, later, sameInst)
}

// roll emits a loop without unrolling it, on optimistic assumptions, and reports whether they held: that variables
// which enter it uniform stay so, that all lanes leave together, and that counters keep their steps.
func (c *converger) roll(f *frame) bool {
	memory, carried := f.memory, c.carriedSlots(f)
	entering := c.valuesOf(carried)
	params := len(f.vars)
	if memory.parks {
		params = len(carried)
	}
	c.startLoop(f, carried[:params])
	for n := range max(memory.copies, 1) {
		f.unrolling = n > 0
		c.body(f.scope)
	}
	f.unrolling = false
	if !c.reachable {
		return true
	}
	next := c.valuesOf(carried)
	c.Insts[f.label].Imm = uint32(c.append(Inst{Op: OpJump, Imm: uint32(f.label)}, next[:params]...))
	c.reachable = false

	held := c.variablesHeld(f, next)
	if !slices.Equal(next[params:], entering[params:]) {
		memory.parks, held = true, false
	}
	if held && memory.copies == 0 {
		memory.copies = c.copiesToMerge(f)
		return memory.copies == 1
	}
	return held
}

func (c *converger) valuesOf(slots []slot) []Ref {
	values := make([]Ref, len(slots))
	for i, s := range slots {
		values[i] = c.values[s]
	}
	return values
}

// startLoop emits the label of a rolled loop, with a parameter for each of the slots.
func (c *converger) startLoop(f *frame, carried []slot) {
	f.label, f.firstTest, f.nonNegative = c.last()+2, 0, 0
	c.append(Inst{Op: OpJump, Imm: uint32(f.label)}, c.valuesOf(carried)...)
	c.lastWrite = c.append(Inst{Op: OpLabel})
	for i, s := range carried {
		first := c.values[s]
		flags := c.Insts[first].Flags & (Mask | Uniform | Scattered)
		if i >= len(f.vars) || f.memory.varying[i] {
			flags &^= Uniform
		}
		param := c.append(Inst{Op: OpParam, Flags: flags})
		if i < len(f.vars) && f.memory.steps[i] != 0 {
			step := int32(f.memory.steps[i]) * int32(max(f.memory.copies, 1))
			c.zeros[param] = min(c.zeros[first], lowZeros(step), wordBits-1)
		}
		c.set(s, param)
	}
	for _, array := range c.survey.scopes[f.scope].stores {
		c.forgetArray(array)
	}
}

// variablesHeld checks the guesses about a loop's variables against their next values, and drops those that failed.
func (c *converger) variablesHeld(f *frame, next []Ref) bool {
	memory, held := f.memory, true
	for i := range f.vars {
		param := f.label + 1 + Ref(i)
		if c.uniform(param) && !c.uniform(next[i]) {
			memory.varying[i], held = true, false
		}
		if c.zeros[next[i]] < c.zeros[param] || param == f.nonNegative && c.bound[next[i]] >= signBit {
			memory.steps[i], held = 0, false
		}
	}
	// Give up on all assumptions after a few attempts: a chain of variables that copy each other would need one for
	// each.
	const patience = 3
	if !held {
		memory.attempts++
	}
	if !held && memory.attempts >= patience {
		memory.varying = slices.Repeat([]bool{true}, len(f.vars))
		clear(memory.steps)
	}
	return held
}

// carriedSlots lists what an iteration may change: the loop's variables first.
func (c *converger) carriedSlots(loop *frame) []slot {
	var slots []slot
	for _, v := range loop.vars {
		slots = append(slots, varSlot(v))
	}
	slots = append(slots, activeSlot)
	for _, f := range c.frames {
		if slices.Contains(c.survey.scopes[loop.scope].exits, f.scope) {
			for s := f.parked; s < f.saved(len(f.vars)); s++ {
				slots = append(slots, s)
			}
		}
	}
	return slots
}
