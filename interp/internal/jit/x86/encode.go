package x86

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/interp/internal/jit"
)

// A gpr is a general register.
type gpr int8

const (
	rax gpr = iota
	rcx
	rdx
	rbx
	_
	_
	rsi
	rdi
	r8
	r9
	r10
	r11
	noIndex gpr = -1
)

type reg = jit.Reg

// An rm is the operand that may be a register or memory.
type rm struct {
	direct      bool
	base, index gpr // base is the register's number if direct
	scale       uint8
	broadcast   bool
	offset      int32
}

func direct[R reg | gpr](r R) rm       { return rm{direct: true, base: gpr(r) & 31, index: noIndex} }
func memory(base gpr, offset int32) rm { return rm{base: base, index: noIndex, offset: offset} }

// indexed adds index << scale to an address.
func (m rm) indexed(index gpr, scale uint8) rm {
	m.index, m.scale = index, scale
	return m
}

func (m rm) plus(offset int32) rm {
	m.offset += offset
	return m
}

// A length is a vector length, as the prefixes encode it.
type length uint8

const (
	xmm length = iota
	ymm
	zmm
)

// An opcode is a VEX or EVEX instruction: its byte, table, implied prefix and flags.
type opcode uint32

const (
	t0F, t0F38, t0F3A opcode = 1 << 8, 2 << 8, 3 << 8
	p66, pF3, pF2     opcode = 1 << 10, 2 << 10, 3 << 10
	w1                opcode = 1 << 12
	partial           opcode = 1 << 13 // its memory operand is not a whole vector
	vectorIndex       opcode = 1 << 14
)

// A writeMask limits the lanes that an EVEX instruction writes.
type writeMask uint8

func merging(k reg) writeMask { return writeMask(k & 7) }
func zeroing(k reg) writeMask { return writeMask(k&7) | 0x80 }

type assembler struct {
	jit.Sections[byte]
	patches []patch
}

type patch struct {
	end   jit.Spot // of the 32-bit distance
	label jit.Label
}

func (a *assembler) bytes(b ...byte) { a.Code = append(a.Code, b...) }
func (a *assembler) word(w int32)    { a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(w)) }

// extensions returns bit 3 of the register, the index and the base, as REX has them.
func extensions(r int8, m rm) byte {
	x := byte(0)
	if m.index != noIndex {
		x = byte(m.index) >> 3 & 1
	}
	return byte(r)>>3&1<<2 | x<<1 | byte(m.base)>>3&1
}

// modRM encodes the operands. A short offset is stored in units of 1 << shift; a negative shift rules it out.
func (a *assembler) modRM(r int8, m rm, shift int) {
	first := byte(r) & 7 << 3
	if m.direct {
		a.bytes(0xc0 | first | byte(m.base)&7)
		return
	}
	short := m.offset >> max(shift, 0)
	switch {
	case m.offset == 0:
	case shift >= 0 && short<<shift == m.offset && short == int32(int8(short)):
		first |= 0x40
	default:
		first |= 0x80
	}
	if m.index == noIndex {
		a.bytes(first | byte(m.base)&7)
	} else {
		a.bytes(first|4, m.scale<<6|byte(m.index)&7<<3|byte(m.base)&7)
	}
	if first&0x40 != 0 {
		a.bytes(byte(short))
	} else if first&0x80 != 0 {
		a.word(m.offset)
	}
}

func (a *assembler) vex(op opcode, l length, r, v int8, m rm) {
	last := byte(op>>12&1)<<7 | ^byte(v)&15<<3 | byte(l)<<2 | byte(op>>10&3)
	rxb := extensions(r, m)
	if rxb&3 == 0 && op&(3<<8|w1) == t0F {
		a.bytes(0xc5, ^rxb<<5&0x80|last, byte(op))
	} else {
		a.bytes(0xc4, ^rxb<<5|byte(op>>8&3), last, byte(op))
	}
	a.modRM(r, m, 0)
}

func (a *assembler) evex(op opcode, l length, r, v int8, m rm, k writeMask) {
	rxb := extensions(r, m)
	high := byte(v) >> 4 & 1
	last := byte(k) | byte(l)<<5
	shift := 4 + int(l)
	switch {
	case m.direct:
		rxb |= byte(m.base) >> 4 << 1
	case m.broadcast:
		last, shift = last|0x10, 2+int(op>>12&1)
	case op&partial != 0:
		shift = -1
	}
	if op&vectorIndex != 0 {
		high = byte(m.index) >> 4
	}
	a.bytes(0x62, ^(rxb<<5|byte(r)&16)&0xf0|byte(op>>8&3), byte(op>>12&1)<<7|^byte(v)&15<<3|4|byte(op>>10&3),
		last|^high&1<<3, byte(op))
	a.modRM(r, m, shift)
}

// A scalarOp is a legacy instruction: up to three opcode bytes, a prefix, and whether it is 64 bits wide.
type scalarOp uint32

const (
	escape0F   scalarOp = 1 << 8
	prefix66   scalarOp = 0x66 << 16
	prefixF3   scalarOp = 0xf3 << 16
	prefixLock scalarOp = 0xf0 << 16
	quadWords  scalarOp = 1 << 24
)

func (a *assembler) scalar(op scalarOp, r gpr, m rm) {
	if prefix := byte(op >> 16); prefix != 0 {
		a.bytes(prefix)
	}
	if rex := byte(op>>24)<<3 | extensions(int8(r), m); rex != 0 {
		a.bytes(0x40 | rex)
	}
	if op&escape0F != 0 {
		a.bytes(0x0f)
	}
	a.bytes(byte(op))
	a.modRM(int8(r), m, 0)
}

// immediate emits add, and, sub or cmp with a constant.
func (a *assembler) immediate(op scalarOp, m rm, n int32) {
	a.scalar(op&quadWords|0x81, gpr(byte(op)>>3), m)
	a.word(n)
}

func (a *assembler) shiftLeft(r gpr, n int) {
	a.scalar(quadWords|0xc1, 4, direct(r))
	a.bytes(byte(n))
}

func (a *assembler) loadConstant(r gpr, n int32) {
	a.scalar(0xc7, 0, direct(r))
	a.word(n)
}

// A condition is the low half of a conditional jump's or move's opcode.
type condition byte

const (
	below    condition = 2
	notBelow condition = 3
	zero     condition = 4
	notZero  condition = 5
	above    condition = 7
	negative condition = 8
	parity   condition = 10
	less     condition = 12
	greater  condition = 15
)

func (a *assembler) distanceTo(l jit.Label) {
	a.word(0)
	a.patches = append(a.patches, patch{a.Here(), l})
}

// Jump implements jit.Target.
func (a *assembler) Jump(l jit.Label) {
	a.bytes(0xe9)
	a.distanceTo(l)
}

func (a *assembler) addressOf(d gpr, l jit.Label) {
	const relative = 5 // to the next instruction
	a.bytes(0x48|byte(d)>>3<<2, byte(lea), byte(d)&7<<3|relative)
	a.distanceTo(l)
}

func (a *assembler) jumpTo(address gpr) { a.scalar(0xff, 4, direct(address)) }

func (a *assembler) jumpIf(c condition, l jit.Label) {
	a.bytes(0x0f, 0x80|byte(c))
	a.distanceTo(l)
}

// Finish implements jit.Target.
func (a *assembler) Finish(l jit.Label) ([]byte, int) {
	a.Join()
	for _, p := range a.patches {
		end := a.Position(p.end)
		binary.LittleEndian.PutUint32(a.Code[end-4:], uint32(a.LabelPosition(p.label)-end))
	}
	return a.Code, a.LabelPosition(l)
}
