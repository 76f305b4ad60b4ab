package x86

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// The general registers that a memory operation keeps from its first vector to its last.
const regionBase, regionEntry = r8, r9

func (t *target) limit(bytes int) rm { return t.entry.plus(jit.LimitOffset(bytes)) }

// firstLane puts the first lane of a part in a general register.
func (t *target) firstLane(d gpr, p jit.Part) {
	if c, ok := t.Constant(p); ok {
		t.loadConstant(d, int32(c))
	} else if bits, ok := t.BitsOfLane(p); ok { // sooner than from the vector
		t.scalar(mov, d, memory(frameBase, jit.FirstOffset))
		if t.Index > 0 {
			t.scalar(lea, d, memory(d, int32(t.Index*t.Lanes)))
		}
		t.immediate(and, direct(d), int32(bits))
	} else if t.inReg(p) {
		t.lowWord(d, t.RegOf(p))
	} else {
		t.scalar(mov, d, rmOf(t.InMemory(p)))
	}
}

func (t *target) lowWord(d gpr, x reg) { t.sized(vmovdStore, xmm, x, 0, direct(d)) }

// openRegion finds the current instruction's region, and returns the address of its first byte.
func (t *target) openRegion() rm {
	if t.Leads() {
		t.findEntry()
		if t.Current.Is(ir.Indirect) {
			t.immediate(cmp, t.entry.plus(jit.SizeOffset), int32(t.Current.Bytes()))
			fallBack := func() { t.scalar(quadWords|lea, regionEntry, memory(contextBase, jit.FallbackOffset)) }
			t.orElse(below, fallBack, func() {})
		}
		t.scalar(quadWords|mov, regionBase, t.entry)
	}
	return memory(regionBase, 0)
}

// findEntry sets t.entry.
func (t *target) findEntry() {
	slot, table := t.Arg(0), memory(contextBase, jit.RegionsOffset)
	number, constant := t.Constant(slot)
	switch {
	case constant:
		t.entry = table.plus(int32(number) * ir.EntryBytes)
	case !t.Current.Is(ir.Indirect):
		t.firstLane(regionEntry, slot)
		t.shiftLeft(regionEntry, bits.TrailingZeros32(ir.EntryBytes))
		t.entry = table.indexed(regionEntry, 0)
	case t.inReg(slot):
		t.sized(vmovdStore|w1, xmm, t.RegOf(slot), 0, direct(regionEntry))
		t.entry = memory(regionEntry, 0)
	default:
		t.scalar(quadWords|mov, regionEntry, rmOf(t.InMemory(slot)))
		t.entry = memory(regionEntry, 0)
	}
}

func (t *target) entryAddress() {
	t.scalar(quadWords|lea, rax, t.clampedAddress())
	t.sized(vmovd|w1, xmm, t.Result(), 0, direct(rax))
}

func (t *target) regionWord() {
	t.findEntry()
	t.op(vpbroadcastd, t.Result(), 0, t.entry.plus(jit.PropertyOffset(t.Current)))
}

// displaced returns a register with the offsets plus the displacement.
func (t *target) displaced() reg {
	offsets, by := t.Load(t.Arg(1)), t.Current.Displacement()
	if by == 0 {
		return offsets
	}
	sum := t.Temp()
	t.op(vpaddd, sum, offsets, t.splat(by))
	return sum
}

// clamped returns a register with the offsets that a load reads.
func (t *target) clamped() reg {
	offsets := t.displaced()
	if t.Current.Is(ir.InBounds) {
		return offsets
	}
	safe := offsets
	if t.Current.Displacement() == 0 {
		safe = t.Temp()
	}
	t.op(vpminud, safe, offsets, t.wordOperand(t.limit(t.Current.Bytes())))
	return safe
}

// listed returns the region's address and memory with the offsets from it that fit, for scalar loads.
// Offsets that need no clamp stay at their home, where other accesses find them again.
func (t *target) listed(base rm) (from, offsets rm) {
	if _, constant := t.Constant(t.Arg(1)); t.Current.Is(ir.InBounds) && !constant {
		return base.plus(int32(t.Current.Displacement())), rmOf(t.InMemory(t.Arg(1)))
	}
	t.store(scratchMemory(0), t.clamped())
	return base, scratchMemory(0)
}

// checked returns the offsets of a store, and the mask of the active lanes in which it fits.
func (t *target) checked() (offsets, mask reg) {
	offsets, active := t.displaced(), t.Load(t.Arg(len(t.Args)-1))
	if t.Current.Is(ir.InBounds) {
		return offsets, active
	}
	mask = t.MaskTemp()
	limit := t.wordOperand(t.limit(t.Current.Bytes()))
	if t.avx512 {
		t.masked(vpcmpud, mask, offsets, limit, merging(active))
		t.bytes(lessEqual)
	} else {
		t.compare(vpcmpud, lessEqual, mask, offsets, limit)
		t.op(vpand, mask, mask, direct(active))
	}
	return offsets, mask
}

// firstOffset puts in rax the offset of the current vector's first lane, or of the span that it is part of,
// and compares it with the limit unless it is known to fit. It returns the address there.
func (t *target) firstOffset() rm {
	base, in := t.openRegion(), t.Current
	by := int32(in.Displacement())
	if c, ok := t.Constant(t.Arg(1)); ok && in.Is(ir.InBounds) {
		return base.plus(int32(c) + by)
	}
	t.firstLane(rax, t.Arg(1))
	if in.Is(ir.InBounds) {
		return base.indexed(rax, 0).plus(by)
	}
	if in.Op == ir.OpLoadStream || in.Op == ir.OpStoreStream {
		t.scalar(mov, rcx, memory(frameBase, jit.FirstOffset))
		t.scalar(lea, rax, memory(rax, by+int32(4*(t.Index*t.Lanes&^15))).indexed(rcx, 2))
	} else if by != 0 {
		t.scalar(lea, rax, memory(rax, by))
	}
	t.scalar(cmp, rax, t.limit(in.Bytes()))
	return base.indexed(rax, 0)
}

// clampedAddress is firstOffset for a load.
func (t *target) clampedAddress() rm {
	address := t.firstOffset()
	if !t.Current.Is(ir.InBounds) {
		t.scalar(cmov|scalarOp(above), rax, t.limit(t.Current.Bytes()))
	}
	return address
}

// withinSpan returns where the current vector starts in a span of 16 lanes.
func (t *target) withinSpan() int32 { return int32(4 * (t.Index * t.Lanes % 16)) }
