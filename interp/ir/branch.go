package ir

// branch replays an if in the cheapest form that its condition and arms allow.
func (c *converger) branch(id scopeID, cond Ref, anyLane bool) {
	then, otherwise := c.b.arms(id)
	if known, ok := c.Constant(cond); ok {
		if known == 0 {
			then, otherwise = otherwise, then
		}
		c.noteAvoided(otherwise)
		c.body(then)
		return
	}
	uniform := c.uniform(cond) && c.optimize
	if anyLane && !uniform {
		cond = c.op(OpMaskAnd, cond, c.active())
	}
	whole := &c.b.scopes[id]
	switch {
	case anyLane:
		c.uniformBranch(id, cond, then, otherwise, c.isEmpty(otherwise))
	case c.b.endsInBreak(then):
		c.guard(cond, uniform, then, otherwise)
	case c.b.endsInBreak(otherwise):
		c.guard(c.op(OpMaskXor, cond, c.mask(true)), uniform, otherwise, then)
	case uniform:
		c.uniformBranch(id, cond, then, otherwise, false)
	case c.survey.scopes[id].breaksFrom == 0 && !c.survey.heavy(whole.start, whole.end):
		c.flatBranch(id, cond, then, otherwise)
	default:
		f := c.enter(id)
		c.arm(f, then, c.op(OpMaskAnd, f.entry, cond))
		c.arm(f, otherwise, c.op(OpMaskAndNot, f.entry, cond))
		c.wake(f)
		c.pop(f)
	}
}

func (c *converger) isEmpty(arm scopeID) bool { return c.b.scopes[arm].end == c.b.scopes[arm].start+1 }

// noteAvoided tells a loop that is being unrolled that a constant condition has skipped an arm which would leave it.
func (c *converger) noteAvoided(arm scopeID) {
	loop, from := c.innermostLoop(), c.survey.scopes[arm].breaksFrom
	if loop != nil && from != 0 && from <= c.b.scopes[loop.scope].start {
		loop.counted = true
	}
}

func (c *converger) uniformBranch(id scopeID, cond Ref, then, otherwise scopeID, rare bool) {
	var second, end join
	c.jumpIfNone(cond, &second)
	if rare && len(second.edges) > 0 {
		c.Insts[second.edges[0].jump].Flags |= Usual
	}
	c.body(then)
	if !c.isEmpty(otherwise) {
		c.jump(&end)
		c.bind(&second, func(s slot) bool { return s < c.slotsUsed })
		c.body(otherwise)
		second = end
	}
	c.bindEnd(&second, id)
}

// guard replays an if of which one arm always breaks. The other needs no merge, so it keeps uniform values uniform.
func (c *converger) guard(leaves Ref, uniform bool, leaving, staying scopeID) {
	if uniform {
		var stay join
		c.noteTest(leaves)
		c.jumpIfNone(leaves, &stay)
		c.body(leaving)
		c.bind(&stay, func(s slot) bool { return s < c.slotsUsed })
		c.boundCounter(leaves, min(leaving, staying))
	} else {
		entry, before := c.active(), c.snapshot(c.survey.scopes[leaving].assigned)
		c.masked(leaving, c.op(OpMaskAnd, entry, leaves), nil)
		c.restore(c.survey.scopes[leaving].assigned, before)
		c.set(activeSlot, c.op(OpMaskAndNot, entry, leaves))
	}
	arm := &c.b.scopes[staying]
	if c.parkDepth < len(c.frames) && c.survey.worthSkipping(arm.start, arm.end) {
		c.skipIfEmpty(arm.start)
	}
	c.body(staying)
}

// flatBranch runs both arms, and selects between their results.
func (c *converger) flatBranch(id scopeID, cond Ref, then, otherwise scopeID) {
	vars, entry := c.survey.scopes[id].assigned, c.active()
	before := c.snapshot(vars)
	c.set(activeSlot, c.op(OpMaskAnd, entry, cond))
	c.body(then)
	taken := c.snapshot(vars)
	c.restore(vars, before)
	c.set(activeSlot, c.op(OpMaskAndNot, entry, cond))
	c.body(otherwise)
	for i, v := range vars {
		c.set(varSlot(v), c.choose(cond, taken[i], c.values[varSlot(v)]))
	}
	c.set(activeSlot, entry)
}

// arm runs one arm of a divergent if, and parks its lanes at the if's frame.
func (c *converger) arm(f *frame, id scopeID, lanes Ref) {
	before := c.snapshot(f.vars)
	c.masked(id, lanes, func() {
		for i, v := range f.vars {
			value := c.values[varSlot(v)]
			if value != before[i] {
				c.set(f.saved(i), c.choose(c.active(), value, c.values[f.saved(i)]))
			}
		}
		c.set(f.parked, c.op(OpMaskOr, c.values[f.parked], c.active()))
		c.restore(f.vars, before)
	})
	c.restore(f.vars, before)
}

// masked runs an arm with the given lanes, and calls atEnd if any can get to its end.
func (c *converger) masked(id scopeID, lanes Ref, atEnd func()) {
	f := &frame{scope: id, isArm: true, parked: c.slotsUsed}
	c.frames = append(c.frames, f)
	c.set(activeSlot, lanes)
	arm := &c.b.scopes[id]
	if c.survey.worthSkipping(arm.start, arm.end) {
		c.jumpIfNone(lanes, &f.end)
	}
	c.body(id)
	if c.reachable && atEnd != nil {
		atEnd()
	}
	c.bindEnd(&f.end, id)
	c.pop(f)
}

func (c *converger) snapshot(vars []varID) []Ref {
	values := make([]Ref, len(vars))
	for i, v := range vars {
		values[i] = c.values[varSlot(v)]
	}
	return values
}

func (c *converger) restore(vars []varID, values []Ref) {
	for i, v := range vars {
		c.set(varSlot(v), values[i])
	}
}
