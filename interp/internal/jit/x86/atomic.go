package x86

import "github.com/spvrun/spvrun/interp/ir"

// atomics has each operation's instruction for whole vectors and for one lane. The scalar one is a
// conditional move for those that compare.
var atomics = [...]struct {
	vector opcode
	scalar scalarOp
}{
	ir.AtomicAdd:             {vpaddd, add},
	ir.AtomicAnd:             {vpand, and},
	ir.AtomicOr:              {vpor, or},
	ir.AtomicXor:             {vpxor, xor},
	ir.AtomicMin:             {vpminsd, cmov | scalarOp(greater)},
	ir.AtomicMax:             {vpmaxsd, cmov | scalarOp(less)},
	ir.AtomicMinU:            {vpminud, cmov | scalarOp(above)},
	ir.AtomicMaxU:            {vpmaxud, cmov | scalarOp(below)},
	ir.AtomicFloatAdd:        {},
	ir.AtomicExchange:        {0, mov},
	ir.AtomicCompareExchange: {0, cmov | scalarOp(zero)},
}

func (op scalarOp) isConditionalMove() bool { return op&^0xf == cmov }

func (t *target) atomic() {
	kind, locked := ir.AtomicOp(t.Current.Imm), t.Current.Is(ir.Locked)
	base, op, wanted := t.openRegion(), atomics[kind], t.ResultUsed(0)
	offsets, mask := t.checked()
	x, expected, found := t.Load(t.Arg(2)), t.Load(t.Arg(3)), t.Fresh(0)
	apart := func() {
		t.store(scratchMemory(1), x)
		if op.scalar.isConditionalMove() {
			t.store(scratchMemory(2), expected)
		}
		if wanted {
			t.op(vpxor, found, found, direct(found))
			t.store(scratchMemory(3), found)
		}
		if locked { // or else each lane's cache miss would wait for the one before
			t.eachLane(base, offsets, mask, func(address rm) { t.scalar(prefetch, toFirstLevel, address) })
		}
		t.eachLane(base, offsets, mask, func(address rm) {
			if locked {
				t.lockedUpdate(kind, address)
				return
			}
			t.scalar(mov, r10, address)
			if wanted {
				t.scalar(movStore, r10, laneOfScratch(3))
			}
			t.combineLane(kind, address)
			t.scalar(movStore, r10, address)
		})
		if wanted {
			t.load(found, scratchMemory(3))
		}
	}
	switch {
	case op.vector == 0 || locked:
		apart()
	case t.Inst(t.Arg(1)).Is(ir.Uniform):
		t.accumulate(op.vector, base, offsets, mask, x, found)
	default:
		t.ifConsecutive(base, offsets, mask, func(address rm) {
			t.load(found, address)
			t.op(op.vector, t.scratch, found, direct(x))
			t.store(address, t.scratch)
		}, apart)
	}
}

// combineLane turns r10, which holds the word at address, into the word that replaces it.
func (t *target) combineLane(kind ir.AtomicOp, address rm) {
	op := atomics[kind].scalar
	if kind == ir.AtomicFloatAdd {
		t.sized(vmovd, xmm, t.scratch, 0, address)
		t.sized(vaddss, xmm, t.scratch, t.scratch, laneOfScratch(1))
		t.lowWord(r10, t.scratch)
		t.sized(vucomiss, xmm, t.scratch, 0, direct(t.scratch))
		t.orElse(parity, func() { t.loadConstant(r10, ir.CanonicalNaN) }, func() {})
		return
	}
	if op.isConditionalMove() {
		t.scalar(cmp, r10, laneOfScratch(2))
	}
	t.scalar(op, r10, laneOfScratch(1))
}

// lockedUpdate combines a lane into its word by compare-and-swap.
func (t *target) lockedUpdate(kind ir.AtomicOp, address rm) {
	word, retry := memory(r11, 0), t.NewLabel()
	t.scalar(quadWords|lea, r11, address)
	t.scalar(mov, rax, word)
	t.Bind(retry)
	t.scalar(mov, r10, direct(rax))
	t.combineLane(kind, word)
	t.scalar(lockCmpxchg, r10, word)
	t.jumpIf(notZero, retry)
}

// accumulate is the atomic of lanes that share a word, such as a counter: a scan across the vector, and one update.
func (t *target) accumulate(op opcode, base rm, offsets, mask, x, found reg) {
	identity := t.splat(ir.AtomicOp(t.Current.Imm).Identity())
	running := t.Temp()
	done := t.NewLabel()
	// moveUp fills d with the running value of the lane that is some below, or the identity if there is none.
	moveUp := func(d reg, by int) {
		if t.avx512 {
			t.opImm(valignd, d, running, identity, byte(t.Lanes-by))
			return
		}
		t.load(d, t.vector(func(lane int) uint32 { return uint32(lane - by) }))
		t.op(vpermd, d, d, direct(running))
		t.opImm(vpblendd, d, d, identity, 1<<by-1)
	}
	t.op(vpxor, found, found, direct(found))
	t.maskBits(rdx, mask)
	t.scalar(test, rdx, direct(rdx))
	t.jumpIf(zero, done)
	t.load(running, identity)
	t.blend(running, mask, direct(x), running)
	for by := 1; by < t.Lanes; by *= 2 {
		moveUp(t.scratch, by)
		t.op(op, running, running, direct(t.scratch))
	}
	t.lowWord(rax, offsets)
	word := base.indexed(rax, 0)
	if t.ResultUsed(0) {
		moveUp(t.scratch, 1)
		t.op(vpbroadcastd, found, 0, word)
		t.op(op, t.scratch, t.scratch, direct(found))
		t.op(vpxor, found, found, direct(found))
		t.blend(found, mask, direct(t.scratch), found)
	}
	t.load(t.scratch, t.splat(uint32(t.Lanes-1)))
	t.op(vpermd, running, t.scratch, direct(running))
	t.op(op, running, running, t.wordOperand(word))
	t.sized(vmovdStore, xmm, running, 0, word)
	t.Bind(done)
}
