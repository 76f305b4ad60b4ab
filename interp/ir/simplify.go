package ir

import (
	"math"
	"math/bits"
)

// simplify returns a cheaper value with the same bits in every lane, or 0. The one licence it takes is
// with NaNs from arithmetic, whose bits never show. A constant that commutes is in y.
func (e *emitter) simplify(op Op, x, y, z Ref) Ref {
	switch {
	case op.has(onIntegers) && op.has(compares):
		return e.simplifyComparison(op, x, y)
	case op.has(onIntegers):
		if c, ok := e.Constant(y); ok {
			return e.simplifyWithConstant(op, x, c)
		}
		return e.simplifyInteger(op, x, y)
	case op == OpSelect:
		return e.simplifySelect(x, y, z)
	case op.has(onMasks):
		return e.simplifyMask(op, x, y)
	}
	return e.simplifyFloat(op, x, y, z)
}

// operand returns the first operand of r if r is an op, and otherwise 0.
func (e *emitter) operand(op Op, r Ref) Ref {
	if e.Insts[r].Op != op {
		return 0
	}
	return e.Args(r)[0]
}

// withConst takes r apart if it is op(x, c).
func (e *emitter) withConst(op Op, r Ref) (x Ref, c uint32, ok bool) {
	if x = e.operand(op, r); x != 0 {
		c, ok = e.Constant(e.Args(r)[1])
	}
	return x, c, ok
}

// negated returns m if r is !m, and otherwise 0.
func (e *emitter) negated(r Ref) Ref {
	if m, _, ok := e.withConst(OpMaskXor, r); ok {
		return m
	}
	return 0
}

func (e *emitter) simplifyWithConstant(op Op, x Ref, c uint32) Ref {
	switch op {
	case OpSub:
		return e.op(OpAdd, x, e.word(-c))
	case OpAndNot:
		return e.op(OpAnd, x, e.word(^c))
	case OpAnd:
		return e.simplifyAnd(x, c)
	case OpMul:
		if c == 0 {
			return e.word(0)
		}
		if c&(c-1) == 0 {
			return e.op(OpShl, x, e.word(uint32(bits.TrailingZeros32(c))))
		}
	case OpMinU, OpMin:
		if e.bound[x] <= c && (op == OpMinU || c < signBit) {
			return x
		}
	case OpMax:
		if c == 0 && e.bound[x] < signBit {
			return x
		}
	case OpAdd, OpOr, OpXor, OpShl, OpShr, OpSar:
		if c == 0 {
			return x
		}
	}
	return e.mergeConstants(op, x, c)
}

// partOfLane returns a cheaper value that has the given bits of x, if x is the lane's number.
func (e *emitter) partOfLane(x Ref, bits uint32) Ref {
	switch in := e.Insts[x]; {
	case in.Op != OpLaneIndex || in.Is(Hoisted):
	case bits < MinWidth:
		return e.share(Inst{Op: OpLaneIndex, Flags: Hoisted})
	case bits%MaxWidth == 0:
		return e.share(Inst{Op: OpFirstLane})
	}
	return 0
}

// highPartOf returns the operand of an XOR or OR that decides its bits from the given one up, as a hash's last step has.
func (e *emitter) highPartOf(x Ref, from uint32) Ref {
	if op, args := e.Insts[x].Op, e.Args(x); op == OpXor || op == OpOr {
		for i, low := range args {
			if e.bound[low]>>from == 0 {
				return args[1-i]
			}
		}
	}
	return 0
}

// mergeConstants joins c with a constant in x. Sums keep theirs outermost, where addresses absorb it.
func (e *emitter) mergeConstants(op Op, x Ref, c uint32) Ref {
	if y, d, ok := e.withConst(OpAdd, x); ok && (op == OpMul || op == OpShl) {
		return e.op(OpAdd, e.op(op, y, e.word(c)), e.op(op, e.word(d), e.word(c)))
	}
	if op == OpShr && e.bound[x]>>c == 0 {
		return e.word(0)
	}
	if op == OpShr {
		if part := e.partOfLane(x, math.MaxUint32<<c); part != 0 {
			return e.op(OpShr, part, e.word(c))
		}
		if kept := e.highPartOf(x, c); kept != 0 {
			return e.op(OpShr, kept, e.word(c))
		}
	}
	y, d, ok := e.withConst(op, x)
	switch {
	case !ok:
	case op.Commutes() && op != OpMulHighU:
		return e.op(op, y, e.op(op, e.word(c), e.word(d)))
	case (op == OpShl || op == OpShr || op == OpSar) && c+d < 32:
		return e.op(op, y, e.word(c+d))
	}
	return 0
}

func (e *emitter) simplifyAnd(x Ref, c uint32) Ref {
	possible := uint32(1<<bits.Len32(e.bound[x]) - 1)
	if c&possible == possible {
		return x
	}
	if c&possible == 0 {
		return e.word(0)
	}
	if part := e.partOfLane(x, c); part != 0 {
		return e.op(OpAnd, part, e.word(c))
	}
	if y, n, ok := e.withConst(OpShr, x); ok && c == 0xff && n%8 == 0 {
		return e.op(OpByte, y, e.word(n/8))
	}
	return e.mergeConstants(OpAnd, x, c)
}

