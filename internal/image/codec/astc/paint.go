package astc

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

// magenta is the error colour, as four 16-bit UNORM components with red lowest.
const magenta = 0xffff_ffff_0000_ffff

func (d *decoder) fillVoidExtent(dst []byte, pitch int, b block.Bits) {
	const noExtent = 1<<52 - 1
	hdr, color := b.Field(9, 1) == 1, b.From(64)
	ordered := b.Field(12, 13) < b.Field(25, 13) && b.Field(38, 13) < b.Field(51, 13)
	switch {
	case b.Field(10, 2) != 3, !ordered && b.From(12)&noExtent != noExtent, hdr && d.profile != HDR:
		d.fillUnorm(dst, pitch, magenta)
	case hdr:
		d.fill(dst, pitch, color, 8)
	default:
		d.fillUnorm(dst, pitch, color)
	}
}

func (d *decoder) fillUnorm(dst []byte, pitch int, color uint64) {
	r, g, b, a := uint16(color), uint16(color>>16), uint16(color>>32), uint16(color>>48)
	if d.profile == SRGB {
		d.fill(dst, pitch, uint64(r>>8)|uint64(g>>8)<<8|uint64(b>>8)<<16|uint64(a>>8)<<24, 4)
	} else {
		d.fill(dst, pitch, packHalves(unormHalf(r), unormHalf(g), unormHalf(b), unormHalf(a)), 8)
	}
}

// fill repeats a texel of size bytes over the block.
func (d *decoder) fill(dst []byte, pitch int, texel uint64, size int) {
	var row [maxSide * 8]byte
	for x := range d.width {
		binary.LittleEndian.PutUint64(row[x*size:], texel)
	}
	for y := range d.height {
		copy(dst[y*pitch:], row[:d.width*size])
	}
}

func packHalves(r, g, b, a uint16) uint64 {
	return uint64(r) | uint64(g)<<16 | uint64(b)<<32 | uint64(a)<<48
}

// paint follows the specification's "Weight Application".
func (d *decoder) paint(dst []byte, pitch int) {
	var second block.Color
	if d.dualPlane {
		second = block.SecondPlane(d.second)
	}
	var ramps [4]block.Ramp
	for i := range d.pairs {
		p := &d.endpoints[i]
		switch {
		case !p.hdrColor:
			ramps[i] = block.NewRamp(p.e0.color(), p.e1.color(), second)
		case d.profile == HDR:
			d.paintHDR(dst, pitch)
			return
		default:
			ramps[i] = block.NewRamp(block.RGBA(255, 0, 255, 255), block.RGBA(255, 0, 255, 255), 0)
		}
	}
	for y := range d.height {
		from, to := y*d.width, (y+1)*d.width
		if d.profile == SRGB {
			paintBytes(dst[y*pitch:], &ramps, d.subsets[from:to], d.weights[0][from:to], d.weights[1][from:to])
		} else {
			paintHalves(dst[y*pitch:], &ramps, d.subsets[from:to], d.weights[0][from:to],
				d.weights[1][from:to], d.halves)
		}
	}
}

// paintBytes paints a row in sRGB. The 0x80 that widens each endpoint amounts to rounding to the nearest.
func paintBytes(row []byte, ramps *[4]block.Ramp, subsets, first, second []uint8) {
	first, second = first[:len(subsets)], second[:len(subsets)]
	for x, subset := range subsets {
		binary.LittleEndian.PutUint32(row[4*x:4*x+4], ramps[subset&3].AtBoth(first[x], second[x]).Round())
	}
}

func paintHalves(row []byte, ramps *[4]block.Ramp, subsets, first, second []uint8, halves *[1 << 14]uint16) {
	const inTable = 1<<14 - 1
	first, second = first[:len(subsets)], second[:len(subsets)]
	for x, subset := range subsets {
		r, g, b, a := ramps[subset&3].AtBoth(first[x], second[x]).Components()
		binary.LittleEndian.PutUint64(row[8*x:8*x+8],
			packHalves(halves[r&inTable], halves[g&inTable], halves[b&inTable], halves[a&inTable]))
	}
}

// wideRamp interpolates one component of one subset at 16 bits.
type wideRamp struct {
	start, step int32
	hdr         bool
}

func newWideRamp(e0, e1 int32, hdr bool) wideRamp {
	scale := int32(257)
	if hdr {
		scale = 16
	}
	return wideRamp{e0*scale*64 + 32, (e1 - e0) * scale, hdr}
}

// paintHDR paints a block in which some endpoints are HDR, one component at a time.
func (d *decoder) paintHDR(dst []byte, pitch int) {
	var ramps [4]wideRamps
	for i, p := range d.endpoints[:d.pairs] {
		ramps[0][i] = newWideRamp(p.e0.r, p.e1.r, p.hdrColor)
		ramps[1][i] = newWideRamp(p.e0.g, p.e1.g, p.hdrColor)
		ramps[2][i] = newWideRamp(p.e0.b, p.e1.b, p.hdrColor)
		ramps[3][i] = newWideRamp(p.e0.a, p.e1.a, p.hdrAlpha)
	}
	for component := range uint(4) {
		weights := &d.weights[0]
		if d.dualPlane && component == d.second {
			weights = &d.weights[1]
		}
		ramps[component].paint(&d.components[component], d.subsets[:d.width*d.height], weights)
	}
	for y := range d.height {
		for x := range d.width {
			c, i := &d.components, y*d.width+x
			binary.LittleEndian.PutUint64(dst[y*pitch+8*x:], packHalves(c[0][i], c[1][i], c[2][i], c[3][i]))
		}
	}
}

// wideRamps has one component's ramp for each subset.
type wideRamps [4]wideRamp

func (ramps *wideRamps) paint(halves *[maxTexels]uint16, subsets []uint8, weights *[maxTexels]uint8) {
	for i, subset := range subsets {
		r := &ramps[subset&3]
		c := uint16((r.start + r.step*int32(weights[i])) >> 6)
		if r.hdr {
			halves[i] = logHalf(c)
		} else {
			halves[i] = unormHalf(c)
		}
	}
}
