package x86

// packHalves puts the low halves of x's lanes side by side in the scratch register.
func (t *target) packHalves(x reg) {
	const lowQuarters = 0x08
	if t.avx512 {
		t.load(t.scratch, t.vector(func(i int) uint32 { return uint32(4*i | (4*i+2)<<16) }))
		t.op(vpermw, t.scratch, t.scratch, direct(x))
	} else {
		t.op(vpshufb, t.scratch, x, t.vector(func(i int) uint32 { return 0x05040100 + 0x08080808*uint32(i%2) }))
		t.opImm(vpermq, t.scratch, 0, direct(t.scratch), lowQuarters)
	}
}

func (t *target) halfToFloat() {
	t.packHalves(t.Load(t.Arg(0)))
	t.op(vcvtph2ps, t.Result(), 0, direct(t.scratch))
}

func (t *target) floatToHalf() {
	t.opImm(vcvtps2ph, t.Load(t.Arg(0)), 0, direct(t.scratch), 0)
	t.op(vpmovzxwd, t.Result(), 0, direct(t.scratch))
}

func (t *target) roundToHalf() { t.throughHalf(t.Load(t.Arg(0))) }

func (t *target) throughHalf(x reg) {
	t.opImm(vcvtps2ph, x, 0, direct(t.scratch), 0)
	t.op(vcvtph2ps, t.Result(), 0, direct(t.scratch))
}

// halfSum rounds the sum to odd first, so that rounding it again makes no difference.
func (t *target) halfSum() {
	x, y, sum := t.Load(t.Arg(0)), t.Load(t.Arg(1)), t.Temp()
	if t.avx512 { // of the two floats on either side of an inexact sum, one is odd
		even := t.MaskTemp()
		t.addRounding(roundDown, sum, x, y, 0)
		t.op(vptestnmd, even, sum, t.splat(1))
		t.addRounding(roundUp, sum, x, y, merging(even))
		t.throughHalf(sum)
		return
	}
	lost, part := t.Temp(), t.scratch
	t.op(vaddps, sum, x, direct(y))
	t.op(vsubps, part, sum, direct(x))
	t.op(vsubps, lost, sum, direct(part))
	t.op(vsubps, lost, x, direct(lost))
	t.op(vsubps, part, y, direct(part))
	t.op(vaddps, lost, lost, direct(part))
	t.op(vpxor, part, lost, direct(sum))
	t.opImm(vcmpps, lost, lost, t.splat(0), orderedNotEqual)
	t.shift(shiftRight, lost, lost, 31)
	t.shift(shiftRight, part, part, 31)
	t.op(vpand, part, part, direct(lost))
	t.op(vpsubd, sum, sum, direct(part))
	t.op(vpor, sum, sum, direct(lost))
	t.throughHalf(sum)
}

// The rounding modes that an EVEX instruction on registers can have in place of its length.
const roundDown, roundUp length = 1, 2

func (t *target) addRounding(mode length, d, x, y reg, k writeMask) {
	const ownRounding = 0x10
	t.evex(vaddps, mode, int8(d), int8(x), direct(y), k|ownRounding)
}
