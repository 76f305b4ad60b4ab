package ir

// A Ref is an instruction's index in its Code, and stands for the value that it gives. Zero is none.
type Ref int32

// Flags are an instruction's properties.
type Flags uint16

// The flags.
const (
	Mask      Flags = 1 << iota // the value is a truth value: all ones or zero in each lane
	Uniform                     // the value is the same in all lanes of a strip
	Hoisted                     // the value is fixed for a run; unless uniform, it repeats every MinWidth lanes
	ReadOnly                    // the region does not change during a run
	InBounds                    // the access fits the region in every lane, by its MinSize or by a test in front
	Scattered                   // the offsets come from data, so neighbouring lanes are unlikely to be close
	Grouped                     // the offset of a load is the same in each aligned group of MinWidth lanes
	Usual                       // the jump goes over code that is rarely run
	Indirect                    // the slot is an OpEntry
	Locked                      // the atomic holds between machines too, and gives no value
	escapes                     // recorded code only: the value is used after its construct
)

// An Inst is one instruction. [Op] says what its operands and Imm mean.
type Inst struct {
	Op    Op
	Words uint8 // how many words a memory operation moves in a lane or span
	Flags Flags
	Imm   uint32
	at, n int32 // its operands in Code.Operands
}

// Is reports whether the instruction has any of the flags.
func (in *Inst) Is(f Flags) bool { return in.Flags&f != 0 }

// Code is a list of instructions.
type Code struct {
	Insts    []Inst
	Operands []Ref
}

// Args returns the operands of instruction r.
func (c *Code) Args(r Ref) []Ref {
	in := &c.Insts[r]
	return c.Operands[in.at : in.at+in.n]
}

// Constant returns the bits of r if it is a constant.
func (c *Code) Constant(r Ref) (uint32, bool) { return c.Insts[r].Imm, c.Insts[r].Op == OpConst }

// Results returns the number of values that r gives: r itself and the OpResult instructions behind it.
func (c *Code) Results(r Ref) int {
	in := &c.Insts[r]
	switch {
	case in.Op == OpLoad || in.Op == OpDouble:
		return int(in.Words)
	case in.Op == OpLoadRows:
		return 2 * int(in.Words)
	case in.Op.has(noValue):
		return 0
	}
	return 1
}

func (c *Code) add(in Inst, args ...Ref) Ref {
	in.at, in.n = int32(len(c.Operands)), int32(len(args))
	c.Operands = append(c.Operands, args...)
	c.Insts = append(c.Insts, in)
	return Ref(len(c.Insts) - 1)
}

// A Program is finished code in SSA form, in which all lanes of a strip follow the same path.
//
// The instructions before Body run once in a run; the rest run for each strip. An OpLabel is followed by
// its OpParam instructions, which get their values from the operands of the jumps to it. Control never falls
// into a label: an OpJump stands in front of each. Only an OpJump goes backwards, and loops nest.
// Subroutines stand at the start of the body, and use no value from outside but hoisted ones.
type Program struct {
	Code
	Body               Ref
	Regions            []RegionInfo
	Spreads            map[Ref]*Spread // for the offsets of loads and stores, where anything is known
	LocalWords         int             // each lane's private memory
	MinWidth, MaxWidth int
	LoopLimit          uint32
	FewLanes           bool // see Builder.FewLanes
	HasBarrier         bool
	Subroutines        int
	Order
}

// Bytes returns the size of the memory that an access moves at one offset.
func (in *Inst) Bytes() int {
	switch in.Op {
	case OpLoad8, OpStore8:
		return 1
	case OpLoad16, OpStore16:
		return 2
	}
	return 4 * int(in.Words)
}

// Displacement returns what an access adds to its offset.
func (in *Inst) Displacement() uint32 {
	if in.Op == OpAtomic {
		return 0
	}
	return in.Imm
}

// Params returns the number of parameters of a label.
func (c *Code) Params(label Ref) int {
	n := Ref(1)
	for int(label+n) < len(c.Insts) && c.Insts[label+n].Op == OpParam {
		n++
	}
	return int(n - 1)
}

// JumpValues returns what a jump gives to its label's parameters.
func (c *Code) JumpValues(jump Ref) []Ref {
	if c.Insts[jump].Op == OpJump {
		return c.Args(jump)
	}
	return c.Args(jump)[1:]
}

// SetArgs replaces the operands of r.
func (c *Code) SetArgs(r Ref, args []Ref) {
	c.Insts[r].at, c.Insts[r].n = int32(len(c.Operands)), int32(len(args))
	c.Operands = append(c.Operands, args...)
}
