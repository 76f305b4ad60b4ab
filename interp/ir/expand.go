package ir

import "math/bits"

// expand rewrites an operation that engines lack in terms of those that they have, or returns 0.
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
	excess := reciprocal*uint64(d) - scale
	if excess*uint64(e.bound[x]) < scale {
		return e.op(OpShr, e.op(OpMulHighU, x, e.word(uint32(reciprocal))), e.word(shift))
	}
	// The reciprocal needs 33 bits: multiply by the low 32, and add x without overflowing.
	low := (uint64(1)<<(shift+1)-uint64(d))<<32/uint64(d) + 1
	t := e.op(OpMulHighU, x, e.word(uint32(low)))
	return e.op(OpShr, e.op(OpAdd, t, e.op(OpShr, e.op(OpSub, x, t), e.word(1))), e.word(shift))
}

// divideInDoubles turns words into doubles, and back, as the low bits of a number near 2⁵².
func (e *emitter) divideInDoubles(x, y Ref) Ref {
	type pair [2]Ref
	double := func(op DoubleOp, args ...pair) pair {
		var words []Ref
		for _, a := range args {
			words = append(words, a[:]...)
		}
		low := e.share(Inst{Op: OpDouble, Imm: uint32(op), Words: 2}, words...)
		return pair{low, low + 1}
	}
	constant := func(c float64) pair {
		low, high := splitDouble(c)
		return pair{e.word(low), e.word(high)}
	}
	less := func(word Ref, c float64) pair { return double(DoubleSub, pair{word, e.word(twoTo52High)}, constant(c)) }
	var quotient pair
	divisor := less(y, 0x1p52)
	if e.uniform(y) && !e.uniform(x) {
		// (x + ½) / y is further from any whole number than the reciprocal errs, so less ½ it rounds to the quotient.
		reciprocal := double(DoubleDiv, constant(1), divisor)
		quotient = double(DoubleFMA, less(x, 0x1p52-0.5), reciprocal, constant(-0.5))
	} else {
		// The quotient of two 32-bit numbers never rounds up to a whole double.
		quotient = double(DoubleFloor, double(DoubleDiv, less(x, 0x1p52), divisor))
	}
	whole := double(DoubleAdd, quotient, constant(0x1.8p52))
	return e.choose(e.op(OpEq, y, e.word(0)), e.word(truth(true)), whole[0])
}
