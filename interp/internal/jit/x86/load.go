package x86

import (
	"github.com/spvrun/spvrun/interp/ir"
)

func (t *target) loadWords() {
	words := int(t.Current.Words)
	if t.Current.Is(ir.Uniform | ir.Grouped) {
		address := t.clampedAddress()
		for k := range words {
			t.op(vpbroadcastd, t.Fresh(k), 0, address.plus(int32(4*k)))
		}
		return
	}
	switch base := t.openRegion(); {
	case words > 1:
		base, offsets := t.listed(base)
		t.loadRecords(offsets, words, 0, base)
	case t.Inst(t.Arg(1)).Is(ir.Scattered):
		offsets := t.clamped()
		t.gather(t.Fresh(0), base, offsets, t.MaskTemp())
	default:
		t.loadNearby(base, t.clamped())
	}
}

// loadNearby reads one vector and permutes it, if that holds all lanes' words.
func (t *target) loadNearby(base rm, offsets reg) {
	start, within, mask, d := t.Temp(), t.Temp(), t.MaskTemp(), t.Fresh(0)
	limit := t.limit(4 * t.Lanes)
	t.op(vpbroadcastd, start, 0, direct(offsets))
	t.op(vpminsd, start, start, t.wordOperand(limit))
	t.op(vpsubd, within, offsets, direct(start))
	t.testBits(within, t.splat(^uint32(t.vectorBytes()-4)))
	t.orElse(notZero, func() { t.loadApart(d, base, offsets, within, mask, limit) }, func() {
		t.lowWord(rax, start)
		t.shift(shiftRight, within, within, 2)
		t.op(vpermd, d, within, base.indexed(rax, 0))
	})
}

// loadApart reads the two aligned vectors from the first lane's on, if they hold all lanes' words, and otherwise
// gathers. They do where lanes take every other word or trade places, as in scans and sorts.
func (t *target) loadApart(d reg, base rm, offsets, within, mask reg, limit rm) {
	const toSign = 26 // from the bit of an offset that picks the second of two AVX2 vectors
	size, far, done := t.vectorBytes(), t.NewLabel(), t.NewLabel()
	t.op(vpbroadcastd, within, 0, direct(offsets))
	t.op(vpand, within, within, t.splat(uint32(-size)))
	t.lowWord(rax, within)
	t.op(vpsubd, within, offsets, direct(within))
	t.testBits(within, t.splat(^uint32(2*size-4)))
	t.jumpIf(notZero, far)
	t.scalar(quadWords|lea, rdx, memory(rax, size))
	t.scalar(movsxd, rcx, limit)
	t.scalar(quadWords|cmp, rdx, direct(rcx))
	t.jumpIf(greater, far)
	first := base.indexed(rax, 0)
	if t.avx512 {
		t.shift(shiftRight, within, within, 2)
		t.load(d, first)
		t.op(vpermt2d, d, within, first.plus(size))
	} else {
		t.shift(shiftLeft, mask, within, toSign)
		t.shift(shiftRight, within, within, 2)
		t.op(vpermd, d, within, first)
		t.op(vpermd, within, within, first.plus(size))
		t.blend(d, mask, direct(within), d)
	}
	t.Jump(done)
	t.Bind(far)
	t.gather(d, base, offsets, mask)
	t.Bind(done)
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
		if offsets >= 16 { // Bochs 2.7, which runs the tests on CPUs without AVX-512, faults on an index in these
			t.load(t.scratch, direct(offsets))
			offsets = t.scratch
		}
		t.maskOp(kxnorw, temp, k0, k0)
		t.op(vpxor, d, d, direct(d))
		t.masked(vgatherdps, d, 0, base.indexed(gpr(offsets), 0), merging(temp))
		return
	}
	t.store(scratchMemory(0), offsets)
	for lane := range t.Lanes {
		x := [2]reg{d, temp}[lane/4] // two chains, for less latency
		t.insert(vpbroadcastd, x, t.laneAddress(base, scratchMemory(0), lane), lane%4 == 0, 1<<lane)
	}
	t.opImm(vpblendd, d, d, direct(temp), 0xf0)
}

// insert loads some lanes of d with a broadcast and a blend, which on AVX2 leaves the shuffle units free.
func (t *target) insert(broadcast opcode, d reg, from rm, isFirst bool, lanes byte) {
	if isFirst {
		t.op(broadcast, d, 0, from)
		return
	}
	t.op(broadcast, t.scratch, 0, from)
	t.opImm(vpblendd, d, d, direct(t.scratch), lanes)
}

