package x86

import "github.com/spvrun/spvrun/internal/ir"

// double interleaves the words of its operands, which gives two vectors of doubles: one with lanes 0 and 1
// of each quad, and one with lanes 2 and 3.
func (t *target) double() {
	op := ir.DoubleOp(t.Current.Imm)
	halves, other, third := [2]reg{t.Temp(), t.Temp()}, t.Temp(), t.Temp()
	mask := t.MaskTemp()
	for i, unpack := range [2]opcode{vunpcklps, vunpckhps} {
		for k, into := range []reg{halves[i], other, third}[:len(t.Args)/2] {
			t.op(unpack, into, t.Load(t.Arg(2*k)), t.anywhere(t.Arg(2*k+1)))
		}
		t.onDoubles(op, halves[i], other, third, mask)
	}
	t.opImm(vshufps, t.Fresh(0), halves[0], direct(halves[1]), evenWords)
	t.opImm(vshufps, t.Fresh(1), halves[0], direct(halves[1]), oddWords)
}

// onDoubles computes x = op(x, y, z).
func (t *target) onDoubles(op ir.DoubleOp, x, y, z, mask reg) {
	nan := t.vector(func(i int) uint32 { return uint32(i%2) * uint32(ir.CanonicalDoubleNaN>>32) })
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
		return
	default:
		predicate := [...]byte{equal, lessThan, lessEqual}[op-ir.DoubleEq]
		if !t.avx512 {
			t.opImm(vcmpps|onDoubles, x, x, direct(y), predicate)
			return
		}
		t.opImm(vcmpps|onDoubles, mask, x, direct(y), predicate)
		t.masked(vmovups|onDoubles, x, 0, t.vector(func(int) uint32 { return ^uint32(0) }), zeroing(mask))
		return
	}
	t.opImm(vcmpps|onDoubles, mask, x, direct(x), unordered)
	if t.avx512 {
		t.masked(vmovups|onDoubles, x, 0, nan, merging(mask))
	} else {
		t.blend(x, mask, nan, x)
	}
}
