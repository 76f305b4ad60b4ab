package x86

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// wordShift turns the index of a local word into its offset.
func (t *target) wordShift() int { return bits.TrailingZeros(uint(4 * t.Width)) }

// localVector returns the address of the current vector of the first local word.
func (t *target) localVector() rm {
	return memory(frameBase, t.LocalsOffset+int32(t.Index)*t.vectorBytes())
}

// localAddress returns the address of the current vector of a local word whose index is uniform.
func (t *target) localAddress() rm {
	if index, ok := t.Constant(t.Arg(0)); ok {
		return t.localVector().plus(int32(index) << t.wordShift())
	}
	if t.Leads() {
		t.firstLane(regionBase, t.Arg(0))
		t.shiftLeft(regionBase, t.wordShift())
	}
	return t.localVector().indexed(regionBase, 0)
}

// ifSameIndex runs together if a vector's lanes agree on their index, as they mostly do on a stack's top.
// Otherwise it runs apart, with each lane's offset from the first local word.
func (t *target) ifSameIndex(index reg, together func(address rm), apart func(locals rm, offsets reg)) {
	offsets, inWord := t.Temp(), t.lanesTimes(4)
	t.op(vpbroadcastd, t.scratch, 0, direct(index))
	t.testEqualWithin(t.scratch, index, jit.NoReg)
	t.orElse(notBelow, func() {
		t.shift(shiftLeft, offsets, index, t.wordShift())
		t.op(vpaddd, offsets, offsets, inWord)
		apart(memory(frameBase, t.LocalsOffset), offsets)
	}, func() {
		t.lowWord(rax, index)
		t.shiftLeft(rax, t.wordShift())
		together(t.localVector().indexed(rax, 0))
	})
}

func (t *target) loadLocal() {
	if t.Inst(t.Arg(0)).Is(ir.Uniform) {
		address := t.localAddress()
		t.load(t.Result(), address)
		return
	}
	index, mask, d := t.Load(t.Arg(0)), t.MaskTemp(), t.Fresh(0)
	t.ifSameIndex(index, func(address rm) { t.load(d, address) }, func(locals rm, offsets reg) {
		t.gather(d, locals, offsets, mask)
	})
}

func (t *target) storeLocal() {
	x := t.Load(t.Arg(1))
	if t.Inst(t.Arg(0)).Is(ir.Uniform) {
		mask := t.maskOrAll(t.Arg(2))
		t.storeMasked(t.localAddress(), x, mask)
		return
	}
	index, mask := t.Load(t.Arg(0)), t.Load(t.Arg(2))
	t.ifSameIndex(index, func(address rm) { t.storeMasked(address, x, mask) }, func(locals rm, offsets reg) {
		t.scatter(movStore, locals, offsets, mask, x)
	})
}
