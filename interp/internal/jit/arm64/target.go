// Package arm64 is the NEON back end of the native tier.
package arm64

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// The general registers. x18 is the system's, and those above it are left to Go.
const (
	contextBase gpr = iota // the trampoline sets the first three, and returns the fourth
	frameBase
	poolBase
	exitReason
	laneMask   // has bits for the lanes of a mask
	regionBase // these four last from a memory operation's first vector to its last
	regionEntry
	regionLimit
	spanStart
	tempX
	tempY
	laneAddress // and the next three: an address for each lane
)

// The scratch registers are never allocated, and moves to or from a register leave them alone. So a pattern
// can fill them for its first vector and use them for the others.
const (
	scratch0 reg = 28 + iota
	scratch1
	scratch2
	scratch3
)

const (
	lanes       = 4
	vectorBytes = 4 * lanes
)

type target struct {
	assembler
	*jit.Compiler
	span address // where the current span starts
}

// NEON returns a target that needs only what every arm64 CPU has.
func NEON() jit.Target { return &target{} }

func (t *target) Traits() jit.Traits {
	return jit.Traits{Lanes: lanes, Registers: 1<<scratch0 - 1}
}

func (t *target) Begin(c *jit.Compiler) {
	const codePerInst = 3
	t.Compiler = c
	t.Code = make([]opcode, 0, codePerInst*c.Vectors*len(c.Program.Insts))
}

func (t *target) Has(in *ir.Inst) bool { return patterns[in.Op] != nil }

func (t *target) Lower() { patterns[t.Current.Op](t) }

func addressOf(p jit.Place) address {
	bases := [...]gpr{jit.Context: contextBase, jit.Frame: frameBase, jit.Pool: poolBase}
	return address{bases[p.Area], uint32(p.Offset)}
}

func inFrame(offset int32) address   { return address{frameBase, uint32(offset)} }
func inContext(offset int32) address { return address{contextBase, uint32(offset)} }

func (t *target) Move(to, from jit.Place, _ bool) {
	switch {
	case to.Reg != jit.NoReg && from.Reg != jit.NoReg:
		t.op(orr, to.Reg, from.Reg, from.Reg)
	case to.Reg != jit.NoReg:
		t.load(to.Reg, addressOf(from))
	case from.Reg != jit.NoReg:
		t.store(addressOf(to), from.Reg)
	default:
		t.load(scratch0, addressOf(from))
		t.store(addressOf(to), scratch0)
	}
}

// arg returns a register that holds operand i.
func (t *target) arg(i int) reg { return t.Load(t.Arg(i)) }

// constant loads a register from the pool.
func (t *target) constant(d reg, p jit.Place) reg {
	t.load(d, addressOf(p))
	return d
}

// shared is constant for a scratch register that all vectors of the instruction use.
func (t *target) shared(scratch reg, p jit.Place) reg {
	if t.Index == 0 {
		t.constant(scratch, p)
	}
	return scratch
}

// peek returns the register that a part is in, or else loads it into a scratch register.
func (t *target) peek(p jit.Part, scratch reg) reg {
	r := t.RegOf(p)
	if r != jit.NoReg {
		return r
	}
	return t.constant(scratch, t.InMemory(p))
}

func (t *target) Test(mask ir.Ref) {
	x := t.peek(t.Part(mask, 0), scratch0)
	for i := 1; i < t.VectorsOf(&t.Program.Insts[mask]); i++ {
		t.op(orr, scratch0, x, t.peek(t.Part(mask, i), scratch1))
		x = scratch0
	}
	t.op(umaxp, scratch0, x, x)
	t.toGeneral(umovLow, laneMask, scratch0)
}

func (t *target) Branch(anyLane bool, to jit.Label) {
	if anyLane {
		t.branch(cbnz|opcode(laneMask), to)
	} else {
		t.branch(cbz|opcode(laneMask), to)
	}
}

// update adds n to a word of memory, or subtracts it.
func (t *target) update(op opcode, m address, n int32) {
	t.loadWord(tempX, m)
	t.loadConstant(tempY, uint32(n))
	t.scalar(op, tempX, tempX, tempY)
	t.storeWord(m, tempX)
}

func (t *target) Spend(cost int32, to jit.Label) {
	t.update(subsW, inContext(jit.BudgetOffset), cost)
	t.branch(bCond|negative, to)
}

func (t *target) NextStrip(width int32, to jit.Label) {
	t.update(addW, inFrame(jit.FirstOffset), width)
	t.update(subsW, inFrame(jit.RemainingOffset), width)
	t.branch(bCond|greater, to)
}

// Call returns by way of a short jump, since the size of the jump to the subroutine is not known yet.
func (t *target) Call(entry jit.Label) {
	const twoAhead = 2 << 5
	back := t.NewLabel()
	t.emit(adr | twoAhead | opcode(tempX))
	t.emit(b | 2)
	t.Jump(back)
	t.Jump(entry)
	t.Bind(back)
}

func (t *target) SaveReturn(offset int32) { t.transfer(strX, int8(tempX), inFrame(offset)) }

func (t *target) Return(offset int32) {
	t.transfer(ldrX, int8(tempX), inFrame(offset))
	t.emit(br | opcode(tempX)<<5)
}

func (t *target) Yield() {
	const afterJump = 5 << 5
	t.emit(adr | afterJump | opcode(tempX))
	t.transfer(strX, int8(tempX), inFrame(0))
	t.transfer(ldrX, int8(frameBase), inFrame(jit.NextOffset))
	t.transfer(ldrX, int8(tempX), inFrame(0))
	t.emit(br | opcode(tempX)<<5)
}

func (t *target) Exit(reason ir.Ref) {
	const afterReturn = 3 << 5
	t.loadConstant(exitReason, uint32(reason))
	t.emit(adr | afterReturn | opcode(tempX))
	t.transfer(strX, int8(tempX), inFrame(0))
	t.emit(ret)
}
