package x86

import "github.com/spvrun/spvrun/interp/internal/jit"

// testAny clears the zero flag if a mask has a lane.
func (t *target) testAny(mask reg) {
	if t.avx512 {
		t.maskMove(kortestw, mask, direct(mask))
	} else {
		t.op(vptest, mask, 0, direct(mask))
	}
}

// testFull sets the carry flag if a mask has all lanes.
func (t *target) testFull(mask reg) {
	if t.avx512 {
		t.maskMove(kortestw, mask, direct(mask))
	} else {
		t.op(vptest, mask, 0, t.splat(^uint32(0)))
	}
}

// testBits sets the zero flag if x & y is zero in all lanes.
func (t *target) testBits(x reg, y rm) {
	if t.avx512 {
		t.op(vptestmd, k0, x, y)
		t.testAny(k0)
	} else {
		t.op(vptest, x, 0, y)
	}
}

// testEqualWithin sets the carry flag if x and y agree in all lanes, and the mask, if there is one, has all lanes.
// On AVX2 it overwrites x.
func (t *target) testEqualWithin(x, y, mask reg) {
	switch {
	case t.avx512 && mask == jit.NoReg:
		t.op(vpcmpeqd, k0, x, direct(y))
		x = k0
	case t.avx512:
		t.masked(vpcmpeqd, k0, x, direct(y), merging(mask))
		x = k0
	default:
		t.op(vpcmpeqd, x, x, direct(y))
		if mask != jit.NoReg {
			t.op(vpand, x, x, direct(mask))
		}
	}
	t.testFull(x)
}
