// Package x86 is the AVX2 and AVX-512 back end of the native tier.
package x86

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// The general registers that hold an area for the whole run. Patterns may use rax, rcx, rdx and r8 to r11.
const contextBase, frameBase, poolBase = rdi, rsi, rbx

// k0 cannot be a write mask, so it serves as the scratch mask.
const k0 = jit.FirstMask

type target struct {
	assembler
	*jit.Compiler
	avx512  bool
	vbmi2   bool
	full    length
	scratch reg // never allocated; Move and the helpers that say so overwrite it
	entry   rm  // of the current memory operation's region
	// interleaved marks the doubles that are held as the CPU wants them, not as low and high words.
	interleaved []bool
	scatters    map[scatterKind][2]jit.Label
	plans       map[planKey]*plan
	readsAhead  map[uint32][]*ir.Inst // the loads that prefetch, by their slot
}

// AVX2 returns a target that needs AVX2, FMA, F16C and BMI1.
func AVX2() jit.Target { return &target{full: ymm, scratch: 15} }

// AVX512 returns a target that also needs AVX-512 F, DQ, BW and VL. It uses VBMI2 if it may.
func AVX512(vbmi2 bool) jit.Target {
	return &target{avx512: true, vbmi2: vbmi2, full: zmm, scratch: 15}
}

func (t *target) Traits() jit.Traits {
	if t.avx512 {
		return jit.Traits{
			Lanes: 16, Registers: (1<<32 - 1) &^ (1 << t.scratch), Masks: 0xfe << k0, TeamSize: 2,
			Fuses: true, Funnels: t.vbmi2, Broadcasts: true,
		}
	}
	return jit.Traits{Lanes: 8, Registers: 1<<15 - 1, TeamSize: 1}
}

func (t *target) Begin(c *jit.Compiler) {
	const bytesPerInst = 16
	t.Compiler, t.Code = c, make([]byte, 0, bytesPerInst*c.Vectors*len(c.Program.Insts))
	t.interleaved = findInterleaved(c.Program)
	t.scatters = map[scatterKind][2]jit.Label{}
	t.plans = map[planKey]*plan{}
	t.readsAhead = map[uint32][]*ir.Inst{}
}

func (t *target) Has(in *ir.Inst) bool { return patterns[in.Op] != nil }

func (t *target) Lower() { patterns[t.Current.Op](t) }

// sized emits a vector instruction of a given length. v is the middle operand, or 0 if there is none.
func (t *target) sized(op opcode, l length, r, v reg, m rm) {
	if t.avx512 {
		t.evex(op, l, int8(r&31), int8(v), m, 0)
	} else {
		t.vex(op, l, int8(r), int8(v), m)
	}
}

func (t *target) op(op opcode, r, v reg, m rm) { t.sized(op, t.full, r, v, m) }

func (t *target) opImm(op opcode, r, v reg, m rm, imm byte) {
	t.op(op, r, v, m)
	t.bytes(imm)
}

func (t *target) masked(op opcode, r, v reg, m rm, k writeMask) {
	t.evex(op, zmm, int8(r&31), int8(v), m, k)
}

func (t *target) shift(kind, d, x reg, n int) { t.opImm(vpshiftd, kind, d, direct(x), byte(n)) }

// maskOp emits an instruction on three mask registers.
func (t *target) maskOp(op opcode, d, x, y reg) { t.vex(op, ymm, int8(d&7), int8(x&7), direct(y)) }

func (t *target) maskMove(op opcode, r reg, m rm) { t.vex(op, xmm, int8(r&7), 0, m) }

func rmOf(p jit.Place) rm {
	if p.Reg != jit.NoReg {
		return direct(p.Reg)
	}
	m := memory([...]gpr{jit.Context: contextBase, jit.Frame: frameBase, jit.Pool: poolBase}[p.Area], p.Offset)
	m.broadcast = p.Splat
	return m
}

func (t *target) splat(bits uint32) rm              { return rmOf(t.Splat(bits)) }
func (t *target) vector(lane func(i int) uint32) rm { return rmOf(t.Vector(lane)) }
func (t *target) anywhere(p jit.Part) rm            { return rmOf(t.Anywhere(p)) }
func (t *target) inReg(p jit.Part) bool             { return t.RegOf(p) != jit.NoReg }
func (t *target) vectorBytes() int32                { return int32(4 * t.Lanes) }
func scratchMemory(i int) rm                        { return memory(contextBase, int32(i)*jit.VectorAlign) }

