package jit

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// A Compiler walks a program once, allocating registers as the target emits each instruction.
type Compiler struct {
	Layout
	Program *ir.Program
	Vectors int // in a strip

	// The current instruction, and the vector for which it is being emitted.
	Current *ir.Inst
	Args    []ir.Ref
	Index   int

	target    Target
	ref       ir.Ref
	now       position
	lastIndex int
	lastUse   []ir.Ref
	vectors   []uint8 // of each value
	schedule
	uses
	registers
	nextUse [numRegs]position
	pinned  RegSet
	where   []Reg // for each part: its register, plus one

	destinations map[ir.Ref]*destination
	paramRegs    []Reg    // for each part of a parameter: its register at the label, plus one
	passedTo     []ir.Ref // for each value: a parameter that a jump gives it to
	loops        []ir.Ref
	detourEnds   []ir.Ref // the labels at which the rare code that is being emitted rejoins the usual
	pool         pool
	constants    []Place
	subroutines  []subroutine
	stepped      int
}

// Compile turns a program into executable code.
func Compile(p *ir.Program, t Target) (*Code, error) {
	if t.Traits().Fuses && !p.FewLanes {
		p = fused(p, t.Traits().Funnels)
	}
	c := newCompiler(p, t)
	t.Begin(c)
	c.emit(1, p.Body)
	c.flush()
	body := t.NewLabel()
	t.Bind(body)
	c.emit(p.Body, ir.Ref(len(p.Insts)))
	if !p.HasBarrier {
		t.NextStrip(int32(c.Width), body)
	}
	t.Exit(0)
	text, bodyOffset := t.Finish(body)
	return newCode(c, text, bodyOffset)
}

func newCompiler(p *ir.Program, t Target) *Compiler {
	lastUse, traits := p.LastUses(), t.Traits()
	c := &Compiler{Program: p, target: t, lastUse: lastUse, uses: findUses(p), destinations: map[ir.Ref]*destination{}}
	live := countLive(p, lastUse)
	form := chooseShape(p, live, traits)
	c.Vectors, c.schedule = form.vectors, newSchedule(p, live, t, form)
	c.Layout = newLayout(p, c.homeLastUses(p, lastUse), traits, c.Vectors*traits.Lanes)
	c.where = make([]Reg, len(p.Insts)*c.Vectors)
	c.paramRegs = make([]Reg, len(p.Insts)*c.Vectors)
	c.passedTo, c.constants = make([]ir.Ref, len(p.Insts)), make([]Place, p.Body)
	c.pool = pool{splats: map[uint32]int32{}, vectors: map[[16]uint32]int32{}}
	c.vectors = make([]uint8, len(p.Insts))
	for i := range p.Insts {
		in := &p.Insts[i]
		c.vectors[i] = uint8(c.VectorsOf(in))
		if in.Op.IsJump() {
			for k, v := range p.JumpValues(ir.Ref(i)) {
				c.passedTo[v] = ir.Ref(in.Imm) + 1 + ir.Ref(k)
			}
		}
	}
	return c
}

func (c *Compiler) vectorsOf(r ir.Ref) int { return int(c.vectors[r]) }

// Aside emits cold code, and returns its label. The code must end in a jump, and may not allocate registers; see
// startDetour for code that does.
func (c *Compiler) Aside(emit func()) Label {
	label := c.target.NewLabel()
	c.target.EnterRare()
	c.target.Bind(label)
	emit()
	c.target.LeaveRare()
	return label
}

// ResultUsed reports whether anything reads a word of the current instruction's result.
func (c *Compiler) ResultUsed(word int) bool { return c.useCount(c.ref+ir.Ref(word)) > 0 }

func (c *Compiler) emit(from, to ir.Ref) {
	for ; from < to; from = c.segments[from].to {
		for team := range c.teams {
			for c.ref = from; c.ref < c.segments[from].to; c.ref++ {
				c.now = c.positionOf(c.ref, team)
				c.emitFor(team)
			}
		}
	}
}

// emitFor emits the current instruction for a team. One that acts on the whole strip, such as a jump, is emitted for
// the first team only.
func (c *Compiler) emitFor(team int) {
	c.Current, c.Args = &c.Program.Insts[c.ref], c.Program.Args(c.ref)
	c.Index, c.lastIndex = team*c.teamSize, min((team+1)*c.teamSize, c.vectorsOf(c.ref))-1
	op := c.Current.Op
	switch {
	case op.HasCode() && !op.IsJump() && !op.CallsOut() && !op.Links() && c.target.Has(c.Current):
		for ; c.Index <= c.lastIndex; c.Index++ {
			c.target.Lower()
			c.settle()
		}
		if op == ir.OpFirst {
			c.dropDead()
		}
	case team > 0:
	case op == ir.OpLabel:
		if c.Current.Imm != 0 {
			c.loops = append(c.loops, c.ref)
		}
		c.arrive()
	case !op.HasCode():
	case op.IsJump():
		c.jump()
	case op == ir.OpPoll || op == ir.OpTrap || op == ir.OpReport || op == ir.OpTurn:
		c.exitRarely()
	case op.Links():
		c.callOrReturn()
	case op == ir.OpBarrier && c.Ring:
		c.flush()
		c.target.Yield()
	case op == ir.OpBarrier:
		c.exit()
	default:
		c.stepped++
		c.exit()
	}
}

// Leads reports whether the current vector is the first of its team, and so may emit what the team shares.
func (c *Compiler) Leads() bool { return c.Index%c.teamSize == 0 }

// exit leaves the current instruction to Go, which finds the operands at their homes and puts the results at theirs.
func (c *Compiler) exit() {
	c.flush()
	c.target.Exit(c.ref)
}

func (c *Compiler) exitRarely() {
	if c.Current.Op != ir.OpPoll {
		c.target.Test(c.Args[len(c.Args)-1])
		c.Release()
	}
	aside, back := c.exitAside()
	if c.Current.Op == ir.OpPoll {
		c.target.Spend(c.loopSize(), aside)
	} else {
		c.target.Branch(true, aside)
	}
	c.target.Bind(back)
	c.dropDead()
}

// InLoop reports whether the current instruction is in a loop.
func (c *Compiler) InLoop() bool {
	return slices.ContainsFunc(c.loops, func(label ir.Ref) bool { return ir.Ref(c.Program.Insts[label].Imm) > c.ref })
}

// loopSize returns the number of instructions in the innermost loop around the current one. A poll outside
// all loops is that of a subroutine.
func (c *Compiler) loopSize() int32 {
	for n := len(c.loops) - 1; n >= 0; n-- {
		end := ir.Ref(c.Program.Insts[c.loops[n]].Imm)
		if end > c.ref {
			return int32(end - c.loops[n])
		}
		c.loops = c.loops[:n]
	}
	return ir.CallCost
}
