package x86

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// consecutiveOffsets fills the scratch register with the offsets of lanes that lie one after another from the first.
func (t *target) consecutiveOffsets(offsets reg) {
	t.op(vpbroadcastd, t.scratch, 0, direct(offsets))
	t.op(vpaddd, t.scratch, t.scratch, rmOf(t.LanesTimes(0, t.Current.Bytes())))
}

// ifConsecutive runs together if all lanes are in the mask and lie one after another, and otherwise apart.
func (t *target) ifConsecutive(base rm, offsets, mask reg, together func(address rm), apart func()) {
	t.consecutiveOffsets(offsets)
	t.testEqualWithin(t.scratch, offsets, mask)
	t.orElse(notBelow, apart, func() {
		t.lowWord(rax, offsets)
		together(base.indexed(rax, 0))
	})
}

// storeSome writes the lanes of a mask at once if they are consecutive and the CPU can, and otherwise runs apart.
// Such a store is much slower than a whole one where it misses the cache.
func (t *target) storeSome(base rm, offsets, mask, x reg, apart func()) {
	if !t.avx512 {
		apart()
		return
	}
	t.consecutiveOffsets(offsets)
	t.masked(vpcmpd, k0, t.scratch, direct(offsets), merging(mask))
	t.bytes(notEqual)
	t.maskMove(kortestw, k0, direct(k0))
	t.orElse(notZero, apart, func() {
		t.lowWord(rax, offsets)
		t.scalar(movsxd, rax, direct(rax)) // the first lanes may lie before the region, if they are not in the mask
		t.storeMasked(base.indexed(rax, 0), x, mask)
	})
}

func (t *target) storeWords() {
	base := t.openRegion()
	offsets, mask := t.checked()
	words := make([]reg, len(t.Args)-3)
	for k := range words {
		words[k] = t.Load(t.Arg(2 + k))
	}
	op := movStore
	switch t.Current.Bytes() {
	case 1:
		op = movByte
	case 2:
		op = prefix66 | movStore
	}
	apart := func() { t.scatter(op, base, offsets, mask, words...) }
	p := t.planStore()
	var temps [4]reg
	for i := range temps {
		if len(words) == 4 || p != nil && i == 0 {
			temps[i] = t.Temp()
		}
	}
	laneByLane := func() { t.storeRecords(base, offsets, mask, words, temps, apart) }
	if p == nil {
		laneByLane()
		return
	}
	if p.steps != nil {
		t.expectedOffsets(p, offsets)
		t.testEqualWithin(t.scratch, offsets, mask)
	} else {
		t.testFull(mask)
	}
	t.orElse(notBelow, laneByLane, func() { t.storeChunks(p, t.findChunks(p, base, offsets), words, temps[0]) })
}

// planStore leaves single words that lie one after another to storeRecords, which also takes partial masks well.
func (t *target) planStore() *plan {
	if t.Current.Op != ir.OpStore {
		return nil
	}
	p := t.planAccess(int(t.Current.Words))
	if p != nil && len(p.chunks) == 1 && t.isIdentity(&p.places[0]) {
		return nil
	}
	return p
}

// storeRecords writes each lane's words without a plan. Four words need the temps.
func (t *target) storeRecords(base rm, offsets, mask reg, words []reg, temps [4]reg, apart func()) {
	switch t.Current.Bytes() {
	case 1, 2:
		t.ifConsecutive(base, offsets, mask, func(address rm) { t.storeNarrow(address, words[0]) }, apart)
	case 4:
		t.ifConsecutive(base, offsets, mask, func(address rm) { t.store(address, words[0]) }, func() {
			t.storeSome(base, offsets, mask, words[0], apart)
		})
	case 8:
		t.testFull(mask)
		t.orElse(notBelow, apart, func() { t.storePairs(base, offsets, words[0], words[1]) })
	case 16:
		t.testFull(mask)
		t.orElse(notBelow, apart, func() {
			t.store(scratchMemory(0), offsets)
			t.transpose(temps, [4]reg(words))
			for lane := range t.Lanes {
				t.storeQuarter(t.laneAddress(base, scratchMemory(0), lane), temps[lane%4], lane/4)
			}
		})
	default:
		apart()
	}
}

