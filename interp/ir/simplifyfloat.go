package ir

import "math"

func (e *emitter) simplifyFloat(op Op, x, y, z Ref) Ref {
	one := math.Float32bits(1)
	negX, negY := e.operand(OpFNeg, x), e.operand(OpFNeg, y)
	switch {
	case op == OpFMul && e.isConst(y, one), op == OpFSub && e.isConst(y, 0), op == OpFAdd && e.isConst(y, signBit):
		return x
	case op == OpFDiv:
		const fraction, smallest, largest = 1<<23 - 1, 1 << 23, 253 << 23
		if c, ok := e.Constant(y); ok && c&fraction == 0 && c&^signBit >= smallest && c&^signBit <= largest {
			return e.op(OpFMul, x, e.float(1/f32(c)))
		}
	case op == OpRoundToHalf && e.raw(x) != x:
		return e.op(OpCanonical, e.op(op, e.raw(x)))
	case op == OpHalfToF:
		if wide := e.operand(OpFToHalf, x); wide != 0 {
			return e.op(OpRoundToHalf, wide)
		}
		if word, c, ok := e.withConst(OpAnd, x); ok && c == 0xffff {
			return e.op(op, word)
		}
	case op == OpFNeg:
		return negX
	case op == OpFAdd && negX != 0:
		return e.op(OpFSub, y, negX)
	case op == OpFSub && negX != 0:
		return e.op(OpFMS, negX, e.float(-1), y)
	case op == OpFMA && negX != 0:
		return e.op(OpFNMA, negX, y, z)
	case op == OpFMA && negY != 0:
		return e.op(OpFNMA, x, negY, z)
	case op == OpFMA && e.operand(OpFNeg, z) != 0:
		return e.op(OpFMS, x, y, e.operand(OpFNeg, z))
	case op == OpFMA && e.isConst(y, one):
		return e.op(OpFAdd, x, z)
	}
	return 0
}
