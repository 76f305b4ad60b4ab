// Package jit turns lane programs into machine code. It holds all that does not depend on the CPU:
// the layout of memory, register allocation, control flow, and executable pages.
//
// A strip is several vectors wide, and each instruction is emitted once for each of them. Interleaving independent
// vectors in that way hides the latency of dependent operations. Where the registers cannot hold them all, the vectors
// are divided into teams: a segment of straight code is emitted for one team, and then again for the next.
//
// The words used here:
//
//   - A pattern is the machine code that a target emits for one operation on one vector.
//   - A part is one vector of a value, and its home is its spill slot.
//   - A label's parameters are the phis of SSA form: each jump to the label passes values for them.
//   - Rare code is cold code, which is laid out after the hot path.
//   - An instruction is stepped if it has no pattern, so that the code exits to the interpreter for it.
package jit

import "github.com/spvrun/spvrun/interp/ir"

// A Target emits the instructions of one kind of CPU, for one program.
//
// Generated code is entered with the addresses of the context, the frame and the constant pool. It uses no
// stack; to get help from Go it returns, and is entered again where it left off.
type Target interface {
	Traits() Traits
	// Begin is called first.
	Begin(*Compiler)
	// Has reports whether Lower knows the instruction. The interpreter steps the others.
	Has(*ir.Inst) bool
	// Lower emits the compiler's current instruction, for its current vector.
	Lower()
	// Move copies a vector or mask between any two places. It may use the scratch registers.
	Move(to, from Place, mask bool)

	NewLabel() Label
	Bind(Label)
	Jump(Label)
	// EnterRare sends the code that follows to a cold section, until LeaveRare. That code must end in a jump. Calls
	// may nest.
	EnterRare()
	LeaveRare()
	// Test looks at all vectors of a mask, for the Branch that follows.
	Test(mask ir.Ref)
	// Branch jumps if the tested mask has a lane (or, with anyLane false, has none).
	Branch(anyLane bool, to Label)
	// Spend takes cost from the context's budget, and jumps if that makes it negative.
	Spend(cost int32, to Label)
	// NextStrip moves the frame on by width lanes, and jumps if some remain.
	NextStrip(width int32, to Label)
	// Call jumps to a subroutine, whose SaveReturn stores the address of the code after the call in the frame.
	// Return jumps there.
	Call(Label)
	SaveReturn(frameOffset int32)
	Return(frameOffset int32)
	// Yield stores the address of the code that follows in the frame, and resumes the next frame of the ring.
	Yield()
	// Exit stores the address of the code that follows in the frame, and returns reason.
	Exit(reason ir.Ref)
	// Finish returns the code, which starts at its first byte, and the offset of a label in it.
	Finish(Label) (code []byte, offset int)
}

// Traits describe a target's registers.
type Traits struct {
	Lanes      int // in a vector
	Registers  RegSet
	Masks      RegSet // empty if masks live in vectors; otherwise a mask in memory has a bit for each lane
	TeamSize   int    // the vectors for which the registers have room in most code; 0 keeps a strip together
	Fuses      bool   // it has patterns for all that [fused] makes
	Funnels    bool   // and for an OpFunnel of two values
	Broadcasts bool   // an operand in memory may be one word, which stands for all lanes
}

// A Reg is a register. Vector registers are numbered from 0, and mask registers from FirstMask.
type Reg int8

// Special register numbers.
const (
	NoReg     Reg = -1
	FirstMask Reg = 32
	numRegs       = 40
)

// A RegSet has a bit for each register.
type RegSet uint64

// A Label is a place in the code.
type Label int32

// An Area is one of the blocks of memory that generated code is given.
type Area uint8

// The areas.
const (
	Context Area = iota // a machine's regions and hoisted values
	Frame               // a strip's values and local arrays
	Pool                // a program's constants
)

// A Place is a register, or memory if Reg is NoReg.
type Place struct {
	Reg    Reg
	Area   Area
	Splat  bool // the memory holds one word for all lanes
	Offset int32
}

// In returns the place that is a register.
func In(r Reg) Place { return Place{Reg: r} }

// At returns a place in memory.
func At(a Area, offset int32) Place { return Place{Reg: NoReg, Area: a, Offset: offset} }
