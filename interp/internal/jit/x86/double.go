package x86

import "github.com/spvrun/spvrun/interp/ir"

// givesDouble is false for comparisons and for the conversion to a float.
func givesDouble(op ir.DoubleOp) bool { return op <= ir.DoubleFromFloat }

// findInterleaved marks the doubles that only other operations on doubles read. Their bits never show, so
// they need neither splitting into words nor a canonical NaN.
func findInterleaved(p *ir.Program) []bool {
	areWordsOfOneDouble := func(low, high ir.Ref) bool { return high == low+1 && p.Insts[low].Op == ir.OpDouble }
	marks := make([]bool, len(p.Insts))
	for r := range ir.Ref(len(p.Insts)) {
		in, args := &p.Insts[r], p.Args(r)
		takesDoubles := in.Op == ir.OpDouble && ir.DoubleOp(in.Imm) != ir.DoubleFromFloat
		for k, a := range args {
			if in.Op == ir.OpResult || takesDoubles && areWordsOfOneDouble(args[k&^1], args[k|1]) {
				continue
			}
			marks[a] = false
			if p.Insts[a].Op == ir.OpResult {
				marks[p.Args(a)[0]] = false
			}
		}
		marks[r] = in.Op == ir.OpDouble && givesDouble(ir.DoubleOp(in.Imm))
	}
	return marks
}

// double interleaves the words of its operands, which gives two vectors of doubles: one with lanes 0 and 1
// of each quad, and one with lanes 2 and 3.
func (t *target) double() {
	op, stays := ir.DoubleOp(t.Current.Imm), t.interleaved[t.Ref()]
	newHalf := func(int) reg { return t.Temp() }
	if stays {
		newHalf = t.Fresh
	}
	halves, other, third := [2]reg{newHalf(0), newHalf(1)}, t.Temp(), t.Temp()
	mask := t.MaskTemp()
	for i, unpack := range [2]opcode{vunpcklps, vunpckhps} {
		if i > 0 && t.Current.Is(ir.Uniform) {
			t.load(halves[1], direct(halves[0]))
			break
		}
		for k, into := range []reg{halves[i], other, third}[:len(t.Args)/2] {
			if t.interleaved[t.Args[2*k]] {
				t.load(into, t.anywhere(t.Arg(2*k+i)))
			} else {
				t.op(unpack, into, t.Load(t.Arg(2*k)), t.anywhere(t.Arg(2*k+1)))
			}
		}
		t.onDoubles(op, halves[i], other, third, mask)
		if !stays && givesDouble(op) {
			t.canonicalDouble(halves[i], mask)
		}
	}
	if stays {
		return
	}
	t.opImm(vshufps, t.Fresh(0), halves[0], direct(halves[1]), evenWords)
	t.opImm(vshufps, t.Fresh(1), halves[0], direct(halves[1]), oddWords)
}

// onDoubles computes x = op(x, y, z).
func (t *target) onDoubles(op ir.DoubleOp, x, y, z, mask reg) {
	switch op {
	case ir.DoubleAdd, ir.DoubleSub, ir.DoubleMul, ir.DoubleDiv:
		t.op([...]opcode{vaddps, vsubps, vmulps, vdivps}[op-ir.DoubleAdd]|onDoubles, x, x, direct(y))
	case ir.DoubleFMA:
		t.op(vfmadd132ps|onDoubles, x, z, direct(y))
	case ir.DoubleSqrt:
		t.op(vsqrtps|onDoubles, x, 0, direct(x))
	case ir.DoubleRoundEven, ir.DoubleFloor, ir.DoubleCeil, ir.DoubleTrunc:
		t.opImm(vroundpd, x, 0, direct(x), quietly|byte(op-ir.DoubleRoundEven))
	case ir.DoubleFromFloat:
		t.load(y, t.vector(func(i int) uint32 { return uint32(2 * i) }))
		t.op(vpermd, x, y, direct(x))
		t.op(vcvtps2pd, x, 0, direct(x))
	case ir.DoubleToFloat:
		t.op(vcvtpd2ps, x, 0, direct(x))
		t.opImm(vcmpps, mask, x, direct(x), unordered)
		t.blend(x, mask, t.splat(ir.CanonicalNaN), x)
		t.op(vpmovzxdq, x, 0, direct(x))
	default:
		predicate := [...]byte{equal, lessThan, lessEqual}[op-ir.DoubleEq]
		if !t.avx512 {
			t.opImm(vcmpps|onDoubles, x, x, direct(y), predicate)
			return
		}
		t.opImm(vcmpps|onDoubles, mask, x, direct(y), predicate)
		t.masked(vmovups|onDoubles, x, 0, t.vector(func(int) uint32 { return ^uint32(0) }), zeroing(mask))
	}
}

func (t *target) canonicalDouble(x, mask reg) {
	nan := t.vector(func(i int) uint32 { return uint32(i%2) * uint32(ir.CanonicalDoubleNaN>>32) })
	t.opImm(vcmpps|onDoubles, mask, x, direct(x), unordered)
	if t.avx512 {
		t.masked(vmovups|onDoubles, x, 0, nan, merging(mask))
	} else {
		t.blend(x, mask, nan, x)
	}
}
