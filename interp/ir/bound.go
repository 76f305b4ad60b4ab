package ir

import (
	"math"
	"math/bits"
)

// boundOf returns an unsigned upper bound on the instruction's value. Bounds checks are dropped on the strength of it,
// so it must hold in inactive lanes too.
func (e *emitter) boundOf(in *Inst, args []Ref) uint32 {
	const unknown = math.MaxUint32
	if in.Op == OpConst {
		return in.Imm
	}
	if len(args) == 0 {
		return unknown
	}
	slot, ok := e.Constant(args[0])
	if ok && in.Op == OpLoadSpan && e.isConst(args[1], 0) && in.Imm == 0 && e.regions[slot].largest != 0 {
		return e.regions[slot].largest
	}
	x, y := uint64(e.bound[args[0]]), uint64(e.bound[args[len(args)-1]])
	bound := uint64(unknown)
	switch in.Op {
	case OpAdd:
		bound = x + y
	case OpSub:
		if uint64(e.leastOf(args[0])) >= y {
			bound = x
		}
	case OpMul:
		bound = x * y
	case OpMulHighU:
		bound = x * y >> 32
	case OpAnd, OpMinU:
		bound = min(x, y)
	case OpAndNot, OpQuad, OpShuffle, OpFirst:
		bound = x
	case OpOr, OpXor:
		bound = min(x+y, 1<<bits.Len64(x|y)-1)
	case OpShl:
		bound = x << min(y, 31)
	case OpShr:
		bound = x
		if n, ok := e.Constant(args[1]); ok {
			bound = x >> n
		}
	case OpByte, OpLoad8:
		bound = 0xff
	case OpFToHalf, OpLoad16:
		bound = 0xffff
	case OpMaxU:
		bound = max(x, y)
	case OpMax:
		bound = max(x, y)
		if min(x, y) < signBit {
			bound = min(bound, signBit-1)
		}
	case OpMin:
		if max(x, y) < signBit {
			bound = min(x, y)
		}
	case OpSelect:
		bound = max(uint64(e.bound[args[1]]), y)
	}
	return uint32(min(bound, unknown))
}

// leastOf returns an unsigned lower bound on a value, in all lanes.
func (e *emitter) leastOf(r Ref) uint32 {
	x, c := e.withoutConst(r)
	if x != 0 && e.bound[x]+c < c {
		return 0
	}
	return c
}

// zerosOf returns how many low bits of the instruction's value are zero in every lane.
func (e *emitter) zerosOf(in *Inst, args []Ref) uint8 {
	if in.Op == OpConst {
		return lowZeros(int32(in.Imm))
	}
	if !in.Op.has(onIntegers) {
		return 0
	}
	x, y := e.zeros[args[0]], e.zeros[args[1]]
	count, isConstant := e.Constant(args[1])
	op := in.Op
	switch {
	case op == OpAdd || op == OpSub || op == OpOr || op == OpXor || op == OpMin || op == OpMinU:
		return min(x, y)
	case op == OpAnd:
		return max(x, y)
	case op == OpMul:
		return min(x+y, wordBits)
	case op == OpShl && isConstant:
		return min(x+uint8(count), wordBits)
	case op == OpShr && isConstant:
		return x - min(x, uint8(count))
	}
	return 0
}
