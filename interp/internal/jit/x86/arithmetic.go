package x86

import (
	"slices"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// pin keeps those of the parts that are in registers there, so that loading another does not evict them.
func (t *target) pin(parts ...jit.Part) {
	for _, p := range parts {
		if t.inReg(p) {
			t.Load(p)
		}
	}
}

// operands loads the first two operands. If mayTurn, they change places when that saves a load.
func (t *target) operands(mayTurn bool) (x reg, y rm, turned bool) {
	a, b := t.Arg(0), t.Arg(1)
	turned = mayTurn && !t.inReg(a) && t.inReg(b)
	if turned {
		a, b = b, a
	}
	t.pin(b)
	x = t.Load(a)
	return x, t.anywhere(b), turned
}

func twoOperands(op opcode) func(*target) {
	return func(t *target) {
		x, y, _ := t.operands(t.Current.Op.Commutes())
		t.op(op, t.Result(), x, y)
	}
}

func oneOperand(op opcode, imm ...byte) func(*target) {
	return func(t *target) {
		x := t.anywhere(t.Arg(0))
		t.op(op, t.Result(), 0, x)
		t.bytes(imm...)
	}
}

func withConstant(op opcode, bits uint32) func(*target) {
	return func(t *target) {
		x := t.Load(t.Arg(0))
		t.op(op, t.Result(), x, t.splat(bits))
	}
}

func (t *target) andNot() {
	y, x := t.Load(t.Arg(1)), t.anywhere(t.Arg(0))
	t.op(vpandn, t.Result(), y, x)
}

// shiftBy relies on the builder, which has masked the count: the CPU does not take it modulo 32.
func shiftBy(variable opcode, kind reg) func(*target) {
	general := twoOperands(variable)
	return func(t *target) {
		n, constant := t.Constant(t.Arg(1))
		switch {
		case !constant:
			general(t)
		case n == 1 && kind == shiftLeft: // CPUs have more adders than shifters
			x := t.Load(t.Arg(0))
			t.op(vpaddd, t.Result(), x, direct(x))
		default:
			x := t.Load(t.Arg(0))
			t.shift(kind, t.Result(), x, int(n))
		}
	}
}

func (t *target) byteOf() {
	const zeros = 0x80808000
	n, _ := t.Constant(t.Arg(1))
	x := t.Load(t.Arg(0))
	t.op(vpshufb, t.Result(), x, t.vector(func(i int) uint32 { return zeros | uint32(i%4*4) + n }))
}

func (t *target) mulHigh() {
	const oddToEven, evenLanes = 0xf5, 0x5555
	x, y := t.Load(t.Arg(0)), t.Load(t.Arg(1))
	oddOfY := y
	if !t.Inst(t.Arg(1)).Is(ir.Uniform) {
		oddOfY = t.Temp()
		t.opImm(vpshufd, oddOfY, 0, direct(y), oddToEven)
	}
	d := t.Fresh(0)
	t.op(vpmuludq, t.scratch, x, direct(y))
	t.opImm(vpshufd, d, 0, direct(x), oddToEven)
	t.op(vpmuludq, d, d, direct(oddOfY))
	if t.avx512 {
		even, bits := t.MaskTemp(), t.splat(evenLanes)
		t.maskMove(kmovw, even, bits)
		t.masked(vpshufd, d, 0, direct(t.scratch), merging(even))
		t.bytes(oddToEven)
		return
	}
	t.opImm(vpshufd, t.scratch, 0, direct(t.scratch), oddToEven)
	t.opImm(vpblendd, d, d, direct(t.scratch), evenLanes&0xff)
}

// funnel needs VBMI2, unless it rotates.
func (t *target) funnel() {
	high, low, count := t.Load(t.Arg(0)), t.Load(t.Arg(1)), int(t.Current.Imm)
	if high == low {
		t.shift(rotateLeft, t.Result(), high, count)
	} else {
		t.opImm(vpshldd, t.Result(), high, direct(low), byte(count))
	}
}

// fused picks the form of a multiply-add that overwrites an operand which is not needed again.
func fused(op132 opcode) func(*target) {
	op213, op231 := op132+0x10, op132+0x20
	return func(t *target) {
		x, y, z := t.Arg(0), t.Arg(1), t.Arg(2)
		spent := func(p jit.Part) bool { return t.inReg(p) && t.Dies(p) }
		t.pin(x, y, z)
		if !spent(x) && (spent(y) || !t.inReg(x)) {
			x, y = y, x
		}
		op, overwritten, middle, last := op231, z, x, y
		switch {
		case spent(z) || !spent(x):
		case t.inReg(y):
			op, overwritten, middle, last = op213, x, y, z
		default:
			op, overwritten, middle, last = op132, x, z, y
		}
		v, m := t.Load(middle), t.anywhere(last)
		t.op(op, t.Overwrite(overwritten), v, m)
	}
}

// logic overwrites an operand that is not needed again, if there is one, and reads from memory one that is in no
// register.
func (t *target) logic() {
	parts, places := [3]jit.Part{t.Arg(0), t.Arg(1), t.Arg(2)}, [3]int{0, 1, 2}
	rank := func(i int) int {
		p := parts[i]
		switch {
		case !t.inReg(p):
			return 2
		case !t.Dies(p):
			return 1
		}
		return 0
	}
	slices.SortFunc(places[:], func(i, j int) int { return rank(i) - rank(j) })
	var table byte
	for row := range 8 {
		original := 0
		for place, i := range places {
			original |= row >> (2 - place) & 1 << (2 - i)
		}
		table |= byte(t.Current.Imm>>original&1) << row
	}
	t.pin(parts[:]...)
	middle, last := t.Load(parts[places[1]]), t.anywhere(parts[places[2]])
	t.opImm(vpternlogd, t.Overwrite(parts[places[0]]), middle, last, table)
}

// comparison emits an instruction that gives a mask, within the mask that a fused one has as its third operand.
func (t *target) comparison(op opcode, x reg, y rm, predicate ...byte) {
	if len(t.Args) == 2 {
		t.op(op, t.Result(), x, y)
	} else {
		within := t.Load(t.Arg(2))
		t.masked(op, t.Result(), x, y, merging(within))
	}
	t.bytes(predicate...)
}

func commonBits(op opcode) func(*target) {
	return func(t *target) {
		x, y, _ := t.operands(true)
		t.comparison(op, x, y)
	}
}

func compareFloats(predicate, turnedPredicate byte) func(*target) {
	return func(t *target) {
		if x, y, turned := t.operands(true); turned {
			t.comparison(vcmpps, x, y, turnedPredicate)
		} else {
			t.comparison(vcmpps, x, y, predicate)
		}
	}
}

func compareInts(op opcode, predicate byte) func(*target) {
	turn := [...]byte{equal: equal, notEqual: notEqual, lessThan: notLessEqual, lessEqual: notLess}
	return func(t *target) {
		x, y, turned := t.operands(true)
		predicate := predicate
		if turned {
			predicate = turn[predicate]
		}
		if t.avx512 {
			t.comparison(op, x, y, predicate)
		} else {
			t.compare(op, predicate, t.Result(), x, y)
		}
	}
}

// compare sets a mask from two integer vectors, on AVX2. It may use the scratch register, which y may be.
func (t *target) compare(op opcode, predicate byte, d, x reg, y rm) {
	bound, invert := vpminsd, predicate == notEqual || predicate == lessThan || predicate == notLessEqual
	switch {
	case predicate == equal || predicate == notEqual:
		t.op(vpcmpeqd, d, x, y)
	case op == vpcmpd && predicate == notLessEqual:
		t.op(vpcmpgtd, d, x, y)
		return
	case op == vpcmpd && predicate == lessThan:
		if !y.direct {
			t.load(t.scratch, y)
			y = direct(t.scratch)
		}
		t.op(vpcmpgtd, d, reg(y.base), direct(x))
		return
	default:
		// x <= y where x is their minimum, and x >= y where it is their maximum.
		if op == vpcmpud {
			bound = vpminud
		}
		if predicate == lessThan || predicate == notLess {
			bound += vpmaxsd - vpminsd
		}
		t.op(bound, t.scratch, x, y)
		t.op(vpcmpeqd, d, x, direct(t.scratch))
	}
	if invert {
		t.op(vpxor, d, d, t.splat(^uint32(0)))
	}
}

func onMasks(op opcode, onVectors func(*target)) func(*target) {
	return func(t *target) {
		if !t.avx512 {
			onVectors(t)
			return
		}
		x, y := t.Load(t.Arg(0)), t.Load(t.Arg(1))
		t.maskOp(op, t.Result(), y, x)
	}
}

// blend sets d to yes in the lanes of a mask, and to no in the others.
func (t *target) blend(d, mask reg, yes rm, no reg) {
	if t.avx512 {
		t.masked(vblendmps, d, no, yes, merging(mask))
	} else {
		t.opImm(vblendvps, d, no, yes, byte(mask)<<4)
	}
}

func (t *target) choose() {
	mask := t.Load(t.Arg(0))
	isZero := func(i int) bool {
		c, ok := t.Constant(t.Arg(i))
		return ok && c == 0
	}
	switch {
	case isZero(2) && t.avx512:
		yes := t.Load(t.Arg(1))
		t.masked(vmovups, t.Result(), 0, direct(yes), zeroing(mask))
	case isZero(2):
		yes := t.anywhere(t.Arg(1))
		t.op(vpand, t.Result(), mask, yes)
	case isZero(1) && !t.avx512:
		no := t.anywhere(t.Arg(2))
		t.op(vpandn, t.Result(), mask, no)
	default:
		no, yes := t.Load(t.Arg(2)), t.anywhere(t.Arg(1))
		t.blend(t.Result(), mask, yes, no)
	}
}

func (t *target) oddBytes() {
	x := t.Load(t.Arg(0))
	t.opImm(vpshiftw, shiftArithmetic, t.Result(), direct(x), 8)
}

// dotHalves loads both operands, since instructions on halves cannot broadcast a word from memory.
func (t *target) dotHalves() {
	x, y := t.Load(t.Arg(0)), t.Load(t.Arg(1))
	t.op(vpmaddwd, t.Result(), x, direct(y))
}

func (t *target) canonical() {
	x, isNaN := t.Load(t.Arg(0)), t.MaskTemp()
	t.opImm(vcmpps, isNaN, x, direct(x), unordered)
	t.blend(t.Result(), isNaN, t.splat(ir.CanonicalNaN), x)
}
