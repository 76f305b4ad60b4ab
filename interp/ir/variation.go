package ir

import "math"

// variationOf returns the bits of the instruction's value that may differ within an aligned group of MinWidth lanes.
func (e *emitter) variationOf(in *Inst, args []Ref) uint32 {
	const all = math.MaxUint32
	switch {
	case in.Is(Uniform | Grouped):
		return 0
	case in.Op == OpLaneIndex:
		return MinWidth - 1
	case in.Op == OpResult:
		return e.varies[args[0]]
	case in.Op.Kernel() == nil:
		return all
	}
	var union uint32
	for _, a := range args {
		union |= e.varies[a]
	}
	c, isConstant := e.Constant(args[len(args)-1])
	switch {
	case union == 0 || in.Op == OpOr || in.Op == OpXor:
		return union
	case isConstant && in.Op == OpAnd:
		return union & c
	case isConstant && in.Op == OpShl:
		return union << c
	case isConstant && in.Op == OpShr:
		return union >> c
	}
	return all
}