func (e *emitter) simplifyInteger(op Op, x, y Ref) Ref {
	if x == y {
		switch op {
		case OpSub, OpXor, OpAndNot:
			return e.word(0)
		case OpAnd, OpOr, OpMin, OpMax, OpMinU, OpMaxU:
			return x
		}
	}
	if op == OpAdd {
		if w, c, ok := e.withConst(OpAdd, x); ok {
			return e.op(OpAdd, e.op(OpAdd, w, y), e.word(c))
		}
		if w, c, ok := e.withConst(OpAdd, y); ok {
			return e.op(OpAdd, e.op(OpAdd, x, w), e.word(c))
		}
	}
	return 0
}

func (e *emitter) simplifyComparison(op Op, x, y Ref) Ref {
	if x == y {
		return e.mask(op == OpEq || op == OpLe || op == OpLeU)
	}
	if c, ok := e.Constant(x); ok && op == OpLtU && e.bound[y] <= c {
		return e.mask(false)
	}
	c, ok := e.Constant(y)
	if !ok {
		return 0
	}
	if e.bound[x] < c && (c < signBit || op != OpLt && op != OpLe) {
		return e.mask(op != OpEq)
	}
	// A truth value that went through a word.
	if m := e.operand(OpSelect, x); m != 0 && (op == OpEq || op == OpNe) {
		yes, yesKnown := e.Constant(e.Args(x)[1])
		no, noKnown := e.Constant(e.Args(x)[2])
		if yesKnown && noKnown {
			return e.choose(m, e.mask(yes == c == (op == OpEq)), e.mask(no == c == (op == OpEq)))
		}
	}
	return 0
}

func (e *emitter) simplifySelect(c, yes, no Ref) Ref {
	if m := e.negated(c); m != 0 {
		return e.choose(m, no, yes)
	}
	if e.operand(OpSelect, yes) == c {
		return e.choose(c, e.Args(yes)[1], no)
	}
	if e.operand(OpSelect, no) == c {
		return e.choose(c, yes, e.Args(no)[2])
	}
	// An assignment within two conditions.
	if inner := e.operand(OpSelect, yes); inner != 0 && e.Args(yes)[2] == no {
		return e.choose(e.op(OpMaskAnd, c, inner), e.Args(yes)[1], no)
	}
	// Lanes that were parked at different times with the same value.
	if earlier := e.operand(OpSelect, no); earlier != 0 && e.Args(no)[1] == yes {
		return e.choose(e.op(OpMaskOr, c, earlier), yes, e.Args(no)[2])
	}
	return 0
}

func (e *emitter) simplifyMask(op Op, x, y Ref) Ref {
	if x == y {
		if op == OpMaskAnd || op == OpMaskOr {
			return x
		}
		return e.mask(false)
	}
	if c, ok := e.Constant(y); ok {
		switch {
		case op == OpMaskXor && c != 0:
			return e.invert(x)
		case op == OpMaskAndNot && c != 0:
			return e.mask(false)
		case op == OpMaskAnd && c == 0 || op == OpMaskOr && c != 0:
			return y
		}
		return x
	}
	notX, notY := e.negated(x), e.negated(y)
	switch {
	case op == OpMaskAndNot && e.isConst(x, 0):
		return x
	case op == OpMaskAndNot && e.isConst(x, truth(true)):
		return e.op(OpMaskXor, y, x)
	case op == OpMaskAndNot && notY != 0:
		return e.op(OpMaskAnd, x, notY)
	case op == OpMaskAnd && e.implies(x, y):
		return x
	case op == OpMaskAnd && e.implies(y, x):
		return y
	case op == OpMaskAnd && (e.excludes(x, y) || e.excludes(y, x)):
		return e.mask(false)
	case op == OpMaskAnd && notY != 0:
		return e.op(OpMaskAndNot, x, notY)
	case op == OpMaskAnd && notX != 0:
		return e.op(OpMaskAndNot, y, notX)
	}
	return 0
}

// implies reports whether the mask x plainly has no lane that y lacks.
func (e *emitter) implies(x, y Ref) bool {
	op, args := e.Insts[x].Op, e.Args(x)
	return op == OpMaskAnd && (args[0] == y || args[1] == y) || op == OpMaskAndNot && args[0] == y
}

// excludes reports whether the mask x plainly has no lane of y.
func (e *emitter) excludes(x, y Ref) bool { return e.Insts[x].Op == OpMaskAndNot && e.Args(x)[1] == y }

// invert returns !m if that is no dearer than m.
func (e *emitter) invert(m Ref) Ref {
	args := e.Args(m)
	switch e.Insts[m].Op {
	case OpEq:
		return e.op(OpNe, args[0], args[1])
	case OpNe:
		return e.op(OpEq, args[0], args[1])
	case OpLt:
		return e.op(OpLe, args[1], args[0])
	case OpLe:
		return e.op(OpLt, args[1], args[0])
	case OpLtU:
		return e.op(OpLeU, args[1], args[0])
	case OpLeU:
		return e.op(OpLtU, args[1], args[0])
	}
	return e.negated(m)
}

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
	case op == OpFNeg:
		return negX
	case op == OpFAbs && negX != 0:
		return e.op(OpFAbs, negX)
	case op == OpFAdd && negY != 0:
		return e.op(OpFSub, x, negY)
	case op == OpFAdd && negX != 0:
		return e.op(OpFSub, y, negX)
	case op == OpFSub && negY != 0:
		return e.op(OpFAdd, x, negY)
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
