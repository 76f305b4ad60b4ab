package ir

import "slices"

// spreadOf works out an instruction's spread from those of its operands.
func (f *spreadFinder) spreadOf(in *Inst, args []Ref) spread {
	switch {
	case in.Op == OpConst:
		return spread{offset: int32(in.Imm), zeros: wordBits}
	case in.Op == OpLaneIndex:
		s := spread{zeros: lowZeros(MinWidth)}
		return f.withSteps(s, &Steps{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
	case in.Op == OpLaunched && in.Imm >= MinWidth:
		return spread{}
	case in.Op == OpFirstLane:
		return spread{zeros: lowZeros(MinWidth)}
	case in.Op.has(onIntegers) && !in.Op.has(compares):
		return f.integer(in.Op, args[0], args[1])
	case in.Op == OpShuffle && in.Imm >= MinWidth: // all lanes of a group pick from the same ones
		return f.opaque(spread{}, f.of[args[1]])
	case in.Op == OpSelect:
		return f.selection(f.of[args[0]], f.of[args[1]], f.of[args[2]])
	case in.Op.Kernel() == nil && !in.Op.has(perLane) && in.Op != OpResult && in.Op != OpDouble:
		return unknownSpread
	}
	var s spread
	for _, a := range args {
		s = f.opaque(s, f.of[a])
	}
	if in.Op == OpDouble && DoubleOp(in.Imm) == DoubleFMA && f.of[args[2]].depends|f.of[args[3]].depends == 0 {
		return likelyLevel(s) // divideInDoubles, as a rule: an index over the width of a row
	}
	return s
}

// likelyLevel guesses that a quotient is the same in all lanes. Such a value, which has no steps, is called level.
func likelyLevel(s spread) spread { return spread{depends: s.depends, guessed: s.depends != 0} }

// like guesses that the result of an operation on a and b is spread as a is.
func like(a, b spread) spread {
	a.depends |= b.depends
	a.guessed = a.guessed || a.depends != 0
	if !a.guessed || a.steps == 0 && a.free == a.depends {
		return spread{free: a.free, depends: a.depends}
	}
	return a
}

func (f *spreadFinder) integer(op Op, x, y Ref) spread {
	a, b := f.of[x], f.of[y]
	c, isConstant := f.Constant(y)
	switch {
	case op == OpAdd:
		return f.sum(a, b)
	case op == OpSub:
		return f.sum(a, f.scaled(b, -1))
	case op == OpMul && isConstant:
		return f.scaled(a, int32(c))
	case op == OpShl && isConstant:
		return f.scaled(a, 1<<c)
	case a.steps == 0 && b.steps == 0:
		return f.level(op, a, b)
	case op == OpAnd || op == OpOr || op == OpXor:
		return f.bitwise(op, a, b, isConstant)
	case (op == OpShr || op == OpSar) && isConstant:
		return f.shifted(op, a, c)
	case b.depends == 0 && (op == OpMulHighU || op == OpShr):
		return f.quotient(a, b, c, isConstant)
	case op == OpMin || op == OpMax || op == OpMinU || op == OpMaxU:
		if b.depends == 0 { // a clamp rarely takes hold
			return like(a, b)
		}
		if a.depends == 0 {
			return like(b, a)
		}
	}
	return f.opaque(a, b)
}

// level is the case of [spreadFinder.integer] in which neither operand has steps. It keeps what is known of low zeros.
func (f *spreadFinder) level(op Op, a, b spread) spread {
	s := f.opaque(a, b)
	x := min(a.zeros, lowZeros(a.offset))
	y := min(b.zeros, lowZeros(b.offset))
	switch {
	case !s.guessed && (a.guessed || b.guessed): // their zeros are a guess too
	case op == OpAnd:
		s.zeros = max(x, y)
	case op == OpMul:
		s.zeros = min(x+y, wordBits)
	case op == OpShr && b.zeros == wordBits && b.offset < int32(x):
		s.zeros = x - uint8(b.offset)
	case op == OpOr || op == OpXor || op == OpMinU || op == OpMin:
		s.zeros = min(x, y)
	}
	return s
}

func (f *spreadFinder) sum(a, b spread) spread {
	s := spread{
		offset: a.offset + b.offset, steps: max(a.steps, b.steps), zeros: min(a.zeros, b.zeros),
		free: a.free | b.free, depends: a.depends | b.depends, guessed: a.guessed || b.guessed,
	}
	if a.steps == 0 || b.steps == 0 {
		return s
	}
	steps := f.steps[a.steps]
	for lane, step := range &f.steps[b.steps] {
		steps[lane] += step
	}
	return f.withSteps(s, &steps)
}

func (f *spreadFinder) scaled(s spread, by int32) spread {
	s.offset, s.zeros = s.offset*by, min(s.zeros+lowZeros(by), wordBits)
	if s.steps == 0 {
		return s
	}
	steps := f.steps[s.steps]
	for lane := range steps {
		steps[lane] *= by
	}
	return f.withSteps(s, &steps)
}

// split writes a value as a base with n low zero bits, which s must allow, plus a small number in each lane.
// It reports whether those numbers stay within the n bits, so that no carry reaches the base.
func (f *spreadFinder) split(s spread, n uint8) (base spread, low Steps, apart bool) {
	mask := uint32(1<<n - 1)
	low = f.steps[s.steps]
	high := int32(uint32(s.offset+slices.Min(low[:])) &^ mask)
	apart = true
	for lane := range low {
		low[lane] += s.offset - high
		apart = apart && uint32(low[lane]) <= mask
	}
	return spread{free: s.free, depends: s.depends, zeros: min(s.zeros, lowZeros(high)), guessed: s.guessed}, low, apart
}

func (f *spreadFinder) bitwise(op Op, a, b spread, isConstant bool) spread {
	n := min(a.zeros, b.zeros)
	s, x, xApart := f.split(a, n)
	other, y, yApart := f.split(b, n)
	// The low bits of a sum are those of its parts, whatever is carried out of them.
	exact := yApart && (xApart || op == OpAnd && other.zeros == wordBits)
	switch {
	case exact:
	case op == OpAnd && isConstant && b.offset > 0:
		// Programs align what they cut up, though that can rarely be proved.
		s.guessed, y = true, Steps(slices.Repeat([]int32{b.offset}, MinWidth))
	case op == OpOr:
		return like(f.sum(a, b), b)
	default:
		return f.opaque(a, b)
	}
	for lane := range x {
		switch op {
		case OpAnd:
			x[lane] &= y[lane]
		case OpOr:
			x[lane] |= y[lane]
		default:
			x[lane] ^= y[lane]
		}
	}
	s.free, s.depends, s.guessed = s.free|other.free, s.depends|other.depends, s.guessed || other.guessed
	if op == OpAnd {
		s.zeros = max(s.zeros, other.zeros)
	} else {
		s.zeros = min(s.zeros, other.zeros)
	}
	return f.withSteps(s, &x)
}

func (f *spreadFinder) shifted(op Op, a spread, n uint32) spread {
	s, low, apart := f.split(a, a.zeros)
	s.guessed = s.guessed || !apart
	for lane, x := range low {
		low[lane] = x >> n
		if op == OpShr && apart {
			low[lane] = int32(uint32(x) >> n)
		}
	}
	if s.zeros < wordBits {
		s.zeros -= min(s.zeros, uint8(n))
	}
	return f.withSteps(s, &low)
}

// quotient is for the multiplications and shifts that divide by a number which is the same in all lanes.
// A constant multiplier is left for the shift after it to judge.
func (f *spreadFinder) quotient(a, b spread, multiplier uint32, isConstant bool) spread {
	s := spread{free: a.free, depends: a.depends | b.depends, guessed: true}
	if !isConstant {
		return s
	}
	steps := f.steps[a.steps]
	for lane, step := range steps {
		steps[lane] = int32(int64(step) * int64(multiplier) >> wordBits)
	}
	return f.withSteps(s, &steps)
}

func (f *spreadFinder) selection(condition, yes, no spread) spread {
	switch {
	case condition.depends == 0:
		return f.either(yes, no)
	case yes.steps != 0 && no.depends == 0: // a stand-in for an index that is out of range
		return like(yes, condition)
	}
	return f.opaque(condition, f.opaque(yes, no))
}
