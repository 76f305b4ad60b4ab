package jit

import (
	"math"
	"math/bits"

	"github.com/spvrun/spvrun/interp/ir"
)

// A Part is one vector of a value, and the unit of register allocation. A live part that is in no register is at its
// home. The part whose next use is furthest away is spilled first (Belady's rule).
type Part int32

const maxVectorsLog = 4

func partOf(r ir.Ref, vector int) Part { return Part(r)<<maxVectorsLog | Part(vector) }
func (p Part) ref() ir.Ref             { return ir.Ref(p >> maxVectorsLog) }
func (p Part) vector() int             { return int(p & (1<<maxVectorsLog - 1)) }

// registers is what the registers hold at some place in the code.
type registers struct {
	holds [numRegs]Part
	used  RegSet
	dirty RegSet // not yet stored at home
}

func (s RegSet) has(r Reg) bool { return s>>uint(r)&1 != 0 }
func (s RegSet) first() Reg     { return Reg(bits.TrailingZeros64(uint64(s))) }
func (r Reg) set() RegSet       { return 1 << uint(r) }

// all yields the registers of the set.
func (s RegSet) all(yield func(Reg) bool) {
	for ; s != 0 && yield(s.first()); s &= s - 1 {
	}
}

// Part returns a vector of a value.
func (c *Compiler) Part(r ir.Ref, vector int) Part { return partOf(r, vector&(c.vectorsOf(r)-1)) }

// Arg returns the current vector of operand i of the current instruction.
func (c *Compiler) Arg(i int) Part { return c.Part(c.Args[i], c.Index) }

// Ref returns the number of the current instruction.
func (c *Compiler) Ref() ir.Ref { return c.ref }

// Inst returns the instruction that gives a part.
func (c *Compiler) Inst(p Part) *ir.Inst { return &c.Program.Insts[p.ref()] }

// Constant returns a part's bits if it is a constant.
func (c *Compiler) Constant(p Part) (uint32, bool) { return c.Program.Constant(p.ref()) }

// BitsOfLane returns c if a part is OpLaneIndex & c or OpFirstLane & c, for a constant c.
func (c *Compiler) BitsOfLane(p Part) (uint32, bool) {
	in, args := c.Inst(p), c.Program.Args(p.ref())
	if in.Op == ir.OpAnd && !in.Is(ir.Hoisted) {
		of := c.Program.Insts[args[0]].Op
		if of == ir.OpLaneIndex || of == ir.OpFirstLane {
			return c.Program.Constant(args[1])
		}
	}
	return 0, false
}

func (c *Compiler) whereIs(p Part) *Reg { return &c.where[int(p.ref())*c.Vectors+p.vector()] }

// RegOf returns the register that a part is in, or NoReg.
func (c *Compiler) RegOf(p Part) Reg { return *c.whereIs(p) - 1 }

func (c *Compiler) isMask(p Part) bool { return c.Inst(p).Is(ir.Mask) }

func (c *Compiler) classOf(p Part) RegSet {
	if c.Masks != 0 && c.isMask(p) {
		return c.Masks
	}
	return c.Registers
}

func (c *Compiler) home(p Part) Place {
	if bits, ok := c.Constant(p); ok {
		if c.constants[p.ref()].Reg != NoReg {
			c.constants[p.ref()] = c.Splat(bits)
		}
		return c.constants[p.ref()]
	}
	return c.Home(c.Program, p.ref(), p.vector())
}

func (c *Compiler) hold(r Reg, p Part) {
	c.holds[r] = p
	c.used |= r.set()
	*c.whereIs(p) = r + 1
}

func (c *Compiler) drop(r Reg) {
	if c.used.has(r) {
		*c.whereIs(c.holds[r]) = 0
		c.used &^= r.set()
		c.dirty &^= r.set()
	}
}

func (c *Compiler) spill(r Reg) {
	p := c.holds[r]
	if c.dirty.has(r) {
		c.target.Move(c.home(p), In(r), c.isMask(p))
		c.dirty &^= r.set()
	}
}

// take returns an empty register of a class, spilling one if it must. The register is pinned until Release.
func (c *Compiler) take(class RegSet) Reg {
	class &^= c.pinned
	if class == 0 {
		panic("jit: a pattern needs more registers than there are")
	}
	r := (class &^ c.used).first()
	if class&^c.used == 0 {
		furthest := position(math.MinInt32)
		for candidate := range class.all {
			distance := c.nextUse[candidate] - c.now
			if !c.dirty.has(candidate) {
				distance *= 3 // prefer it: it needs no store, and can often be a memory operand
			}
			if distance > furthest {
				r, furthest = candidate, distance
			}
		}
		c.spill(r)
		c.drop(r)
	}
	c.pinned |= r.set()
	return r
}

// Temp returns a vector register for the current pattern.
func (c *Compiler) Temp() Reg { return c.take(c.Registers) }

// MaskTemp returns a register for a mask.
func (c *Compiler) MaskTemp() Reg {
	if c.Masks == 0 {
		return c.Temp()
	}
	return c.take(c.Masks)
}

// Release gives back the registers that the pattern has taken so far.
func (c *Compiler) Release() { c.pinned = 0 }

