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

func (t *target) roundToHalf() {
	t.opImm(vcvtps2ph, t.Load(t.Arg(0)), 0, direct(t.scratch), 0)
	t.op(vcvtph2ps, t.Result(), 0, direct(t.scratch))
}
