package x86

import "github.com/spvrun/spvrun/interp/internal/jit"

// eachListedLane emits a loop over the lanes in rdx, in ascending order. body gets the address that the lane's
// offset in scratch memory stands for, and rcx holds the lane's number.
func (t *target) eachListedLane(base rm, body func(address rm)) {
	again, done := t.NewLabel(), t.NewLabel()
	t.scalar(test, rdx, direct(rdx))
	t.jumpIf(zero, done)
	t.Bind(again)
	t.scalar(tzcnt, rcx, direct(rdx))
	t.scalar(mov, rax, laneOfScratch(0))
	body(base.indexed(rax, 0))
	t.clearLowestBit(rdx, rdx)
	t.jumpIf(notZero, again)
	t.Bind(done)
}

// eachLane is eachListedLane for registers.
func (t *target) eachLane(base rm, offsets, mask reg, body func(address rm)) {
	t.store(scratchMemory(0), offsets)
	t.maskBits(rdx, mask)
	t.eachListedLane(base, body)
}

func (t *target) clearLowestBit(d, x gpr) { t.vex(blsr, xmm, 1, int8(d), direct(x)) }

func laneOfScratch(i int) rm { return scratchMemory(i).indexed(rcx, 2) }

// A scatterKind names the code that all stores of a program share, if they differ in nothing else.
type scatterKind struct {
	op    scalarOp
	base  rm
	words int
}

// returnAddress is where shared code goes on.
const returnAddress = r11

// scatter stores words lane by lane. The end of a loop over many lanes could not be predicted, so then
// all lanes store, and those outside the mask repeat its last.
func (t *target) scatter(op scalarOp, base rm, offsets, mask reg, words ...reg) {
	few, many := t.scatterCode(scatterKind{op, base, len(words)})
	done, lists := t.NewLabel(), append([]reg{offsets}, words...)
	for k, x := range lists {
		t.store(scratchMemory(k), x)
	}
	t.addressOf(returnAddress, done)
	t.maskBits(rdx, mask)
	t.immediate(cmp, direct(rdx), 1<<t.Lanes-1)
	t.jumpIf(zero, many)
	t.clearLowestBit(rax, rdx)
	if t.avx512 {
		t.clearLowestBit(rax, rax)
	}
	t.jumpIf(zero, few)
	t.scalar(highestBit, rcx, direct(rdx))
	for k, x := range lists {
		t.op(vpbroadcastd, t.scratch, 0, laneOfScratch(k))
		t.blend(t.scratch, mask, direct(x), t.scratch)
		t.store(scratchMemory(k), t.scratch)
	}
	t.Jump(many)
	t.Bind(done)
}

func (t *target) scatterCode(kind scatterKind) (few, many jit.Label) {
	labels, ok := t.scatters[kind]
	if ok {
		return labels[0], labels[1]
	}
	copyWords := func(to, from rm) {
		for k := range int32(kind.words) {
			t.scalar(mov, r10, from.plus(k*jit.VectorAlign))
			t.scalar(kind.op, r10, to.plus(4*k))
		}
	}
	few = t.Aside(func() {
		t.eachListedLane(kind.base, func(address rm) { copyWords(address, laneOfScratch(1)) })
		t.jumpTo(returnAddress)
	})
	many = t.Aside(func() {
		for lane := range t.Lanes {
			copyWords(t.laneAddress(kind.base, scratchMemory(0), lane), scratchMemory(1).plus(int32(4*lane)))
		}
		t.jumpTo(returnAddress)
	})
	t.scatters[kind] = [2]jit.Label{few, many}
	return few, many
}