// wordOperand returns an operand that has a word of memory in all lanes. It may use the scratch register.
func (t *target) wordOperand(m rm) rm {
	m.broadcast = t.avx512
	if t.avx512 {
		return m
	}
	t.op(vpbroadcastd, t.scratch, 0, m)
	return direct(t.scratch)
}

func (t *target) load(d reg, m rm) {
	op := vmovups
	if m.broadcast {
		op, m.broadcast = vpbroadcastd, false
	}
	t.op(op, d, 0, m)
}

func (t *target) store(m rm, x reg) { t.op(vmovupsStore, x, 0, m) }

func (t *target) Move(to, from jit.Place, mask bool) {
	source, r := rmOf(from), to.Reg
	if r == jit.NoReg {
		r = from.Reg
	}
	if mask && t.avx512 {
		if r == jit.NoReg {
			r = k0
		}
		if r != from.Reg {
			t.maskMove(kmovw, r, source)
		}
		if r != to.Reg {
			t.maskMove(kmovwStore, r, rmOf(to))
		}
		return
	}
	if r == jit.NoReg {
		r = t.scratch
	}
	if r != from.Reg {
		t.load(r, source)
	}
	if r != to.Reg {
		t.store(rmOf(to), r)
	}
}

func (t *target) Test(mask ir.Ref) {
	last, x := t.VectorsOf(&t.Program.Insts[mask])-1, t.Load(t.Part(mask, 0))
	for i := 1; i < last; i++ {
		if t.avx512 {
			t.maskOp(korw, k0, x, t.Load(t.Part(mask, i)))
			x = k0
		} else {
			t.op(vpor, t.scratch, x, t.anywhere(t.Part(mask, i)))
			x = t.scratch
		}
	}
	if t.avx512 {
		t.maskMove(kortestw, x, direct(t.Load(t.Part(mask, last))))
		return
	}
	if last > 0 {
		t.op(vpor, t.scratch, x, t.anywhere(t.Part(mask, last)))
		x = t.scratch
	}
	t.maskBits(rax, x)
	t.scalar(test, rax, direct(rax))
}

// maskBits gives a general register a bit for each lane of a mask.
func (t *target) maskBits(d gpr, mask reg) {
	if t.avx512 {
		t.vex(kmovwToGPR, xmm, int8(d), 0, direct(mask))
	} else {
		t.vex(vmovmskps, ymm, int8(d), 0, direct(mask))
	}
}

func (t *target) Branch(anyLane bool, to jit.Label) {
	if anyLane {
		t.jumpIf(notZero, to)
	} else {
		t.jumpIf(zero, to)
	}
}

func (t *target) Spend(cost int32, to jit.Label) {
	t.immediate(sub, memory(contextBase, jit.BudgetOffset), cost)
	t.jumpIf(negative, to)
}

func (t *target) NextStrip(width int32, to jit.Label) {
	t.immediate(add, memory(frameBase, jit.FirstOffset), width)
	t.immediate(sub, memory(frameBase, jit.RemainingOffset), width)
	t.jumpIf(greater, to)
}

func (t *target) Call(entry jit.Label) {
	back := t.NewLabel()
	t.addressOf(rax, back)
	t.Jump(entry)
	t.Bind(back)
}

func (t *target) SaveReturn(offset int32) {
	t.scalar(quadWords|movStore, rax, memory(frameBase, offset))
}

func (t *target) Return(offset int32) {
	t.scalar(quadWords|mov, rax, memory(frameBase, offset))
	t.jumpTo(rax)
}

func (t *target) Yield() {
	resume := t.NewLabel()
	t.addressOf(rax, resume)
	t.scalar(quadWords|movStore, rax, memory(frameBase, 0))
	t.scalar(quadWords|mov, frameBase, memory(frameBase, jit.NextOffset))
	t.Return(0)
	t.Bind(resume)
}

func (t *target) Exit(reason ir.Ref) {
	const ret = 0xc3
	resume := t.NewLabel()
	t.addressOf(rax, resume)
	t.scalar(quadWords|movStore, rax, memory(frameBase, 0))
	t.loadConstant(rax, int32(reason))
	t.bytes(ret)
	t.Bind(resume)
}

// orElse emits a jump, on a condition, to rarely run code that comes back after the usual code.
func (t *target) orElse(c condition, rare, usual func()) {
	back := t.NewLabel()
	t.jumpIf(c, t.Aside(func() {
		rare()
		t.Jump(back)
	}))
	usual()
	t.Bind(back)
}
