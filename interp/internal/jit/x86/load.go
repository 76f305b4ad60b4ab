package x86

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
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
	base, p := t.openRegion(), t.planAccess(words)
	if p == nil {
		t.readAhead(base)
	}
	if p != nil && p.steps == nil && t.Current.Is(ir.InBounds) {
		from := t.findListedChunks(p, base)
		g := t.newGathering(words, p)
		t.loadChunks(p, from, g.results, g.temps)
		return
	}
	if p == nil && words > 1 {
		base, list := t.listed(base)
		t.loadRecords(list, words, 0, base)
		return
	}
	offsets := t.clamped()
	t.loadFitting(t.newGathering(words, p), base, offsets)
}

// findListedChunks is findChunks for offsets that need no clamp, and so need not be in a register.
func (t *target) findListedChunks(p *plan, base rm) chunkFinder {
	base = base.plus(int32(t.Current.Displacement()))
	if p.free == 0 {
		t.firstLane(rax, t.Arg(1))
		return chunkFinder{t: t, base: base}
	}
	return chunkFinder{t, base, rmOf(t.InMemory(t.Arg(1))), -1}
}

// A gathering has the registers for every way that a load may go, since rare code cannot allocate.
type gathering struct {
	plan           *plan // may be nil
	results, temps []reg
	mask           reg
}

func (t *target) newGathering(words int, p *plan) *gathering {
	g, temps := &gathering{plan: p}, 0
	if p != nil {
		temps = t.registers(p)
	}
	laneByLane := p == nil || p.steps != nil
	if laneByLane && words == 1 {
		g.mask = t.MaskTemp()
		if p == nil && t.triesNearby(p) {
			temps = 2
		}
	}
	for range temps {
		g.temps = append(g.temps, t.Temp())
	}
	for word := range words {
		g.results = append(g.results, t.Fresh(word))
	}
	return g
}

// triesNearby reports whether the lanes' words may well lie close together, where there is no plan or it fails.
func (t *target) triesNearby(p *plan) bool {
	spread := t.Program.Spreads[t.Args[1]]
	knownApart := p == nil && spread != nil && spread.Free == 0
	return !knownApart && !t.InRare() && !t.Inst(t.Arg(1)).Is(ir.Scattered)
}

// loadFitting reads from offsets that lie in the region.
func (t *target) loadFitting(g *gathering, base rm, offsets reg) {
	p, nearby := g.plan, t.triesNearby(g.plan)
	planned := func() { t.loadChunks(p, t.findChunks(p, base, offsets), g.results, g.temps) }
	laneByLane := func() {
		switch {
		case len(g.results) > 1:
			t.store(scratchMemory(0), offsets)
			t.fillRecord(g.results, g.temps[0], scratchMemory(0), base)
		case nearby && p == nil:
			t.loadNearby(g, base, offsets)
		case nearby:
			t.loadApart(g.results[0], base, offsets, g.temps[0], g.mask)
		default:
			t.gather(g.results[0], base, offsets, g.mask)
		}
	}
	switch {
	case p == nil:
		laneByLane()
	case p.steps == nil:
		planned()
	default:
		t.expectedOffsets(p, offsets)
		t.testEqualWithin(t.scratch, offsets, jit.NoReg)
		t.orElse(notBelow, laneByLane, planned)
	}
}

// loadNarrow reads whole words and drops their high bytes, unless some lane is too near the region's end for that.
func (t *target) loadNarrow() {
	broadcast, scalar, kept := vpbroadcastb, movzxByte, uint32(0xff)
	if t.Current.Op == ir.OpLoad16 {
		broadcast, scalar, kept = vpbroadcastw, movzxHalf, 0xffff
	}
	if t.Current.Is(ir.Uniform | ir.Grouped) {
		address := t.clampedAddress()
		d := t.Fresh(0)
		t.op(broadcast, d, 0, address)
		t.op(vpand, d, d, t.splat(kept))
		return
	}
	base, offsets := t.openRegion(), t.clamped()
	g := t.newGathering(1, t.planAccess(1))
	d, beyond := g.results[0], t.scratch
	if t.avx512 {
		beyond = k0
	}
	t.op(vpcmpgtd, beyond, offsets, t.wordOperand(t.limit(4)))
	t.testAny(beyond)
	t.orElse(notZero, func() {
		t.store(scratchMemory(0), offsets)
		t.loadConstant(rdx, 1<<t.Lanes-1)
		t.eachListedLane(base, func(address rm) {
			t.scalar(scalar, r10, address)
			t.scalar(movStore, r10, laneOfScratch(1))
		})
		t.load(d, scratchMemory(1))
	}, func() {
		t.loadFitting(g, base, offsets)
		t.op(vpand, d, d, t.splat(kept))
	})
}

// loadNearby reads one vector and permutes it, if that holds all lanes' words.
func (t *target) loadNearby(g *gathering, base rm, offsets reg) {
	start, within, d := g.temps[0], g.temps[1], g.results[0]
	limit := t.limit(4 * t.Lanes)
	t.op(vpbroadcastd, start, 0, direct(offsets))
	t.op(vpminsd, start, start, t.wordOperand(limit))
	t.op(vpsubd, within, offsets, direct(start))
	t.testBits(within, t.splat(^uint32(t.vectorBytes()-4)))
	t.orElse(notZero, func() { t.loadApart(d, base, offsets, within, g.mask) }, func() {
		t.lowWord(rax, start)
		t.shift(shiftRight, within, within, 2)
		t.op(vpermd, d, within, base.indexed(rax, 0))
	})
}

// loadApart reads the two aligned vectors from the first lane's on, if they hold all lanes' words, and otherwise
// gathers. They do where lanes take every other word or trade places, as in scans and sorts.
func (t *target) loadApart(d reg, base rm, offsets, within, mask reg) {
	const toSign = 26 // from the bit of an offset that picks the second of two AVX2 vectors
	size, far, done := t.vectorBytes(), t.NewLabel(), t.NewLabel()
	t.op(vpbroadcastd, within, 0, direct(offsets))
	t.op(vpand, within, within, t.splat(uint32(-size)))
	t.lowWord(rax, within)
	t.op(vpsubd, within, offsets, direct(within))
	t.testBits(within, t.splat(^uint32(2*size-4)))
	t.jumpIf(notZero, far)
	t.scalar(quadWords|lea, rdx, memory(rax, size))
	t.scalar(movsxd, rcx, t.limit(int(size)))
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
