package arm64

import "github.com/spvrun/spvrun/interp/ir"

// eachLane emits body for the lanes of a mask, in ascending order. body may not allocate registers.
func (t *target) eachLane(mask reg, body func(lane int, at gpr)) {
	t.unary(xtn, scratch0, mask)
	t.toGeneral(umovLow, laneMask, scratch0)
	for lane := range lanes {
		t.ifBit(laneMask, 16*lane, func() { body(lane, laneAddress+gpr(lane)) })
	}
}

// storeWords interleaves the words in pairs, which halves the number of stores.
func (t *target) storeWords() {
	var pairs [][2]reg
	next, end := 2, len(t.Args)-1
	for ; next+1 < end; next += 2 {
		x, y, pair := t.arg(next), t.arg(next+1), [2]reg{t.Temp(), t.Temp()}
		t.op(zip1, pair[0], x, y)
		t.op(zip2, pair[1], x, y)
		pairs = append(pairs, pair)
	}
	last, lastBytes := t.arg(end-1), t.Current.Bytes()%8
	t.eachLane(t.checkLanes(), func(lane int, at gpr) {
		for _, pair := range pairs {
			t.element(st1Lane|thenAdvance, pair[lane/2], 8*(lane%2), 8, at)
		}
		if lastBytes != 0 {
			t.element(st1Lane, last, 4*lane, lastBytes, at)
		}
	})
}

// storeMasked writes the lanes of a mask, and rewrites the others.
func (t *target) storeMasked(to address, x, mask reg) {
	t.load(scratch0, to)
	t.op(bit, scratch0, x, mask)
	t.store(to, scratch0)
}

func (t *target) storeSpan() { t.storeMasked(t.spanAddress(true), t.arg(2), t.arg(3)) }

func (t *target) storeLocal() {
	x, mask := t.arg(1), t.arg(2)
	if t.Inst(t.Arg(0)).Is(ir.Uniform) {
		t.storeMasked(t.localAddress(), x, mask)
		return
	}
	t.localLanes()
	t.eachLane(mask, func(lane int, at gpr) { t.element(st1Lane, x, 4*lane, 4, at) })
}

var atomics = [...]opcode{
	ir.AtomicAdd: add, ir.AtomicAnd: and, ir.AtomicOr: orr, ir.AtomicXor: eor,
	ir.AtomicMin: smin, ir.AtomicMax: smax, ir.AtomicMinU: umin, ir.AtomicMaxU: umax,
}

// atomic works on whole vectors, but loads and stores one lane of them at a time.
func (t *target) atomic() {
	x, expected, found := t.arg(2), t.arg(3), t.Fresh(0)
	var canonicalNaN reg
	if ir.AtomicOp(t.Current.Imm) == ir.AtomicFloatAdd {
		canonicalNaN = t.Temp()
		t.load(canonicalNaN, addressOf(t.Splat(ir.CanonicalNaN)))
	}
	t.op(eor, found, found, found)
	t.eachLane(t.checkLanes(), func(lane int, at gpr) {
		if t.Current.Is(ir.Locked) {
			t.lockedUpdate(x, lane, at)
			return
		}
		t.element(ld1Lane, found, 4*lane, 4, at)
		next := scratch0
		op := ir.AtomicOp(t.Current.Imm)
		switch op {
		case ir.AtomicExchange:
			next = x
		case ir.AtomicFloatAdd:
			t.op(fadd, scratch1, found, x)
			t.op(fcmeq, next, scratch1, scratch1)
			t.op(bsl, next, scratch1, canonicalNaN)
		case ir.AtomicCompareExchange:
			t.op(cmeq, next, found, expected)
			t.op(bsl, next, x, found)
		default:
			t.op(atomics[op], next, found, x)
		}
		t.element(st1Lane, next, 4*lane, 4, at)
	})
}

// lockedUpdate combines a lane of x into its word, and tries again if another CPU has touched that meanwhile.
func (t *target) lockedUpdate(x reg, lane int, at gpr) {
	const laneField, distanceField = 19, 5
	retry := len(t.Code)
	t.scalar(ldxrW, tempX, at, 0)
	t.toVector(dup, scratch0, tempX)
	t.op(atomics[t.Current.Imm], scratch0, scratch0, x)
	t.toGeneral(umovWord|opcode(lane)<<laneField, tempX, scratch0)
	t.scalar(stxrW, tempX, at, tempY)
	t.emit(cbnz | opcode(retry-len(t.Code))&(1<<19-1)<<distanceField | opcode(tempY))
}
