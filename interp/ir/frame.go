package ir

// A frame is a construct being replayed, at whose end lanes reconverge.
type frame struct {
	scope scopeID
	end   join
	entry Ref // the active lanes at the start
	// parked is the slot with the mask of lanes that wait at the end. Their variables are in the slots after it.
	parked    slot
	vars      []varID
	hasParked bool

	isArm, isLoop bool // jumps may not leave these: an arm's sibling waits, and a loop may park lanes later on
	unrolling     bool
	counted       bool // in this unrolled iteration, a constant decided not to leave

	memory      *loopMemory
	label       Ref // of a rolled loop
	firstTest   Ref // see boundCounter
	nonNegative Ref // a counter that is assumed to be so
}

func (f *frame) saved(i int) slot { return f.parked + 1 + slot(i) }

func (c *converger) enter(id scopeID) *frame {
	f := &frame{scope: id, entry: c.active(), parked: c.slotsUsed, vars: c.survey.scopes[id].assigned}
	c.slotsUsed = f.saved(len(f.vars))
	for len(c.values) < int(c.slotsUsed) {
		c.values = append(c.values, 0)
	}
	c.set(f.parked, c.mask(false))
	for i, v := range f.vars {
		c.set(f.saved(i), c.values[varSlot(v)])
	}
	c.frames = append(c.frames, f)
	return f
}

func (c *converger) pop(f *frame) { c.frames, c.slotsUsed = c.frames[:len(c.frames)-1], f.parked }

// bindEnd continues at a join that lies at the end of a construct.
func (c *converger) bindEnd(j *join, id scopeID) {
	c.bind(j, func(s slot) bool {
		v := varID(s - 1)
		if s != activeSlot && int(v) < len(c.b.vars) {
			return c.survey.outlives(c.b, v, id)
		}
		return s < c.slotsUsed
	})
}

// leave ends a frame, and wakes the lanes that were parked at it.
func (c *converger) leave(f *frame) {
	c.bindEnd(&f.end, f.scope)
	if c.reachable && f.hasParked {
		c.park(f)
		c.wake(f)
	}
	c.pop(f)
}

// park copies the active lanes' variables to a frame's slots. Lanes that never get there keep the values
// from the frame's start, whichever code was skipped: that is why inactive lanes are the same on all engines.
func (c *converger) park(f *frame) {
	for i, v := range f.vars {
		c.set(f.saved(i), c.choose(c.active(), c.values[varSlot(v)], c.values[f.saved(i)]))
	}
	c.set(f.parked, c.op(OpMaskOr, c.values[f.parked], c.active()))
}

func (c *converger) wake(f *frame) {
	for i, v := range f.vars {
		c.set(varSlot(v), c.values[f.saved(i)])
	}
	if someLeftFurther := c.parkDepth < len(c.frames)-1; someLeftFurther {
		c.set(activeSlot, c.values[f.parked])
	} else {
		c.set(activeSlot, f.entry)
	}
}

func (c *converger) breakTo(id scopeID) {
	depth, direct := len(c.frames)-1, true
	for ; c.frames[depth].scope != id; depth-- {
		f := c.frames[depth]
		direct = direct && !f.isArm && !f.isLoop && !f.hasParked
	}
	target := c.frames[depth]
	if direct {
		c.jump(&target.end)
		return
	}
	c.park(target)
	target.hasParked, c.parkDepth = true, min(c.parkDepth, depth)
	c.set(activeSlot, c.mask(false))
	c.jump(&c.frames[len(c.frames)-1].end)
}

// skipIfEmpty jumps from a recorded place to the end of the innermost frame, if no lane is active.
func (c *converger) skipIfEmpty(from Ref) {
	f := c.frames[len(c.frames)-1]
	if c.reachable && (f.isLoop || c.isConst(c.active(), 0) || c.survey.worthSkipping(from, c.b.scopes[f.scope].end)) {
		c.jumpIfNone(c.active(), &f.end)
	}
}

func (c *converger) innermostLoop() *frame {
	for i := len(c.frames) - 1; i >= 0; i-- {
		if c.frames[i].isLoop {
			return c.frames[i]
		}
	}
	return nil
}
