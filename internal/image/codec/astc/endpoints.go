package astc

import "github.com/spvrun/spvrun/internal/image/codec/block"

// rgba is one endpoint. LDR components have 8 bits, HDR components 12.
type rgba struct{ r, g, b, a int32 }

// endpointPair is the two endpoints of one subset.
type endpointPair struct {
	e0, e1             rgba
	hdrColor, hdrAlpha bool
}

// decode follows the specification's "Endpoint Interpretation".
func (p *endpointPair) decode(mode uint, values *[8]uint8) {
	const hdrModes = 1<<2 | 1<<3 | 1<<7 | 1<<11 | 1<<14 | 1<<15
	p.hdrColor = hdrModes>>mode&1 != 0
	p.hdrAlpha = p.hdrColor && mode != 14
	if p.hdrColor {
		p.e0, p.e1 = hdrEndpoints(mode, values)
	} else {
		p.e0, p.e1 = ldrEndpoints(mode, values)
	}
}

func ldrEndpoints(mode uint, values *[8]uint8) (e0, e1 rgba) {
	v := func(i int) int32 { return int32(values[i]) }
	switch mode {
	case 0:
		return gray(v(0), 255), gray(v(1), 255)
	case 1:
		l := v(0)>>2 | v(1)&0xc0
		return gray(l, 255), gray(min(l+v(1)&0x3f, 255), 255)
	case 4:
		return gray(v(0), v(2)), gray(v(1), v(3))
	case 5:
		l0, l1 := baseAndOffset(v(0), v(1))
		a0, a1 := baseAndOffset(v(2), v(3))
		return gray(l0, a0), gray(l1, a1).clamp(255)
	case 6:
		return rgba{v(0) * v(3) >> 8, v(1) * v(3) >> 8, v(2) * v(3) >> 8, 255}, rgba{v(0), v(1), v(2), 255}
	case 10:
		return rgba{v(0) * v(3) >> 8, v(1) * v(3) >> 8, v(2) * v(3) >> 8, v(4)}, rgba{v(0), v(1), v(2), v(5)}
	case 8, 12:
		e0, e1 = rgba{v(0), v(2), v(4), v(6)}, rgba{v(1), v(3), v(5), v(7)}
	default:
		e0.r, e1.r = baseAndOffset(v(0), v(1))
		e0.g, e1.g = baseAndOffset(v(2), v(3))
		e0.b, e1.b = baseAndOffset(v(4), v(5))
		e0.a, e1.a = baseAndOffset(v(6), v(7))
	}
	if mode < 12 {
		e0.a, e1.a = 255, 255
	}
	if e1.r+e1.g+e1.b < e0.r+e0.g+e0.b {
		e0, e1 = e1.blueContract(), e0.blueContract()
	}
	return e0.clamp(255), e1.clamp(255)
}

func gray(luminance, alpha int32) rgba { return rgba{luminance, luminance, luminance, alpha} }

// baseAndOffset is the specification's bit_transfer_signed, with the offset already added.
func baseAndOffset(low, high int32) (base, sum int32) {
	base = low>>1 | high&0x80
	return base, base + block.SignExtend(high>>1, 6)
}

func (c rgba) blueContract() rgba { return rgba{(c.r + c.b) >> 1, (c.g + c.b) >> 1, c.b, c.a} }

func (c rgba) clamp(top int32) rgba {
	return rgba{min(max(c.r, 0), top), min(max(c.g, 0), top), min(max(c.b, 0), top), min(max(c.a, 0), top)}
}

func (c rgba) color() block.Color { return block.RGBA(c.r, c.g, c.b, c.a) }
