package arm64

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// operands loads the first two operands, having pinned those that are in registers, so that none evicts another.
func (t *target) operands() (x, y reg) {
	for i := range t.Args {
		if t.RegOf(t.Arg(i)) != jit.NoReg {
			t.arg(i)
		}
	}
	return t.arg(0), t.arg(1)
}

// oneOperand applies the instructions one after another.
func oneOperand(ops ...opcode) func(*target) {
	return func(t *target) {
		x, d := t.arg(0), t.Result()
		for _, op := range ops {
			t.unary(op, d, x)
			x = d
		}
	}
}

func twoOperands(op opcode) func(*target) {
	return func(t *target) {
		x, y := t.operands()
		t.op(op, t.Result(), x, y)
	}
}

func turned(op opcode) func(*target) {
	return func(t *target) {
		x, y := t.operands()
		t.op(op, t.Result(), y, x)
	}
}

func inverted(op opcode) func(*target) {
	return func(t *target) {
		x, y := t.operands()
		t.op(op, scratch0, x, y)
		t.unary(mvn, t.Result(), scratch0)
	}
}

// shiftBy relies on the builder, which has masked the count: the CPU does not take it modulo 32.
func shiftBy(variable, fixed opcode) func(*target) {
	return func(t *target) {
		if n, ok := t.Constant(t.Arg(1)); ok {
			x := t.arg(0)
			t.shift(fixed, t.Result(), x, int(n%32))
			return
		}
		x, count := t.operands()
		if fixed != shl {
			t.unary(neg, scratch0, count)
			count = scratch0
		}
		t.op(variable, t.Result(), x, count)
	}
}

// permuteBytes picks the result's bytes from the first operand's. An index above 15 gives zero.
func (t *target) permuteBytes(indices func(lane int) uint32) {
	x := t.arg(0)
	t.op(tbl, t.Result(), x, t.shared(scratch0, t.Vector(indices)))
}

func (t *target) byteOf() {
	const zeros = 0xffffff00
	n, _ := t.Constant(t.Arg(1))
	t.permuteBytes(func(lane int) uint32 { return zeros | uint32(4*lane) + n })
}

func (t *target) mulHigh() {
	x, y := t.operands()
	t.op(umull, scratch0, x, y)
	t.op(umull2, scratch1, x, y)
	t.op(uzp2, t.Result(), scratch0, scratch1)
}

func (t *target) dotHalves() {
	x, y := t.operands()
	t.op(smullHalves, scratch0, x, y)
	t.op(smull2Halves, scratch1, x, y)
	t.op(addp, t.Result(), scratch0, scratch1)
}

func (t *target) canonical() {
	x, d := t.arg(0), t.Fresh(0)
	t.op(fcmeq, d, x, x)
	t.op(bsl, d, x, t.shared(scratch0, t.Splat(ir.CanonicalNaN)))
}

func fused(op opcode) func(*target) {
	return func(t *target) {
		x, y := t.operands()
		t.op(op, t.Overwrite(t.Arg(2)), x, y)
	}
}

// multiplySubtract negates the addend, since negating the result of fmls would give zero the wrong sign.
func (t *target) multiplySubtract() {
	x, y := t.operands()
	z, d := t.arg(2), t.Fresh(0)
	t.unary(fneg, d, z)
	t.op(fmla, d, x, y)
}

// firstIfGreater gives the first operand where operand i is greater than operand k, and otherwise the second.
// NEON's own minimum and maximum treat NaNs and zeros differently.
func firstIfGreater(i, k int) func(*target) {
	return func(t *target) {
		x, y := t.operands()
		d := t.Fresh(0)
		t.op(fcmgt, d, t.arg(i), t.arg(k))
		t.op(bsl, d, x, y)
	}
}

// toInteger gives the lowest integer where NEON would saturate, and for NaN.
func toInteger(op opcode) func(*target) {
	const twoTo31, lowest = 0x4f000000, 1 << 31
	return func(t *target) {
		x, d, fits := t.arg(0), t.Result(), scratch0
		t.op(facgt, fits, t.shared(scratch1, t.Splat(twoTo31)), x)
		t.unary(op, d, x)
		t.op(bif, d, t.shared(scratch2, t.Splat(lowest)), fits)
	}
}

// choose picks the form of select that overwrites an operand which is not needed again.
func (t *target) choose() {
	const mask, yes, no = 0, 1, 2
	isZero := func(i int) bool {
		c, ok := t.Constant(t.Arg(i))
		return ok && c == 0
	}
	emit := func(op opcode, overwritten, i, k int) {
		x, y := t.arg(i), t.arg(k)
		t.op(op, t.Overwrite(t.Arg(overwritten)), x, y)
	}
	switch {
	case isZero(no):
		twoOperands(and)(t)
	case isZero(yes):
		x, y := t.arg(no), t.arg(mask)
		t.op(bic, t.Result(), x, y)
	case t.Dies(t.Arg(no)):
		emit(bit, no, yes, mask)
	case t.Dies(t.Arg(yes)):
		emit(bif, yes, no, mask)
	default:
		emit(bsl, mask, yes, no)
	}
}

// double interleaves the words of its operands, which gives two vectors of two doubles.
func (t *target) double() {
	halves := [2]reg{t.Temp(), t.Temp()}
	for i, zip := range [2]opcode{zip1, zip2} {
		for k, into := range []reg{halves[i], scratch0, scratch1}[:len(t.Args)/2] {
			t.op(zip, into, t.arg(2*k), t.arg(2*k+1))
		}
		t.onDoubles(ir.DoubleOp(t.Current.Imm), halves[i], scratch0, scratch1)
	}
	t.op(uzp1, t.Fresh(0), halves[0], halves[1])
	t.op(uzp2, t.Fresh(1), halves[0], halves[1])
}

// onDoubles computes x = op(x, y, z). It overwrites y and z.
func (t *target) onDoubles(op ir.DoubleOp, x, y, z reg) {
	switch op {
	case ir.DoubleEq, ir.DoubleLt, ir.DoubleLe:
		t.op([...]opcode{fcmeq, fcmgt, fcmge}[op-ir.DoubleEq]|wide, x, y, x)
		return
	case ir.DoubleAdd, ir.DoubleSub, ir.DoubleMul, ir.DoubleDiv:
		t.op([...]opcode{fadd, fsub, fmul, fdiv}[op-ir.DoubleAdd]|wide, x, x, y)
	case ir.DoubleFMA:
		t.op(fmla|wide, z, x, y)
		t.op(orr, x, z, z)
	case ir.DoubleSqrt, ir.DoubleRoundEven, ir.DoubleFloor, ir.DoubleCeil, ir.DoubleTrunc:
		t.unary([...]opcode{fsqrt, frintn, frintm, frintp, frintz}[op-ir.DoubleSqrt]|wide, x, x)
	case ir.DoubleFromFloat:
		t.unary(xtnWide, x, x)
		t.unary(fcvtl|wide, x, x)
	}
	nan := t.Vector(func(i int) uint32 { return uint32(i%2) * uint32(ir.CanonicalDoubleNaN>>32) })
	t.op(fcmeq|wide, y, x, x)
	t.op(bif, x, t.constant(z, nan), y)
	if op == ir.DoubleToFloat {
		t.unary(fcvtn|wide, x, x) // one canonical NaN turns into the other
		t.unary(uxtWide, x, x)
	}
}
