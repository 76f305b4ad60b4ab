package ir

import (
	"math"
	"math/bits"
)

// simplify is the peephole optimiser. It returns a cheaper value with the same bits in every lane, or 0. Only NaNs
// from arithmetic may differ, since their bits cannot be observed. In a commutative operation, a constant is in y.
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

// withConst returns x and c if r is op(x, c) for a constant c.
func (e *emitter) withConst(op Op, r Ref) (x Ref, c uint32, ok bool) {
	x = e.operand(op, r)
	if x != 0 {
		c, ok = e.Constant(e.Args(r)[1])
	}
	return x, c, ok
}

// scaling writes r as x × by.
func (e *emitter) scaling(r Ref) (x Ref, by uint32) {
	if x, n, ok := e.withConst(OpShl, r); ok {
		return x, 1 << n
	}
	if x, n, ok := e.withConst(OpMul, r); ok {
		return x, n
	}
	return r, 1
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
	case OpAdd, OpOr, OpXor, OpShl, OpShr, OpSar:
		if c == 0 {
			return x
		}
		if op == OpSar && e.bound[x] < signBit {
			return e.op(OpShr, x, e.word(c))
		}
	}
	return e.mergeConstants(op, x, c)
}

// partOfLane returns a cheaper value that has the given bits of x, if x is the lane's number.
func (e *emitter) partOfLane(x Ref, bits uint32) Ref {
	in := e.Insts[x]
	switch {
	case in.Op != OpLaneIndex || in.Is(Hoisted):
	case bits < MinWidth:
		return e.share(Inst{Op: OpLaneIndex, Flags: Hoisted})
	case bits%MaxWidth == 0:
		return e.share(Inst{Op: OpFirstLane})
	}
	return 0
}

// simplifyShr looks for the parts of an index that a division keeps.
func (e *emitter) simplifyShr(x Ref, n uint32) Ref {
	if e.bound[x]>>n == 0 {
		return e.word(0)
	}
	if y, c, ok := e.withConst(OpAdd, x); ok && e.leastOf(x) == c && uint32(max(e.zeros[y], lowZeros(int32(c)))) >= n {
		return e.op(OpAdd, e.op(OpShr, y, e.word(n)), e.word(c>>n))
	}
	if y, up, ok := e.withConst(OpShl, x); ok && up >= n && e.bound[y] <= math.MaxUint32>>up {
		return e.op(OpShl, y, e.word(up-n))
	}
	return 0
}

// mergeConstants reassociates, to fold c with a constant in x. A sum keeps its constant outermost, where an access can
// take it as its displacement.
func (e *emitter) mergeConstants(op Op, x Ref, c uint32) Ref {
	if y, d, ok := e.withConst(OpAdd, x); ok && isDisplacement(d) && (op == OpMul || op == OpShl) {
		return e.op(OpAdd, e.op(op, y, e.word(c)), e.op(op, e.word(d), e.word(c)))
	}
	if op == OpShr {
		if r := e.simplifyShr(x, c); r != 0 {
			return r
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
	possible := uint32(1<<bits.Len32(e.bound[x])-1) >> e.zeros[x] << e.zeros[x]
	if c&possible == possible {
		return x
	}
	if c&possible == 0 {
		return e.word(0)
	}
	if part := e.partOfLane(x, c); part != 0 {
		return e.op(OpAnd, part, e.word(c))
	}
	if e.Insts[x].Op == OpAdd { // a term whose bits all lie above those that are kept
		for i, term := range e.Args(x) {
			if c>>e.zeros[term] == 0 {
				return e.op(OpAnd, e.Args(x)[1-i], e.word(c))
			}
		}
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
	if op != OpAdd && op != OpSub {
		return 0
	}
	if w, c, ok := e.withConst(OpAnd, y); ok && op == OpSub && w == x {
		return e.op(OpAnd, x, e.word(^c))
	}
	if quotient, n, ok := e.withConst(OpShl, y); ok && op == OpSub { // a remainder
		if w, down, ok := e.withConst(OpShr, quotient); ok && w == x && down == n {
			return e.op(OpAnd, x, e.word(1<<n-1))
		}
	}
	if w, c, ok := e.withConst(OpAdd, x); ok && isDisplacement(c) {
		return e.op(OpAdd, e.op(op, w, y), e.word(c))
	}
	if w, c, ok := e.withConst(OpAdd, y); ok && isDisplacement(c) {
		return e.op(op, e.op(op, x, w), e.word(c))
	}
	return 0
}

// isDisplacement reports whether a constant may be part of an address. Moving any other, such as a hash's, would
// only add work.
func isDisplacement(c uint32) bool { return c+1<<27 < 1<<28 }

// decide returns the result of a comparison if the ranges of its operands settle it, and otherwise 0.
func (e *emitter) decide(op Op, x, y Ref) Ref {
	if (op == OpLt || op == OpLe) && max(e.bound[x], e.bound[y]) >= signBit {
		return 0
	}
	switch {
	case e.bound[x] < e.leastOf(y):
		return e.mask(op != OpEq)
	case e.bound[y] < e.leastOf(x):
		return e.mask(op == OpNe)
	case e.bound[x] == e.leastOf(y) && (op == OpLe || op == OpLeU):
		return e.mask(true)
	case e.bound[y] == e.leastOf(x) && (op == OpLt || op == OpLtU):
		return e.mask(false)
	}
	return 0
}

func (e *emitter) simplifyComparison(op Op, x, y Ref) Ref {
	if x == y {
		return e.mask(op == OpEq || op == OpLe || op == OpLeU)
	}
	if r := e.decide(op, x, y); r != 0 {
		return r
	}
	c, ok := e.Constant(y)
	if !ok {
		return 0
	}
	// A truth value that went through a word.
	m := e.operand(OpSelect, x)
	if m != 0 && (op == OpEq || op == OpNe) {
		yes, yesKnown := e.Constant(e.Args(x)[1])
		no, noKnown := e.Constant(e.Args(x)[2])
		if yesKnown && noKnown {
			return e.choose(m, e.mask(yes == c == (op == OpEq)), e.mask(no == c == (op == OpEq)))
		}
	}
	return 0
}
