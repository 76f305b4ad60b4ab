package ir

func (e *emitter) simplifySelect(c, yes, no Ref) Ref {
	if e.operand(OpSelect, yes) == c {
		return e.choose(c, e.Args(yes)[1], no)
	}
	if e.operand(OpSelect, no) == c {
		return e.choose(c, yes, e.Args(no)[2])
	}
	// An assignment within two conditions.
	inner := e.operand(OpSelect, yes)
	if inner != 0 && e.Args(yes)[2] == no {
		return e.choose(e.op(OpMaskAnd, c, inner), e.Args(yes)[1], no)
	}
	// Lanes that were parked at different times with the same value.
	earlier := e.operand(OpSelect, no)
	if earlier != 0 && e.Args(no)[1] == yes {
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
