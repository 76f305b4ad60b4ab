package x86

import (
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// registers returns how many registers a plan's chunks fill.
func (t *target) registers(p *plan) int {
	return (len(p.chunks)*int(p.chunkBytes)-1)/int(t.vectorBytes()) + 1
}

// expectedOffsets fills the scratch register with the offsets that a plan assumes.
func (t *target) expectedOffsets(p *plan, offsets reg) {
	leaderOf := func(lane int) int { return lane & int(p.free) }
	if p.free == 0 {
		t.op(vpbroadcastd, t.scratch, 0, direct(offsets))
	} else {
		t.load(t.scratch, t.vector(func(lane int) uint32 { return uint32(leaderOf(lane)) }))
		t.op(vpermd, t.scratch, t.scratch, direct(offsets))
	}
	steps := t.vector(func(lane int) uint32 { return uint32(p.steps[lane] - p.steps[leaderOf(lane)]) })
	t.op(vpaddd, t.scratch, t.scratch, steps)
}

// A chunkFinder gives the addresses of a plan's chunks.
type chunkFinder struct {
	t          *target
	base, list rm
	lane       int // whose offset is in rax
}

// findChunks starts from offsets in a register.
func (t *target) findChunks(p *plan, base rm, offsets reg) chunkFinder {
	if p.free == 0 {
		t.lowWord(rax, offsets)
		return chunkFinder{t: t, base: base}
	}
	t.store(scratchMemory(0), offsets)
	return chunkFinder{t, base, scratchMemory(0), -1}
}

func (f *chunkFinder) address(c chunk) rm {
	if c.lane != f.lane {
		f.t.laneAddress(f.base, f.list, c.lane)
		f.lane = c.lane
	}
	return f.base.indexed(rax, 0).plus(c.at)
}

// loadChunks carries out a plan. It overwrites the temps, one for each register of chunks.
func (t *target) loadChunks(p *plan, from chunkFinder, results, temps []reg) {
	perRegister := int(t.vectorBytes() / p.chunkBytes)
	if p.free == 0 && p.steps != nil && !slices.ContainsFunc(p.steps, func(step int32) bool { return step != 0 }) {
		for word, d := range results {
			t.op(vpbroadcastd, d, 0, from.address(chunk{0, int32(4 * word)}))
		}
		return
	}
	if len(results) == 1 && len(p.chunks) <= perRegister && t.isIdentity(&p.places[0]) {
		t.assemble(results[0], p.chunks, p.chunkBytes, &from)
		return
	}
	for i := range t.registers(p) {
		t.assemble(temps[i], p.chunks[i*perRegister:min((i+1)*perRegister, len(p.chunks))], p.chunkBytes, &from)
	}
	for word, d := range results {
		if t.ResultUsed(word) {
			t.permute(d, temps, &p.places[word])
		}
	}
}

// assemble loads chunks side by side into d.
func (t *target) assemble(d reg, chunks []chunk, size int32, from *chunkFinder) {
	broadcast, wide := vpbroadcastd, opcode(0)
	if size == 8 {
		broadcast, wide = vpbroadcastq, w1
	}
	for i, c := range chunks {
		switch {
		case size == t.vectorBytes():
			t.load(d, from.address(c))
		case size == 32 && i == 0:
			t.sized(vmovups, ymm, d, 0, from.address(c))
		case size == 32:
			t.opImm(vinsertf256, d, d, from.address(c), 1)
		case size == 16:
			t.loadQuarter(d, from.address(c), i)
		case !t.avx512:
			t.insert(broadcast, d, from.address(c), i == 0, (1<<(size/4)-1)<<(i*int(size)/4))
		case i == 0: // the last comes first, and each of the others pushes it up
			t.op(broadcast|wide, d, 0, from.address(chunks[len(chunks)-1]))
		default:
			next := from.address(chunks[len(chunks)-1-i])
			next.broadcast = true
			t.opImm(valignd|wide, d, d, next, byte(t.vectorBytes()/size-1))
		}
	}
}

// storeChunks carries out a plan for the words of all lanes. It overwrites temp.
func (t *target) storeChunks(p *plan, to chunkFinder, words []reg, temp reg) {
	picks := p.sources(t.Lanes, len(words))
	perRegister := int(t.vectorBytes() / p.chunkBytes)
	for i, c := range p.chunks {
		part := i % perRegister
		if part == 0 {
			t.permute(temp, words, &picks[i/perRegister])
		}
		address := to.address(c)
		switch {
		case perRegister == 1:
			t.store(address, temp)
		case p.chunkBytes == 16:
			t.storeQuarter(address, temp, part)
		case part == 0:
			t.sized(vmovupsStore, ymm, temp, 0, address)
		default:
			t.opImm(vextractf256, temp, 0, address, 1)
		}
	}
}

func (t *target) isIdentity(picks *[ir.MinWidth]uint8) bool {
	for lane, pick := range picks[:t.Lanes] {
		if pick != picks[0]+uint8(lane) {
			return false
		}
	}
	return int(picks[0])%t.Lanes == 0
}

// pickedRegisters returns the set of the registers that picks has words of.
func (t *target) pickedRegisters(picks *[ir.MinWidth]uint8) (set uint8) {
	for _, pick := range picks[:t.Lanes] {
		set |= 1 << (int(pick) / t.Lanes)
	}
	return set
}

func (t *target) permuteCost(picks *[ir.MinWidth]uint8) int {
	permutes := bits.OnesCount8(t.pickedRegisters(picks))
	if t.isIdentity(picks) {
		return 0
	}
	if t.avx512 {
		permutes = (permutes + 1) / 2
	}
	return 3*permutes - 1
}

// permute gives each lane of d, which is none of the sources, the word that picks counts to among them.
func (t *target) permute(d reg, sources []reg, picks *[ir.MinWidth]uint8) {
	left := t.pickedRegisters(picks)
	next := func() int {
		i := bits.TrailingZeros8(left)
		left &= left - 1
		return i
	}
	if t.isIdentity(picks) {
		t.load(d, direct(sources[next()]))
		return
	}
	for into := d; left != 0; into = t.scratch {
		low, high := next(), int(jit.NoReg)
		if t.avx512 && left != 0 {
			high = next()
		}
		var lanes uint32
		t.load(into, t.vector(func(lane int) uint32 {
			source, index := int(picks[lane])/t.Lanes, int(picks[lane])%t.Lanes
			if source == low || source == high {
				lanes |= 1 << lane
			}
			if source == high {
				index += t.Lanes
			}
			return uint32(index)
		}))
		if high < 0 {
			t.op(vpermd, into, into, direct(sources[low]))
		} else {
			t.op(vpermi2d, into, sources[low], direct(sources[high]))
		}
		if into != d {
			t.blendLanes(d, into, lanes)
		}
	}
}

// blendLanes copies some lanes of x to d.
func (t *target) blendLanes(d, x reg, lanes uint32) {
	const secondWhereThird = 0xd8
	if t.avx512 {
		t.opImm(vpternlogd, d, x, t.vector(func(lane int) uint32 { return -(lanes >> lane & 1) }), secondWhereThird)
	} else {
		t.opImm(vpblendd, d, d, direct(x), byte(lanes))
	}
}
