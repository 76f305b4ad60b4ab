package arm64

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp/internal/jit"
)

// A gpr is a general register.
type gpr int8

type reg = jit.Reg

// The assembler keeps two general registers for itself: for offsets and jumps that do not fit an instruction.
const (
	farOffset gpr = 16
	farJump   gpr = 17
	zr        gpr = 31
)

// An address is a general register plus an offset.
type address struct {
	base   gpr
	offset uint32
}

func (m address) plus(offset int32) address { return address{m.base, m.offset + uint32(offset)} }

type assembler struct {
	jit.Sections[opcode]
	jumps []jump
}

func (a *assembler) emit(op opcode) { a.Code = append(a.Code, op) }

func fields[D, X, Y reg | gpr](op opcode, d D, x X, y Y) opcode {
	return op | opcode(d) | opcode(x)<<5 | opcode(y)<<16
}

func (a *assembler) op(op opcode, d, x, y reg)     { a.emit(fields(op, d, x, y)) }
func (a *assembler) unary(op opcode, d, x reg)     { a.op(op, d, x, 0) }
func (a *assembler) scalar(op opcode, d, x, y gpr) { a.emit(fields(op, d, x, y)) }

// toVector emits an instruction that names a vector register first and a general one second.
func (a *assembler) toVector(op opcode, d reg, x gpr)  { a.op(op, d, reg(x), 0) }
func (a *assembler) toGeneral(op opcode, d gpr, x reg) { a.op(op, reg(d), x, 0) }

// shift shifts each word by n, which is below 32.
func (a *assembler) shift(op opcode, d, x reg, n int) {
	if op == shl || n == 0 {
		a.unary(shl|opcode(32+n)<<16, d, x)
	} else {
		a.unary(op|opcode(64-n)<<16, d, x)
	}
}

// element loads or stores size bytes of a vector, from byte first on.
func (a *assembler) element(op opcode, x reg, first, size int, at gpr) {
	kind := [...]opcode{0, 0x4000, 0x8000, 0x8400}[bits.TrailingZeros(uint(size))]
	a.toVector(op|kind|opcode(first>>3)<<30|opcode(first&7)<<10, x, at)
}

func (a *assembler) loadConstant(d gpr, n uint32) {
	a.emit(movzW | opcode(n&0xffff)<<5 | opcode(d))
	if n>>16 != 0 {
		a.emit(movkHighW | opcode(n>>16)<<5 | opcode(d))
	}
}

const (
	pageBits = 12
	pageMask = 1<<pageBits - 1
)

// resolve returns a register that holds an address: its base, or else d.
func (a *assembler) resolve(d gpr, m address) gpr {
	if m.offset>>(2*pageBits) != 0 {
		a.loadConstant(farOffset, m.offset)
		a.scalar(addX, d, m.base, farOffset)
		return d
	}
	if pages := m.offset >> pageBits; pages != 0 {
		a.scalar(addImmX|timesPages|opcode(pages)<<10, d, m.base, 0)
		m.base = d
	}
	if rest := m.offset & pageMask; rest != 0 {
		a.scalar(addImmX|opcode(rest)<<10, d, m.base, 0)
		m.base = d
	}
	return m.base
}

func (a *assembler) transfer(op transfer, r int8, m address) {
	if m.offset%op.size != 0 {
		m = address{a.resolve(farOffset, m), 0}
	} else if m.offset/op.size > pageMask {
		m = address{a.resolve(farOffset, address{m.base, m.offset &^ pageMask}), m.offset & pageMask}
	}
	a.scalar(op.opcode|opcode(m.offset/op.size)<<10, gpr(r), m.base, 0)
}

func (a *assembler) load(d reg, m address)      { a.transfer(ldrQ, int8(d), m) }
func (a *assembler) store(m address, x reg)     { a.transfer(strQ, int8(x), m) }
func (a *assembler) loadWord(d gpr, m address)  { a.transfer(ldrW, int8(d), m) }
func (a *assembler) storeWord(m address, x gpr) { a.transfer(strW, int8(x), m) }
func (a *assembler) broadcast(d reg, m address) { a.toVector(ld1r, d, a.resolve(farOffset, m)) }