// storeNarrow writes the low byte or half of each lane, one after another.
func (t *target) storeNarrow(address rm, x reg) {
	bytes := t.Current.Bytes()
	switch {
	case t.avx512 && bytes == 1:
		t.op(vpmovdb, x, 0, address)
	case t.avx512:
		t.op(vpmovdw, x, 0, address)
	case bytes == 1:
		const lowBytes = 0x0c080400
		t.op(vpshufb, t.scratch, x, t.splat(lowBytes))
		t.sized(vmovdStore, xmm, t.scratch, 0, address)
		t.opImm(vextractf128, t.scratch, 0, direct(t.scratch), 1)
		t.sized(vmovdStore, xmm, t.scratch, 0, address.plus(4))
	default:
		t.packHalves(x)
		t.storeQuarter(address, t.scratch, 0)
	}
}

// storePairs writes two words in every lane.
func (t *target) storePairs(base rm, offsets, low, high reg) {
	t.store(scratchMemory(0), offsets)
	for half, unpack := range [2]opcode{vunpcklps, vunpckhps} {
		t.op(unpack, t.scratch, low, direct(high))
		t.store(scratchMemory(1+half), t.scratch)
	}
	for lane := range t.Lanes {
		t.scalar(quadWords|mov, r10, scratchMemory(1+lane/2%2).plus(int32(lane/4*16+lane%2*8)))
		t.scalar(quadWords|movStore, r10, t.laneAddress(base, scratchMemory(0), lane))
	}
}

func (t *target) storeQuarter(address rm, x reg, quarter int) {
	if quarter == 0 {
		t.sized(vmovupsStore, xmm, x, 0, address)
	} else {
		t.opImm(vextractf128, x, 0, address, byte(quarter))
	}
}

// maskOrAll returns the register of a mask, or none if it is known to have all lanes.
func (t *target) maskOrAll(mask jit.Part) reg {
	if lanes, constant := t.Constant(mask); constant && lanes != 0 {
		return jit.NoReg
	}
	return t.Load(mask)
}

// storeMasked writes the lanes of a mask, or all if there is none. On AVX2 it rewrites the others, by way of the
// scratch register.
func (t *target) storeMasked(address rm, x, mask reg) {
	switch {
	case mask == jit.NoReg:
		t.store(address, x)
	case t.avx512:
		t.masked(vmovupsStore, x, 0, address, merging(mask))
	default:
		t.load(t.scratch, address)
		t.blend(t.scratch, mask, direct(x), t.scratch)
		t.store(address, t.scratch)
	}
}

func (t *target) storeSpan() {
	x := t.Load(t.Arg(2))
	if t.Current.Words == 4 {
		t.storeQuads(x)
		return
	}
	mask, dropped := t.maskOrAll(t.Arg(3)), t.NewLabel()
	address := t.firstOffset()
	if !t.Current.Is(ir.InBounds) {
		t.jumpIf(above, dropped)
	}
	t.storeMasked(address.plus(t.withinSpan()), x, mask)
	t.Bind(dropped)
}

func (t *target) storeQuads(x reg) {
	base, offsets := t.listed(t.openRegion())
	mask := t.Load(t.Arg(3))
	if !t.Current.Is(ir.InBounds) {
		_, mask = t.checked()
	}
	quadMask, upper := t.MaskTemp(), t.Temp()
	for q := range t.Lanes / 4 {
		address, words, lanes := t.laneAddress(base, offsets, 4*q), x, mask
		if q > 0 {
			words, lanes = upper, quadMask
			t.opImm(vextractf128, x, 0, direct(upper), byte(q))
			if t.avx512 {
				t.maskMove(kshiftrw, quadMask, direct(mask))
				t.bytes(byte(4 * q))
			} else {
				t.opImm(vextractf128, mask, 0, direct(quadMask), byte(q))
			}
		}
		if t.avx512 {
			t.evex(vmovupsStore, xmm, int8(words), 0, address, merging(lanes))
			continue
		}
		t.sized(vmovups, xmm, t.scratch, 0, address)
		t.sized(vblendvps, xmm, t.scratch, t.scratch, direct(words))
		t.bytes(byte(lanes) << 4)
		t.storeQuarter(address, t.scratch, 0)
	}
}
