package x86

import (
	"github.com/spvrun/spvrun/internal/interp/internal/native"
	"github.com/spvrun/spvrun/internal/ir"
)

func (t *target) loadWords() {
	words := int(t.Current.Words)
	if t.Current.Is(ir.Uniform) {
		address := t.clampedAddress()
		for k := range words {
			t.op(vpbroadcastd, t.Fresh(k), 0, address.plus(int32(4*k)))
		}
		return
	}
	base, offsets := t.openRegion(), t.clamped()
	switch {
	case words > 1:
		t.store(scratchMemory(0), offsets)
		t.loadRecords(base, scratchMemory(0), words, 0)
	case t.Inst(t.Arg(1)).Is(ir.Scattered):
		t.gather(t.Fresh(0), base, offsets, t.MaskTemp())
	default:
		t.loadNearby(base, offsets)
	}
}

// loadNearby reads one vector and permutes it, if that holds all lanes' words, and otherwise gathers.
func (t *target) loadNearby(base rm, offsets reg) {
	start, within, mask, d := t.Temp(), t.Temp(), t.MaskTemp(), t.Fresh(0)
	t.op(vpbroadcastd, start, 0, direct(offsets))
	t.op(vpminsd, start, start, t.wordOperand(t.region.limit(4*t.Lanes)))
	t.op(vpsubd, within, offsets, direct(start))
	t.testBits(within, t.splat(^uint32(t.vectorBytes()-4)))
	t.orElse(notZero, func() { t.gather(d, base, offsets, mask) }, func() {
		t.lowWord(rax, start)
		t.shift(shiftRight, within, within, 2)
		t.op(vpermd, d, within, base.indexed(rax, 0))
	})
}

// testBits sets the zero flag if x & y is zero in all lanes.
func (t *target) testBits(x reg, y rm) {
	if t.avx512 {
		t.op(vptestmd, k0, x, y)
		t.maskMove(kortestw, k0, direct(k0))
	} else {
		t.op(vptest, x, 0, y)
	}
}

// gather reads a word in each lane. It overwrites temp, a mask register.
func (t *target) gather(d reg, base rm, offsets, temp reg) {
	if t.avx512 {
		t.maskOp(kxnorw, temp, k0, k0)
		t.op(vpxor, d, d, direct(d))
		t.masked(vgatherdps, d, 0, base.indexed(gpr(offsets), 0), merging(temp))
		return
	}
	t.store(scratchMemory(0), offsets)
	for quad, x := range [2]reg{d, temp} {
		t.sized(vmovd, xmm, x, 0, t.laneAddress(base, scratchMemory(0), 4*quad))
		for i := 1; i < 4; i++ {
			t.sized(vpinsrd, xmm, x, x, t.laneAddress(base, scratchMemory(0), 4*quad+i))
			t.bytes(byte(i))
		}
	}
	t.opImm(vinsertf128, d, d, direct(temp), 1)
}

// laneAddress reads one lane's offset from memory, and returns its address.
func (t *target) laneAddress(base, offsets rm, lane int) rm {
	t.scalar(mov, rax, offsets.plus(int32(4*lane)))
	return base.indexed(rax, 0)
}

// loadQuarters fills each 128 bits of d with what part returns, which may be the register that it is offered.
func (t *target) loadQuarters(d reg, part func(quarter int, offered reg) rm) {
	if first := part(0, d); !first.direct {
		t.sized(vmovups, xmm, d, 0, first)
	}
	for q := 1; q < t.Lanes/4; q++ {
		t.opImm(vinsertf128, d, d, part(q, t.scratch), byte(q))
	}
}

// loadRecords reads 2 to 4 words in each lane, with scalar loads and shuffles, as the results from first on.
func (t *target) loadRecords(base, offsets rm, words, first int) {
	if words == 4 {
		rows := [4]reg{t.Temp(), t.Temp(), t.Temp(), t.Temp()}
		for i, row := range rows {
			t.loadQuarters(row, func(q int, _ reg) rm { return t.laneAddress(base, offsets, 4*q+i) })
		}
		t.transpose([4]reg{t.Fresh(first), t.Fresh(first + 1), t.Fresh(first + 2), t.Fresh(first + 3)}, rows, rows)
		return
	}
	halves := [2]reg{t.Temp(), t.Temp()}
	pairs := func(base rm) {
		for i, half := range halves {
			t.loadQuarters(half, func(q int, x reg) rm {
				t.sized(vmovq, xmm, x, 0, t.laneAddress(base, offsets, 4*q+2*i))
				t.sized(vmovhps, xmm, x, x, t.laneAddress(base, offsets, 4*q+2*i+1))
				return direct(x)
			})
		}
	}
	pairs(base)
	t.opImm(vshufps, t.Fresh(first), halves[0], direct(halves[1]), evenWords)
	t.opImm(vshufps, t.Fresh(first+1), halves[0], direct(halves[1]), oddWords)
	if words == 3 {
		pairs(base.plus(4))
		t.opImm(vshufps, t.Fresh(first+2), halves[0], direct(halves[1]), oddWords)
	}
}

// transpose turns the 4×4 words of each quarter of in into out, by way of temp, which may be in.
func (t *target) transpose(out, in, temp [4]reg) {
	t.op(vunpcklps, t.scratch, in[0], direct(in[1]))
	t.op(vunpckhps, temp[1], in[0], direct(in[1]))
	t.op(vunpcklps, temp[0], in[2], direct(in[3]))
	t.op(vunpckhps, temp[3], in[2], direct(in[3]))
	t.opImm(vshufps, out[2], temp[1], direct(temp[3]), lowPairs)
	t.opImm(vshufps, out[3], temp[1], direct(temp[3]), highPairs)
	t.opImm(vshufps, out[1], t.scratch, direct(temp[0]), highPairs)
	t.opImm(vshufps, out[0], t.scratch, direct(temp[0]), lowPairs)
}

func (t *target) loadSpan() {
	if t.Current.Words == 16 {
		address := t.clampedAddress()
		t.load(t.Result(), address.plus(t.withinSpan()))
		return
	}
	base := t.openRegion()
	t.store(scratchMemory(0), t.clamped())
	t.loadQuarters(t.Result(), func(q int, _ reg) rm { return t.laneAddress(base, scratchMemory(0), 4*q) })
}

func (t *target) lookup() {
	table, index := t.clampedAddress(), t.Load(t.Arg(2))
	if t.avx512 {
		t.op(vpermd, t.Result(), index, table)
		return
	}
	const bit3ToSign = 28
	high := t.Temp()
	t.shift(shiftLeft, high, index, bit3ToSign)
	t.op(vpermd, t.scratch, index, table.plus(32))
	d := t.Result()
	t.op(vpermd, d, index, table)
	t.blend(d, high, direct(t.scratch), d)
}

func (t *target) loadLocal() {
	if t.Inst(t.Arg(0)).Is(ir.Uniform) {
		address := t.localAddress()
		t.load(t.Result(), address)
		return
	}
	offsets := t.localOffsets()
	t.gather(t.Fresh(0), rmOf(native.At(native.Frame, t.LocalsOffset)), offsets, t.MaskTemp())
}
