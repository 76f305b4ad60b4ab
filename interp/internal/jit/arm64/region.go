package arm64

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// What a memory operation keeps in the scratch registers, for all its vectors.
const limits, displacements = scratch2, scratch3

// firstLane puts the first lane of a part in a general register.
func (t *target) firstLane(d gpr, p jit.Part) {
	if c, ok := t.Constant(p); ok {
		t.loadConstant(d, c)
	} else if r := t.RegOf(p); r != jit.NoReg {
		t.toGeneral(umovWord, d, r)
	} else {
		t.loadWord(d, addressOf(t.InMemory(p)))
	}
}

// indexedByFirst returns the address of an array's element, whose index is the first operand and is uniform.
func (t *target) indexedByFirst(array address, stride int32) address {
	if index, ok := t.Constant(t.Arg(0)); ok {
		return array.plus(int32(index) * stride)
	}
	if t.Index == 0 {
		t.firstLane(regionEntry, t.Arg(0))
		t.scalar(addX|shifted(bits.TrailingZeros32(uint32(stride))), regionEntry, array.base, regionEntry)
	}
	return address{regionEntry, array.offset}
}

func (t *target) tableEntry() address {
	if !t.Current.Is(ir.Indirect) {
		return t.indexedByFirst(inContext(jit.RegionsOffset), ir.EntryBytes)
	}
	r := t.RegOf(t.Arg(0))
	if r != jit.NoReg {
		t.toGeneral(umovLow, regionEntry, r)
	} else {
		t.transfer(ldrX, int8(regionEntry), addressOf(t.InMemory(t.Arg(0))))
	}
	return address{regionEntry, 0}
}

func (t *target) entryAddress() {
	at := t.resolve(spanStart, t.firstAddress(false))
	t.toVector(dupX, t.Fresh(0), at)
}

func (t *target) regionWord() {
	t.broadcast(t.Fresh(0), t.tableEntry().plus(jit.PropertyOffset(t.Current)))
}

// openRegion sets regionBase and, unless the access is known to fit, regionLimit.
func (t *target) openRegion() {
	if t.Index > 0 {
		return
	}
	entry := t.tableEntry()
	if t.Current.Is(ir.Indirect) {
		t.loadWord(tempX, entry.plus(jit.SizeOffset))
		t.loadConstant(tempY, uint32(t.Current.Bytes()))
		t.scalar(subsW, zr, tempY, tempX)
		t.scalar(cselX|ifNotHigher, regionEntry, regionEntry, t.resolve(tempX, inContext(jit.FallbackOffset)))
	}
	t.transfer(ldrX, int8(regionBase), entry)
	if !t.Current.Is(ir.InBounds) {
		t.loadWord(regionLimit, entry.plus(jit.LimitOffset(t.Current.Bytes())))
	}
}

// displaced opens the region, and returns the offsets plus the displacement.
func (t *target) displaced() reg {
	t.openRegion()
	if t.Index == 0 && !t.Current.Is(ir.InBounds) {
		t.toVector(dup, limits, regionLimit)
	}
	by := t.Current.Displacement()
	if by == 0 {
		return t.arg(1)
	}
	t.op(add, scratch0, t.arg(1), t.shared(displacements, t.Splat(by)))
	return scratch0
}

// laneAddresses sets the four registers from laneAddress on.
func (t *target) laneAddresses(base gpr, offsets reg) {
	for i, move := range [2]opcode{umovLow, umovHigh} {
		even := laneAddress + gpr(2*i)
		t.toGeneral(move, even+1, offsets)
		t.scalar(addLowX, even, base, even+1)
		t.scalar(addHighX, even+1, base, even+1)
	}
}

// clampLanes sets the addresses that a load reads.
func (t *target) clampLanes() {
	offsets := t.displaced()
	if !t.Current.Is(ir.InBounds) {
		t.op(umin, scratch0, offsets, limits)
		offsets = scratch0
	}
	t.laneAddresses(regionBase, offsets)
}

// checkLanes sets the addresses of a store, and returns the mask of the active lanes in which it fits.
func (t *target) checkLanes() (mask reg) {
	offsets, active := t.displaced(), t.arg(len(t.Args)-1)
	t.laneAddresses(regionBase, offsets)
	if t.Current.Is(ir.InBounds) {
		return active
	}
	t.op(cmhs, scratch0, limits, offsets)
	t.op(and, scratch0, scratch0, active)
	return scratch0
}

// firstOffset puts in spanStart the offset of the current vector's first lane.
func (t *target) firstOffset() {
	in := t.Current
	by := in.Displacement()
	t.firstLane(spanStart, t.Arg(1))
	if in.Op == ir.OpLoadStream || in.Op == ir.OpStoreStream {
		t.loadWord(tempX, inFrame(jit.FirstOffset))
		t.scalar(addW|shifted(2), spanStart, spanStart, tempX)
		by += uint32(t.Index * vectorBytes)
	}
	if by != 0 {
		t.loadConstant(tempX, by)
		t.scalar(addW, spanStart, spanStart, tempX)
	}
}

// firstAddress returns the address of the current vector's first lane. Where that does not fit, it is the last that
// does for a load, and the context's scratch memory for a store.
func (t *target) firstAddress(forStore bool) address {
	t.openRegion()
	checked := !t.Current.Is(ir.InBounds)
	if c, ok := t.Constant(t.Arg(1)); ok && !checked {
		return address{regionBase, c + t.Current.Displacement()}
	}
	t.firstOffset()
	if checked {
		t.scalar(subsW, zr, spanStart, regionLimit)
	}
	if checked && !forStore {
		t.scalar(cselW|ifNotHigher, spanStart, spanStart, regionLimit)
	}
	t.scalar(addX, spanStart, regionBase, spanStart)
	if checked && forStore {
		t.scalar(cselX|ifNotHigher, spanStart, spanStart, contextBase)
	}
	return address{spanStart, 0}
}

// spanAddress returns the address of the current vector in its span.
func (t *target) spanAddress(forStore bool) address {
	within := t.Index % (int(t.Current.Words) / lanes)
	if within == 0 {
		t.span = t.firstAddress(forStore)
	}
	return t.span.plus(int32(within * vectorBytes))
}

// localAddress returns the address of the current vector of a local word whose index is uniform.
func (t *target) localAddress() address {
	return t.indexedByFirst(inFrame(t.LocalsOffset), int32(4*t.Width)).plus(int32(t.Index * vectorBytes))
}

// localLanes sets each lane's address among the local words.
func (t *target) localLanes() {
	t.shift(shl, scratch0, t.arg(0), bits.TrailingZeros(uint(4*t.Width)))
	t.op(add, scratch0, scratch0, t.shared(scratch1, t.LanesTimes(0, 4)))
	t.laneAddresses(t.resolve(regionBase, inFrame(t.LocalsOffset+int32(t.Index*vectorBytes))), scratch0)
}
