package astc

import "github.com/spvrun/spvrun/internal/image/codec/block"

const (
	hdrOne = 0x780
	hdrTop = 0xfff
)

func hdrEndpoints(mode uint, values *[8]uint8) (e0, e1 rgba) {
	var v [8]int32
	for i, value := range values {
		v[i] = int32(value)
	}
	switch mode {
	case 2:
		if v[1] >= v[0] {
			return gray(v[0]<<4, hdrOne), gray(v[1]<<4, hdrOne)
		}
		return gray(v[1]<<4+8, hdrOne), gray(v[0]<<4-8, hdrOne)
	case 3:
		y, d := v[1]&0xf0<<4|v[0]&0x7f<<1, v[1]&0x0f<<1
		if v[0]&0x80 != 0 {
			y, d = v[1]&0xe0<<4|v[0]&0x7f<<2, v[1]&0x1f<<2
		}
		return gray(y, hdrOne), gray(min(y+d, hdrTop), hdrOne)
	case 7:
		return hdrBaseAndScale(&v)
	}
	e0, e1 = hdrDirect(&v)
	switch mode {
	case 14:
		e0.a, e1.a = v[6], v[7]
	case 15:
		e0.a, e1.a = hdrAlphas(v[6], v[7])
	}
	return e0, e1
}

// destination says where a bit whose meaning depends on the submode belongs.
type destination struct{ field, bit uint8 }

// The fields of endpoint mode 7.
const (
	red = iota
	green
	blue
	scale
)

// baseAndScaleModes gives, for each submode, the shift to 12 bits and the destinations of X0 to X6.
var baseAndScaleModes = [6]struct {
	shift uint
	extra [7]destination
}{
	{1, [7]destination{{red, 9}, {red, 8}, {red, 7}, {red, 10}, {red, 6}, {scale, 6}, {scale, 5}}},
	{1, [7]destination{{red, 8}, {green, 5}, {red, 7}, {blue, 5}, {red, 6}, {red, 10}, {red, 9}}},
	{2, [7]destination{{red, 9}, {red, 8}, {red, 7}, {red, 6}, {scale, 7}, {scale, 6}, {scale, 5}}},
	{3, [7]destination{{red, 8}, {green, 5}, {red, 7}, {blue, 5}, {red, 6}, {scale, 6}, {scale, 5}}},
	{4, [7]destination{{green, 6}, {green, 5}, {blue, 6}, {blue, 5}, {red, 6}, {red, 7}, {scale, 5}}},
	{5, [7]destination{{green, 6}, {green, 5}, {blue, 6}, {blue, 5}, {red, 6}, {scale, 6}, {scale, 5}}},
}

func hdrBaseAndScale(v *[8]int32) (e0, e1 rgba) {
	submode, major := v[0]>>6, v[1]>>7|v[2]>>7<<1
	switch {
	case major == 3 && submode == 3:
		major, submode = 0, 5
	case major == 3:
		major, submode = submode, 4
	}
	m := &baseAndScaleModes[submode]
	f := [4]int32{v[0] & 0x3f, v[1] & 0x1f, v[2] & 0x1f, v[3] & 0x1f}
	for i, x := range [...]int32{v[1] >> 6, v[1] >> 5, v[2] >> 6, v[2] >> 5, v[3] >> 7, v[3] >> 6, v[3] >> 5} {
		f[m.extra[i].field] |= x & 1 << m.extra[i].bit
	}
	r, g, b, s := f[red]<<m.shift, f[green]<<m.shift, f[blue]<<m.shift, f[scale]<<m.shift
	if submode != 5 {
		g, b = r-g, r-b
	}
	return withMajor(r-s, g-s, b-s, major), withMajor(r, g, b, major)
}

// The fields of endpoint mode 11.
const (
	va = iota
	vb0
	vb1
	vc
	vd0
	vd1
)

// directModes gives, for each submode, the width of d0 and d1 and the destinations of X0 to X5.
var directModes = [8]struct {
	dBits uint
	extra [6]destination
}{
	{7, [6]destination{{vb0, 6}, {vb1, 6}, {vd0, 6}, {vd1, 6}, {vd0, 5}, {vd1, 5}}},
	{6, [6]destination{{vb0, 6}, {vb1, 6}, {vb0, 7}, {vb1, 7}, {vd0, 5}, {vd1, 5}}},
	{7, [6]destination{{va, 9}, {vc, 6}, {vd0, 6}, {vd1, 6}, {vd0, 5}, {vd1, 5}}},
	{6, [6]destination{{vb0, 6}, {vb1, 6}, {va, 9}, {vc, 6}, {vd0, 5}, {vd1, 5}}},
	{5, [6]destination{{vb0, 6}, {vb1, 6}, {vb0, 7}, {vb1, 7}, {va, 9}, {va, 10}}},
	{6, [6]destination{{va, 9}, {va, 10}, {vc, 7}, {vc, 6}, {vd0, 5}, {vd1, 5}}},
	{5, [6]destination{{vb0, 6}, {vb1, 6}, {va, 11}, {vc, 6}, {va, 9}, {va, 10}}},
	{6, [6]destination{{va, 9}, {va, 10}, {va, 11}, {vc, 6}, {vd0, 5}, {vd1, 5}}},
}

func hdrDirect(v *[8]int32) (e0, e1 rgba) {
	major := v[4]>>7 | v[5]>>7<<1
	if major == 3 {
		return rgba{
			v[0] << 4, v[2] << 4, v[4] & 0x7f << 5, hdrOne,
		}, rgba{v[1] << 4, v[3] << 4, v[5] & 0x7f << 5, hdrOne}
	}
	submode := v[1]>>7 | v[2]>>7<<1 | v[3]>>7<<2
	m := &directModes[submode]
	f := [...]int32{
		va: v[0] | v[1]&0x40<<2, vb0: v[2] & 0x3f, vb1: v[3] & 0x3f, vc: v[1] & 0x3f,
		vd0: v[4] & 0x1f, vd1: v[5] & 0x1f,
	}
	for i, x := range [...]int32{v[2] >> 6, v[3] >> 6, v[4] >> 6, v[5] >> 6, v[4] >> 5, v[5] >> 5} {
		f[m.extra[i].field] |= x & 1 << m.extra[i].bit
	}
	f[vd0], f[vd1] = block.SignExtend(f[vd0], m.dBits), block.SignExtend(f[vd1], m.dBits)
	for i := range f {
		f[i] <<= 3 - submode>>1
	}
	r, g, b := f[va], f[va]-f[vb0], f[va]-f[vb1]
	return withMajor(r-f[vc], g-f[vc]-f[vd0], b-f[vc]-f[vd1], major), withMajor(r, g, b, major)
}

// withMajor makes an opaque endpoint. The major component was stored in the place of red.
func withMajor(r, g, b, major int32) rgba {
	switch major {
	case 1:
		r, g = g, r
	case 2:
		r, b = b, r
	}
	return rgba{r, g, b, hdrOne}.clamp(hdrTop)
}

func hdrAlphas(v6, v7 int32) (a0, a1 int32) {
	submode := uint(v6>>7 | v7>>7<<1)
	v6, v7 = v6&0x7f, v7&0x7f
	if submode == 3 {
		return v6 << 5, v7 << 5
	}
	a0 = (v6 | v7<<(submode+1)&0x780) << (4 - submode)
	return a0, min(max(a0+block.SignExtend(v7, 6-submode)<<(4-submode), 0), hdrTop)
}