// laneAddress reads one lane's offset from memory, and returns its address.
func (t *target) laneAddress(base, offsets rm, lane int) rm {
	t.scalar(mov, rax, offsets.plus(int32(4*lane)))
	return base.indexed(rax, 0)
}

// loadQuarter loads 128 bits of d. The first clears the rest.
func (t *target) loadQuarter(d reg, from rm, quarter int) {
	if quarter == 0 {
		t.sized(vmovups, xmm, d, 0, from)
	} else {
		t.opImm(vinsertf128, d, d, from, byte(quarter))
	}
}

// loadRecords reads 2 to 4 words in each lane from each base, with scalar loads and shuffles, as the results
// from first on.
func (t *target) loadRecords(offsets rm, words, first int, bases ...rm) {
	rows := t.freshRows(words, first, len(bases))
	for i := 0; words < 4 && i < len(rows); i++ {
		rows[i][2] = t.Temp()
	}
	t.fillRows(rows, words, offsets, bases)
	if words == 3 {
		rows[0][1] = t.Fresh(first + 2)
		t.loadPairs(rows, offsets, []rm{bases[0].plus(4)})
		t.opImm(vshufps, rows[0][1], rows[0][2], direct(rows[0][1]), oddWords)
	}
}

// freshRows returns the registers for the first two or four of each row's words.
func (t *target) freshRows(words, first, count int) [][4]reg {
	rows := make([][4]reg, count)
	for row := range rows {
		for k := range words &^ 1 {
			rows[row][k] = t.Fresh(first + row*words + k)
		}
	}
	return rows
}

// fillRows reads four words in each lane from each base, or else two, for which register 2 of each row is a temporary one.
func (t *target) fillRows(rows [][4]reg, words int, offsets rm, bases []rm) {
	if words < 4 {
		t.loadPairs(rows, offsets, bases)
		for _, row := range rows {
			t.opImm(vshufps, row[0], row[2], direct(row[1]), evenWords)
			t.opImm(vshufps, row[1], row[2], direct(row[1]), oddWords)
		}
		return
	}
	for lane := range t.Lanes {
		t.scalar(mov, rax, offsets.plus(int32(4*lane)))
		for row, base := range bases {
			t.loadQuarter(rows[row][lane%4], base.indexed(rax, 0), lane/4)
		}
	}
	for _, row := range rows {
		t.transpose(row, row)
	}
}

// loadPairs reads two words in each lane: lanes 0 and 1 of each quad into register 2 of a row, and lanes 2 and 3 into register 1.
func (t *target) loadPairs(rows [][4]reg, offsets rm, bases []rm) {
	for lane := 0; lane < t.Lanes; lane += 2 {
		t.scalar(mov, rax, offsets.plus(int32(4*lane)))
		t.scalar(mov, rcx, offsets.plus(int32(4*lane+4)))
		for row, base := range bases {
			d, quarter := rows[row][2-lane/2%2], lane/4
			if !t.avx512 {
				t.insert(vpbroadcastq, d, base.indexed(rax, 0), quarter == 0, 0x30)
				t.insert(vpbroadcastq, d, base.indexed(rcx, 0), false, 0x0c<<(4*quarter))
				continue
			}
			pair := t.scratch
			if quarter == 0 {
				pair = d
			}
			t.sized(vmovq, xmm, pair, 0, base.indexed(rax, 0))
			t.sized(vmovhps, xmm, pair, pair, base.indexed(rcx, 0))
			if quarter > 0 {
				t.loadQuarter(d, direct(pair), quarter)
			}
		}
	}
}

// transpose turns the 4×4 words of each quarter of in into out, which may be in.
func (t *target) transpose(out, in [4]reg) {
	t.op(vunpcklps, t.scratch, in[0], direct(in[1]))
	t.op(vunpckhps, out[1], in[0], direct(in[1]))
	t.op(vunpcklps, out[0], in[2], direct(in[3]))
	t.op(vunpckhps, out[3], in[2], direct(in[3]))
	t.opImm(vshufps, out[2], out[1], direct(out[3]), lowPairs)
	t.opImm(vshufps, out[3], out[1], direct(out[3]), highPairs)
	t.opImm(vshufps, out[1], t.scratch, direct(out[0]), highPairs)
	t.opImm(vshufps, out[0], t.scratch, direct(out[0]), lowPairs)
}

func (t *target) loadSpan() {
	if t.Current.Words == 16 {
		address := t.clampedAddress()
		t.load(t.Result(), address.plus(t.withinSpan()))
		return
	}
	base, offsets := t.listed(t.openRegion())
	d := t.Result()
	for q := range t.Lanes / 4 {
		t.loadQuarter(d, t.laneAddress(base, offsets, 4*q), q)
	}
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
