package ir

// loopCount counts each lane's iterations of all limited loops.
type loopCount struct {
	total   Var[Int]
	limit   uint32
	site    uint32
	pending bool // a limited loop has run since the last check
	lenient bool // see Leniently
}

// LimitLoops starts counting iterations, and must come before any control flow. A lane that passes
// CountIteration more than limit times fails the run, with the same outcome on every engine.
// The limit is capped at 2³¹.
func (b *Builder) LimitLoops(limit uint32) {
	b.loopCount = loopCount{total: NewVar(b.Int(0)), limit: min(limit, 1<<31)}
}

// CountIteration belongs on every path round a loop that may not end. It lets the machine notice a cancelled
// context, and counts towards the limit if LimitLoops has set one. The failure names site, the client's own number.
func (b *Builder) CountIteration(site uint32) {
	c := &b.loopCount
	if c.total.b != nil {
		c.total.Set(c.total.Get().AddConst(1))
		c.site, c.pending = site, c.pending || !c.lenient
	}
	b.poll()
}

// Iterations returns each lane's count so far, for SetIterations.
func (b *Builder) Iterations() Int {
	if b.loopCount.total.b == nil {
		return b.Int(0)
	}
	return b.loopCount.total.Get()
}

// SetIterations takes the active lanes back to an earlier count, so that work that is done again counts once.
func (b *Builder) SetIterations(count Int) {
	if b.loopCount.total.b != nil {
		b.loopCount.total.Set(count)
	}
}

// Leniently emits body, in which lanes that pass the limit do not fail. Its loops must be left where PastLoopLimit
// holds, and those lanes must then go back to an earlier count.
func (b *Builder) Leniently(body func()) {
	b.loopCount.lenient = true
	body()
	b.loopCount.lenient = false
}

// PastLoopLimit holds in the lanes that have made too many iterations.
func (b *Builder) PastLoopLimit() Bool {
	c := &b.loopCount
	if c.total.b == nil {
		return b.Bool(false)
	}
	return c.total.Get().GreaterU(b.Uint(c.limit))
}

// poll lets the machine check for cancellation and the loop limit. All polls share one budget, and any of them may be
// the one that exhausts it, so each must pass the count.
func (b *Builder) poll() {
	count := b.Iterations()
	if b.loopCount.lenient {
		count = b.Int(0)
	}
	b.emit(Inst{Op: OpPoll, Imm: b.loopCount.site}, Value(count))
}

// afterLoop checks the count at the end of an outermost loop, since polls look at it only now and then.
func (b *Builder) afterLoop() {
	if !b.loopCount.pending {
		return
	}
	for s := b.current; s != rootScope; s = b.scopes[s].parent {
		if b.source.Insts[b.scopes[s].start].Op == opLoop {
			return
		}
	}
	b.checkLoopCount()
}

func (b *Builder) checkLoopCount() {
	c := &b.loopCount
	c.pending = false
	b.emit(Inst{Op: OpTrap, Imm: c.site}, Value(b.PastLoopLimit()))
}