// Load returns a register that holds a part.
func (c *Compiler) Load(p Part) Reg {
	r := c.RegOf(p)
	if r == NoReg {
		r = c.take(c.classOf(p))
		c.target.Move(In(r), c.home(p), c.isMask(p))
		c.hold(r, p)
		c.nextUse[r] = c.now
	}
	c.pinned |= r.set()
	return r
}

// Anywhere returns the place of a part, for an operand that may be in memory.
func (c *Compiler) Anywhere(p Part) Place {
	if c.RegOf(p) == NoReg {
		// A load pays if the part is needed again and there is room to spare.
		spare := bits.OnesCount64(uint64(c.classOf(p) &^ c.used &^ c.pinned))
		if spare <= c.teamSize || c.Dies(p) {
			return c.home(p)
		}
	}
	return In(c.Load(p))
}

// InMemory returns a part's home, having stored it there.
func (c *Compiler) InMemory(p Part) Place {
	r := c.RegOf(p)
	if r != NoReg {
		c.spill(r)
	}
	return c.home(p)
}

// Group returns memory that holds that many lanes of a value: the aligned group that has the current vector. A value
// with fewer distinct vectors than that is first repeated into the context's scratch memory.
func (c *Compiler) Group(r ir.Ref, lanes int) Place {
	count := lanes / c.Lanes
	first := c.Index &^ (count - 1)
	if _, constant := c.Program.Constant(r); constant || c.vectorsOf(r) < count {
		for i := range count {
			c.target.Move(At(Context, int32(4*c.Lanes*i)), c.placeOf(c.Part(r, i)), false)
		}
		return At(Context, 0)
	}
	for i := 1; i < count; i++ {
		c.InMemory(c.Part(r, first+i))
	}
	return c.InMemory(c.Part(r, first))
}

// RepeatGroup is every target's pattern for an ir.OpGroup.
func (c *Compiler) RepeatGroup() {
	from := c.Group(c.Args[0], int(c.Current.Words)*ir.MinWidth)
	from.Offset += int32(4 * (int(c.Current.Imm)*ir.MinWidth + c.Index*c.Lanes%ir.MinWidth))
	c.target.Move(In(c.Fresh(0)), from, false)
}

// LaneOfGroup returns the word that an ir.OpFMALane takes from its first operand.
func (c *Compiler) LaneOfGroup() Place {
	word := c.Group(c.Args[0], ir.MinWidth)
	word.Offset += int32(4 * c.Current.Imm)
	return word
}

func (c *Compiler) define(r Reg, word int) Reg {
	c.drop(r)
	p := partOf(c.ref+ir.Ref(word), c.Index)
	c.hold(r, p)
	c.dirty |= r.set()
	c.pinned |= r.set()
	return r
}

// Fresh returns the register for a word of the result. It is none of the operands'.
func (c *Compiler) Fresh(word int) Reg {
	p := partOf(c.ref+ir.Ref(word), c.Index)
	r := c.wanted(p)
	if r != NoReg && !(c.used | c.pinned).has(r) {
		return c.define(r, word)
	}
	return c.define(c.take(c.classOf(p)), word)
}

// Result returns the register for the result. It may be that of an operand which dies, so ask for it last,
// and write it only when the operands have been read.
func (c *Compiler) Result() Reg {
	p := partOf(c.ref, c.Index)
	wanted, reuse := c.wanted(p), NoReg
	for i := range c.Args {
		r := c.RegOf(c.Arg(i))
		if r != NoReg && c.classOf(p).has(r) && c.Dies(c.Arg(i)) && (reuse == NoReg || r == wanted) {
			reuse = r
		}
	}
	if reuse == NoReg || wanted != NoReg && !(c.used|c.pinned).has(wanted) {
		return c.Fresh(0)
	}
	return c.define(reuse, 0)
}

// Overwrite returns the register for the result, holding a copy of p. Ask for it last.
func (c *Compiler) Overwrite(p Part) Reg {
	from := c.RegOf(p)
	if from != NoReg && c.Dies(p) {
		return c.define(from, 0)
	}
	source := c.home(p)
	if from != NoReg {
		source = In(c.Load(p))
	}
	r := c.Fresh(0)
	c.target.Move(In(r), source, c.isMask(p))
	return r
}

// wanted returns a hint that saves a move: the register in which a jump will need a part, or NoReg.
func (c *Compiler) wanted(p Part) Reg {
	if param := c.passedTo[p.ref()]; param != 0 {
		return c.paramRegs[int(param)*c.Vectors+p.vector()] - 1
	}
	return NoReg
}

// settle ends a pattern: it frees the registers of dead operands and unused results, and records the next use of the
// others.
func (c *Compiler) settle() {
	note := func(p Part) {
		r := c.RegOf(p)
		if r != NoReg {
			c.nextUse[r] = c.nextRead(p)
			if c.nextUse[r] == never {
				c.drop(r)
			}
		}
	}
	for i := range c.Args {
		note(c.Arg(i))
	}
	for word := range ir.Ref(c.Program.Results(c.ref)) {
		p := partOf(c.ref+word, c.Index)
		if c.useCount(p.ref()) == 0 {
			c.drop(c.RegOf(p))
		} else {
			note(p)
		}
	}
	c.Release()
}
