package arm64

import "github.com/spvrun/spvrun/interp/ir"

func (t *target) loadWords() {
	words := int(t.Current.Words)
	if t.Current.Is(ir.Uniform | ir.Grouped) {
		first := t.firstAddress(false)
		for k := range words {
			t.broadcast(t.Fresh(k), first.plus(int32(4*k)))
		}
		return
	}
	t.clampLanes()
	t.loadRecords(words, 0)
}

func (t *target) loadNarrow() {
	size := t.Current.Bytes()
	if t.Current.Is(ir.Uniform | ir.Grouped) {
		at, d := t.resolve(spanStart, t.firstAddress(false)), t.Fresh(0)
		t.op(eor, d, d, d)
		t.element(ld1Lane, d, 0, size, at)
		t.unary(dupFirst, d, d)
		return
	}
	t.clampLanes()
	d := t.Fresh(0)
	t.op(eor, d, d, d)
	for lane := range lanes {
		t.element(ld1Lane, d, 4*lane, size, laneAddress+gpr(lane))
	}
}

func (t *target) loadRows() {
	words, offsets := int(t.Current.Words), t.displaced()
	pitch, row := t.Temp(), t.Temp()
	t.op(umin, pitch, limits, t.arg(2))
	t.op(sub, row, limits, pitch)
	t.op(umin, row, row, offsets)
	t.laneAddresses(regionBase, row)
	t.op(add, scratch0, row, pitch)
	t.Release()
	t.loadRecords(words, 0)
	t.laneAddresses(regionBase, scratch0)
	t.loadRecords(words, words)
}

// loadRecords reads 1 to 4 words at each lane's address, as the results from first on.
func (t *target) loadRecords(words, first int) {
	switch words {
	case 1:
		t.gather(t.Fresh(first))
	case 2:
		t.gatherPairs(ld1Lane, first)
	case 3:
		t.gatherPairs(ld1Lane|thenAdvance, first)
		t.gather(t.Fresh(first + 2))
	default:
		t.gatherVectors(first)
	}
}

// gather reads a word at each lane's address.
func (t *target) gather(d reg) {
	t.transfer(ldrS, int8(d), address{laneAddress, 0}) // writes all of d, so it waits for no earlier value
	for lane := 1; lane < lanes; lane++ {
		t.element(ld1Lane, d, 4*lane, 4, laneAddress+gpr(lane))
	}
}

func (t *target) gatherPairs(op opcode, first int) {
	halves := [2]reg{t.Temp(), t.Temp()}
	for lane := range lanes {
		t.element(op, halves[lane/2], 8*(lane%2), 8, laneAddress+gpr(lane))
	}
	t.op(uzp1, t.Fresh(first), halves[0], halves[1])
	t.op(uzp2, t.Fresh(first+1), halves[0], halves[1])
}

// gatherVectors reads a vector for each lane, and transposes the four with two rounds of zips.
func (t *target) gatherVectors(first int) {
	var rows, mixed [lanes]reg
	for lane := range lanes {
		rows[lane], mixed[lane] = t.Fresh(first+lane), t.Temp()
		t.load(rows[lane], address{laneAddress + gpr(lane), 0})
	}
	for range 2 {
		for i := range 2 {
			t.op(zip1, mixed[2*i], rows[i], rows[i+2])
			t.op(zip2, mixed[2*i+1], rows[i], rows[i+2])
		}
		rows, mixed = mixed, rows
	}
}

func (t *target) loadSpan() { t.load(t.Fresh(0), t.spanAddress(false)) }

func (t *target) lookup() {
	if t.Index == 0 {
		t.toVector(ld1x4, scratch0, t.resolve(spanStart, t.firstAddress(false)))
	}
	index := t.constant(t.Temp(), t.Splat(15))
	t.op(and, index, index, t.arg(2))
	t.permuteWords(tbl4, scratch0, index)
}

func (t *target) loadLocal() {
	if t.Inst(t.Arg(0)).Is(ir.Uniform) {
		t.load(t.Fresh(0), t.localAddress())
		return
	}
	t.localLanes()
	t.gather(t.Fresh(0))
}
