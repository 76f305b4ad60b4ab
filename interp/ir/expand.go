package ir

import "math/bits"

// expand spells an operation that engines do not have in those that they do, or returns 0.
func (e *emitter) expand(op Op, x, y Ref) Ref {
	switch op {
	case opUintToF:
		if e.bound[x] < signBit {
			return e.op(OpIntToF, x)
		}
		high, low := e.op(OpShr, x, e.word(16)), e.op(OpAnd, x, e.word(0xffff))
		return e.op(OpFMA, e.op(OpIntToF, high), e.float(1<<16), e.op(OpIntToF, low))
	case opDivU:
		if d, ok := e.Constant(y); ok && d != 0 {
			return e.divideByConstant(x, d)
		}
		return e.divideInDoubles(x, y)
	}
	return 0
}

// divideByConstant multiplies by a rounded-up reciprocal.
func (e *emitter) divideByConstant(x Ref, d uint32) Ref {
	shift := uint32(bits.Len32(d) - 1)
	if d&(d-1) == 0 {
		return e.op(OpShr, x, e.word(shift))
	}
	scale := uint64(1) << (32 + shift)
	reciprocal := scale/uint64(d) + 1
	if excess := reciprocal*uint64(d) - scale; excess*uint64(e.bound[x]) < scale {
		return e.op(OpShr, e.op(OpMulHighU, x, e.word(uint32(reciprocal))), e.word(shift))
	}
	// The reciprocal needs 33 bits: multiply by the low 32, and add x without overflowing.
	low := (uint64(1)<<(shift+1)-uint64(d))<<32/uint64(d) + 1
	t := e.op(OpMulHighU, x, e.word(uint32(low)))
	return e.op(OpShr, e.op(OpAdd, t, e.op(OpShr, e.op(OpSub, x, t), e.word(1))), e.word(shift))
}

// divideInDoubles relies on the quotient of two 32-bit numbers never rounding up to a whole double.
func (e *emitter) divideInDoubles(x, y Ref) Ref {
	double := func(op DoubleOp, args ...Ref) Ref {
		return e.share(Inst{Op: OpDouble, Imm: uint32(op), Words: 2}, args...)
	}
	zero, twoTo52 := e.word(0), e.word(twoTo52High)
	n, d := double(DoubleSub, x, twoTo52, zero, twoTo52), double(DoubleSub, y, twoTo52, zero, twoTo52)
	q := double(DoubleDiv, n, n+1, d, d+1)
	q = double(DoubleFloor, q, q+1)
	return e.choose(e.op(OpEq, y, zero), e.word(truth(true)), double(DoubleAdd, q, q+1, zero, twoTo52))
}
