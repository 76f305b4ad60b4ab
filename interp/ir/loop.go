package ir

import "slices"

// Loops are unrolled while they stay small enough for the CPU's cache of decoded instructions.
const (
	maxUnrolledTrips = 32
	maxUnrolledSize  = 1200
)

// loopMemory is what earlier attempts at a loop have shown, so that nested loops are not retried at every level.
type loopMemory struct {
	rolled   bool
	varying  []bool // for each assigned variable: it differs between lanes at the top of some iteration
	attempts int
}

func (c *converger) loop(id scopeID) {
	memory := c.loops[id]
	if memory == nil {
		memory = &loopMemory{rolled: !c.optimize || c.b.scopes[id].end-c.b.scopes[id].start > 4*maxUnrolledSize}
		for _, v := range c.survey.scopes[id].assigned {
			memory.varying = append(memory.varying, !c.optimize || c.survey.vars[v].varying)
		}
		c.loops[id] = memory
	}
	f := c.enter(id)
	f.isLoop = true
	start := c.checkpoint()
	retry := func() {
		c.rollBack(start)
		f.end, f.hasParked = join{}, false
	}
	if !memory.rolled && !c.unroll(f) {
		memory.rolled = true
		retry()
	}
	for memory.rolled && !c.roll(f, memory) {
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
	for range maxUnrolledTrips + 1 {
		f.counted = false
		if c.body(f.scope); !c.reachable {
			return true
		}
		if !f.counted || c.last() > limit {
			break
		}
	}
	return false
}

// roll emits a loop on the guess that variables which enter it uniform stay so, and reports whether that held.
func (c *converger) roll(f *frame, memory *loopMemory) bool {
	carried := c.carriedSlots(f)
	values := func() []Ref {
		refs := make([]Ref, len(carried))
		for i, s := range carried {
			refs[i] = c.values[s]
		}
		return refs
	}
	label := c.last() + 2
	c.append(Inst{Op: OpJump, Imm: uint32(label)}, values()...)
	c.lastWrite = c.append(Inst{Op: OpLabel})
	for i, s := range carried {
		flags := c.Insts[c.values[s]].Flags & (Mask | Uniform | Scattered)
		if i >= len(f.vars) || memory.varying[i] {
			flags &^= Uniform
		}
		c.set(s, c.append(Inst{Op: OpParam, Flags: flags}))
	}
	for _, array := range c.survey.scopes[f.scope].stores {
		c.forgetArray(array)
	}
	if c.body(f.scope); !c.reachable {
		return true
	}
	c.Insts[label].Imm = uint32(c.append(Inst{Op: OpJump, Imm: uint32(label)}, values()...))
	c.reachable = false

	held := true
	for i := range f.vars {
		if c.uniform(label+1+Ref(i)) && !c.uniform(c.values[carried[i]]) {
			memory.varying[i], held = true, false
		}
	}
	// A chain of copies would cost an attempt a link.
	const patience = 3
	if !held {
		if memory.attempts++; memory.attempts >= patience {
			memory.varying = slices.Repeat([]bool{true}, len(f.vars))
		}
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
