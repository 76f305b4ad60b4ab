package jit

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// A destination is a label of the program. The first jump to it decides what the registers hold there.
type destination struct {
	label Label
	registers
	firstJump ir.Ref
}

type move struct {
	to, from Place
	mask     bool
}

func (c *Compiler) jump() {
	in := &c.Program.Insts[c.ref]
	if in.Op != ir.OpJump {
		c.target.Test(c.Args[0])
		c.Release()
	}
	to := c.destinations[ir.Ref(in.Imm)]
	if to == nil {
		to = c.newDestination(ir.Ref(in.Imm))
	}
	moves := c.movesTo(to, ir.Ref(in.Imm))
	switch {
	case in.Op == ir.OpJump && in.Is(ir.Usual):
		c.emitMoves(moves)
		c.startDetour(ir.Ref(in.Imm))
	case in.Op == ir.OpJump:
		c.emitMoves(moves)
		if ir.Ref(in.Imm) != c.ref+1 {
			c.target.Jump(to.label)
		}
	case in.Is(ir.Usual):
		rare := c.target.NewLabel()
		c.target.Branch(in.Op == ir.OpJumpNone, rare)
		c.emitMoves(moves)
		c.startDetour(ir.Ref(in.Imm))
		c.target.Bind(rare)
	case len(moves) == 0:
		c.target.Branch(in.Op == ir.OpJumpAny, to.label)
	default:
		c.target.Branch(in.Op == ir.OpJumpAny, c.Aside(func() {
			c.emitMoves(moves)
			c.target.Jump(to.label)
		}))
	}
	c.dropDead()
}

// startDetour sends the code from here to a label to a cold section, so that the hot path falls into the label.
func (c *Compiler) startDetour(end ir.Ref) {
	c.target.EnterRare()
	c.detourEnds = append(c.detourEnds, end)
}

// dropDead ends an instruction that has read all vectors of its operands at once.
func (c *Compiler) dropDead() {
	for r := range c.used.all {
		if c.lastUse[c.holds[r].ref()] <= c.ref {
			c.drop(r)
		} else if c.nextUse[r] < c.positionOf(c.ref+1, 0) {
			c.nextUse[r] = c.nextReadByTeam(c.holds[r])
		}
	}
}

func (c *Compiler) newDestination(label ir.Ref) *destination {
	to := &destination{label: c.target.NewLabel(), firstJump: c.ref}
	c.destinations[label] = to
	loopEnd := ir.Ref(c.Program.Insts[label].Imm)
	for r := range c.used.all {
		// A value that a loop does not read gives up its register there, so that it is not reloaded in each iteration.
		value := c.holds[r].ref()
		if c.lastUse[value] > label && (loopEnd == 0 || c.readerAfter(value) <= loopEnd) {
			to.holds[r] = c.holds[r]
			to.used |= r.set()
		}
	}
	if loopEnd == 0 {
		to.dirty = c.dirty & to.used
	}
	// Parameters first get the registers that their values are in, and then those that are left.
	for _, anyFree := range []bool{false, true} {
		c.eachParam(label, func(param, value Part) {
			r, free := c.RegOf(value), c.classOf(param)&^to.used
			if anyFree {
				r = free.first()
			}
			chosen := &c.paramRegs[int(param.ref())*c.Vectors+param.vector()]
			if *chosen == 0 && r != NoReg && free != 0 && free.has(r) {
				to.holds[r] = param
				to.used |= r.set()
				to.dirty |= r.set()
				*chosen = r + 1
			}
		})
	}
	return to
}

func (c *Compiler) eachParam(label ir.Ref, visit func(param, value Part)) {
	for i, value := range c.Program.JumpValues(c.ref) {
		param := label + 1 + ir.Ref(i)
		for vector := range c.vectorsOf(param) {
			visit(partOf(param, vector), c.Part(value, vector))
		}
	}
}

func (c *Compiler) placeOf(p Part) Place {
	r := c.RegOf(p)
	if r != NoReg {
		return In(r)
	}
	return c.home(p)
}

// movesTo lists the parallel moves that turn the registers into what a destination expects.
func (c *Compiler) movesTo(to *destination, label ir.Ref) []move {
	var moves []move
	add := func(to Place, from Part) {
		at := c.placeOf(from)
		if at != to {
			moves = append(moves, move{to, at, c.isMask(from)})
		}
	}
	var staysDirty RegSet
	for r := range to.used.all {
		p := to.holds[r]
		if p.ref() < to.firstJump {
			add(In(r), p)
			now := c.RegOf(p)
			if now != NoReg && to.dirty.has(r) {
				staysDirty |= now.set()
			}
		}
	}
	for r := range (c.dirty &^ staysDirty).all {
		p := c.holds[r]
		if p.ref() < to.firstJump && c.lastUse[p.ref()] > label {
			add(c.home(p), p)
		}
	}
	c.eachParam(label, func(param, value Part) {
		r := c.paramRegs[int(param.ref())*c.Vectors+param.vector()] - 1
		if r != NoReg {
			add(In(r), value)
		} else {
			add(c.home(param), value)
		}
	})
	return moves
}

// emitMoves emits parallel moves in an order in which none overwrites what another has yet to read. It breaks each
// cycle through memory.
func (c *Compiler) emitMoves(moves []move) {
	if len(moves) == 0 {
		return
	}
	readers, writer := make(map[Place]int, len(moves)), make(map[Place]int, len(moves))
	for i, m := range moves {
		readers[m.from]++
		writer[m.to] = i
	}
	done := make([]bool, len(moves))
	// Each move may free its source for the move that writes it.
	unwind := func(i int) {
		for !done[i] && readers[moves[i].to] == 0 {
			m := moves[i]
			c.target.Move(m.to, m.from, m.mask)
			done[i] = true
			readers[m.from]--
			next, ok := writer[m.from]
			if !ok {
				return
			}
			i = next
		}
	}
	for i := range moves {
		unwind(i)
	}
	for i := slices.Index(done, false); i >= 0; i = slices.Index(done, false) {
		m, held := &moves[i], At(Context, cycleOffset)
		c.target.Move(held, m.from, m.mask)
		freed := m.from
		readers[freed]--
		m.from = held
		unwind(writer[freed])
	}
}

// arrive continues at a label.
func (c *Compiler) arrive() {
	to := c.destinations[c.ref]
	for last := len(c.detourEnds) - 1; last >= 0 && c.detourEnds[last] == c.ref; last-- {
		c.target.Jump(to.label)
		c.target.LeaveRare()
		c.detourEnds = c.detourEnds[:last]
	}
	c.target.Bind(to.label)
	for r := range c.used.all {
		c.drop(r)
	}
	for r := range to.used.all {
		c.hold(r, to.holds[r])
		c.nextUse[r] = c.nextReadByTeam(to.holds[r])
	}
	c.dirty = to.dirty
}

// flush stores and empties all registers.
func (c *Compiler) flush() {
	for r := range c.used.all {
		c.spill(r)
		c.drop(r)
	}
}

// exitAside returns code that is rarely run, which exits for the current instruction and then comes back here.
func (c *Compiler) exitAside() (aside, back Label) {
	back = c.target.NewLabel()
	return c.Aside(func() {
		for r := range c.dirty.all {
			c.target.Move(c.home(c.holds[r]), In(r), c.isMask(c.holds[r]))
		}
		c.target.Exit(c.ref)
		for r := range c.used.all {
			c.target.Move(In(r), c.home(c.holds[r]), c.isMask(c.holds[r]))
		}
		c.target.Jump(back)
	}), back
}
