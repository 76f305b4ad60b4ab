package ir

// A converger replays recorded code so that all lanes of a strip follow one path.
//
// Variables become SSA values that are right for the active lanes. A branch whose condition is uniform
// stays a jump. Lanes that break while others go on are parked: their variables are copied to slots of the
// construct that they broke to, and are merged back at its end. Arithmetic is never masked.
//
// Code runs with at least one active lane, except where it is too light to be worth a test.
type converger struct {
	ssaWriter
	b      *Builder
	survey *survey
	mapped []Ref // the value of each recorded instruction

	frames    []*frame
	slotsUsed slot
	parkDepth int // the outermost frame at which lanes were parked, within the current construct
	loops     map[scopeID]*loopMemory
	arrays    []arraySlots
}

// activeSlot holds the mask of active lanes. The variables follow it, then the slots of arrays and of frames.
const activeSlot slot = 0

func varSlot(id varID) slot { return slot(id) + 1 }

func converge(b *Builder, s *survey, optimize bool) (*emitter, error) {
	c := &converger{b: b, survey: s, mapped: make([]Ref, b.Len()), loops: map[scopeID]*loopMemory{}}
	c.emitter = newEmitter(b, optimize)
	c.slotsUsed = c.reserveArraySlots(varSlot(varID(len(b.vars))))
	c.hints = slotRange{varSlot(varID(len(b.vars))), c.slotsUsed}
	c.values, c.reachable = make([]Ref, c.slotsUsed), true
	for _, sub := range b.subroutines {
		c.subroutine(sub)
	}
	c.values[activeSlot] = c.mask(true)
	if !b.wholeStrips && b.launchedTogether < b.maxWidth {
		c.values[activeSlot] = c.share(Inst{Op: OpLaunched, Flags: Mask, Imm: uint32(b.launchedTogether)})
	}
	c.replay(1, Ref(b.Len()))
	if c.overgrown() {
		return nil, ErrTooComplex
	}
	return &c.emitter, nil
}

// overgrown reports whether the code has outgrown its source. Each exit from a construct may cost a select
// or a parameter for each variable that is live across it, and so thousands of both would exhaust memory.
func (c *converger) overgrown() bool {
	const timesSource, besides = 16, 1 << 20
	c.tooComplex = c.tooComplex || len(c.Operands)+len(c.changes) > timesSource*c.b.Len()+besides
	return c.tooComplex
}

func (c *converger) active() Ref { return c.values[activeSlot] }

// arg returns operand i of a recorded instruction.
func (c *converger) arg(at Ref, i int) Ref { return c.value(c.b.source.Args(at)[i]) }

func (c *converger) value(recorded Ref) Ref {
	in := &c.b.source.Insts[recorded]
	if in.Op == OpConst {
		return c.share(Inst{Op: OpConst, Flags: in.Flags & Mask, Imm: in.Imm})
	}
	return c.mapped[recorded]
}

// replay emits the recorded instructions from one up to another.
func (c *converger) replay(from, to Ref) {
	for at := from; at < to && c.reachable && !c.overgrown(); at++ {
		in := &c.b.source.Insts[at]
		switch in.Op {
		case OpConst:
		case opSet:
			c.set(varSlot(varID(in.Imm)), c.arg(at, 0))
		case opClearArray:
			c.clearArray(in.Imm)
		case OpStoreLocal:
			c.storeLocal(in.Imm, c.arg(at, 0), c.arg(at, 1))
		case opForgetArray:
			c.forgetArray(in.Imm)
		case opPass:
			c.pass(in.Imm, c.arg(at, 0), c.arg(at, 1))
		case opDefine:
			at = c.b.scopes[in.Imm].end
		case opBreak:
			c.breakTo(scopeID(in.Imm))
		case opBlock, opLoop, opIf, opIfAny:
			c.construct(at)
			at = c.b.scopes[in.Imm].end
		default:
			c.mapped[at] = c.instruction(at)
			if in.Is(escapes) {
				c.set(varSlot(c.b.escaped[at]), c.mapped[at])
			}
		}
	}
}

func (c *converger) instruction(at Ref) Ref {
	recorded := &c.b.source.Insts[at]
	const kept = ReadOnly | Indirect | Locked
	in := Inst{Op: recorded.Op, Flags: recorded.Flags & kept, Words: recorded.Words, Imm: recorded.Imm}
	var room [8]Ref
	args := room[:0]
	for _, a := range c.b.source.Args(at) {
		args = append(args, c.value(a))
	}
	switch in.Op {
	case opGet:
		return c.values[varSlot(varID(in.Imm))]
	case OpLoadLocal:
		return c.loadLocal(in.Imm, args[0])
	case opReceive:
		return c.receive(in.Imm, args[0], recorded.Flags&Mask)
	case opActive:
		return c.active()
	case OpResult:
		return args[0] + Ref(in.Imm)
	case OpSelect:
		return c.choose(args[0], args[1], args[2])
	case OpCanonical:
		if !c.survey.mayNaN[c.b.source.Args(at)[0]] {
			return args[0]
		}
	case OpFMALane:
		if c.uniform(args[0]) {
			return c.op(OpFMA, args...)
		}
	case OpGroup:
		if c.Insts[args[0]].Is(Uniform | Hoisted) { // all its groups are alike
			return args[0]
		}
	case OpQuad, OpShuffle, OpFirst:
		if c.uniform(args[0]) {
			return args[0]
		}
		if in.Op == OpFirst {
			args = append(args, c.active())
		}
	}
	switch {
	case in.Op.Kernel() != nil:
		return c.op(in.Op, args...)
	case in.Op.has(effect):
		return c.effect(in, args)
	case in.Op.IsAccess():
		return c.access(in, args)
	}
	return c.share(in, args...)
}

func (c *converger) effect(in Inst, args []Ref) Ref {
	switch in.Op {
	case OpTrap:
		mask := c.op(OpMaskAnd, args[0], c.active())
		if !c.isConst(mask, 0) {
			c.append(in, mask)
		}
		return 0
	case OpTurn:
		c.lastWrite = c.append(in, c.op(OpMaskAnd, args[0], c.active()))
		return 0
	case OpPoll:
		loop := c.innermostLoop()
		if loop != nil && loop.unrolling {
			return 0
		}
	}
	if in.Op != OpBarrier && in.Op != OpCall {
		args = append(args, c.active())
	}
	if in.Op.IsAccess() {
		return c.access(in, args)
	}
	c.lastWrite = c.append(in, args...)
	return 0
}

// construct replays a block, loop or if, and then skips ahead if it left no lanes.
func (c *converger) construct(at Ref) {
	in := &c.b.source.Insts[at]
	id, outerPark := scopeID(in.Imm), c.parkDepth
	c.parkDepth = len(c.frames)
	c.clearFresh(id)
	switch {
	case in.Op == opLoop:
		c.loop(id)
	case in.Op != opBlock:
		c.branch(id, c.arg(at, 0), in.Op == opIfAny)
	case c.survey.scopes[id].broken:
		f := c.enter(id)
		c.body(id)
		c.leave(f)
	default:
		c.body(id)
	}
	if c.parkDepth < len(c.frames) {
		c.skipIfEmpty(c.b.scopes[id].end)
	}
	c.parkDepth = min(c.parkDepth, outerPark)
}

func (c *converger) body(id scopeID) { c.replay(c.b.scopes[id].start+1, c.b.scopes[id].end) }

func (c *converger) clearFresh(id scopeID) {
	for _, v := range c.survey.scopes[id].fresh {
		c.set(varSlot(v), c.share(Inst{Op: OpConst, Flags: c.b.vars[v].kind}))
	}
}
