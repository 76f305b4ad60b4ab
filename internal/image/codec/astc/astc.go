// Package astc decodes two-dimensional ASTC, LDR and HDR, as the Khronos Data Format Specification defines it.
package astc

import "github.com/spvrun/spvrun/internal/image/codec/block"

// Profile says how a block's values become texels.
type Profile uint8

// The profiles, one for each of Vulkan's three families of ASTC formats.
const (
	LDR  Profile = iota // UNORM, decoded to half floats, which is Vulkan's default
	SRGB                // SRGB, decoded to 8 bits
	HDR                 // SFLOAT, decoded to half floats
)

const (
	maxSide    = 12
	maxTexels  = maxSide * maxSide
	maxWeights = 64
	maxValues  = 18 // of all a block's endpoints
)

// New returns the codec for blocks of width × height texels, each from 4 to 12. It is cheap.
// Illegal blocks decode to opaque magenta, as do HDR colours outside the HDR profile.
func New(width, height int, profile Profile) block.Codec {
	texel := block.RGBA16F
	if profile == SRGB {
		texel = block.RGBA8
	}
	return block.Codec{Width: width, Height: height, Bytes: 16, Texel: texel, NewFunc: func() block.Func {
		d := &decoder{footprint: footprintOf(width, height), profile: profile}
		if profile != SRGB {
			d.halves = sumHalves()
		}
		return d.decode
	}}
}

// decoder holds what has been read of the current block.
type decoder struct {
	*footprint
	profile Profile
	halves  *[1 << 14]uint16

	subsets    []uint8 // for each texel
	endpoints  [4]endpointPair
	pairs      uint
	dualPlane  bool
	second     uint                // the component that follows the second plane
	weights    [2][maxTexels]uint8 // for each plane and texel
	values     sequence
	grid       weightGrid
	components [4][maxTexels]uint16 // of an HDR block
}

func (d *decoder) decode(dst []byte, pitch int, src []byte) {
	const voidExtent = 0x1fc
	b := block.Load(src)
	switch {
	case b.Field(0, 9) == voidExtent:
		d.fillVoidExtent(dst, pitch, b)
	case d.read(b):
		d.paint(dst, pitch)
	default:
		d.fillUnorm(dst, pitch, magenta)
	}
}

// read unpacks a block's endpoints and weights, and reports whether it is legal.
func (d *decoder) read(b block.Bits) bool {
	m := d.mode(b.Field(0, 11))
	d.pairs, d.dualPlane = b.Field(11, 2)+1, m.planes == 2
	if m.planes == 0 || d.dualPlane && d.pairs == 4 {
		return false
	}
	modes, start, end := endpointModes(b, d.pairs, 128-m.weightBits)
	if d.dualPlane {
		end -= 2
		d.second = b.Field(end, 2)
	}
	if !d.readEndpoints(b, modes, start, end) {
		return false
	}
	d.subsets = d.partition(d.pairs, b.Field(13, 10))
	m.weightRange.read(&d.values, b.Reverse().Below(m.weightBits), 0, m.weights)
	for plane := range m.planes {
		d.grid.infill(d.weights[plane][:d.width*d.height], d.values[plane:], m)
	}
	return true
}

// endpointModes returns four bits for the mode of each endpoint pair, and the span
// of bits that is left once the modes and the weights from weightsAt on are taken.
func endpointModes(b block.Bits, pairs, weightsAt uint) (modes, start, end uint) {
	if pairs == 1 {
		return b.Field(13, 4), 17, weightsAt
	}
	selector, field := b.Field(23, 2), b.Field(25, 4)
	if selector == 0 {
		return field * 0x1111, 29, weightsAt
	}
	extra := 3*pairs - 4
	end = weightsAt - extra
	field |= b.Field(end, extra) << 4
	for i := range pairs {
		class := selector - 1 + field>>i&1
		modes |= (class<<2 | field>>(pairs+2*i)&3) << (4 * i)
	}
	return modes, 29, end
}

func (d *decoder) readEndpoints(b block.Bits, modes, start, end uint) bool {
	count := uint(0)
	for i := range d.pairs {
		count += valueCount(modes >> (4 * i) & 15)
	}
	if count > maxValues || end < start {
		return false
	}
	r := d.endpointRange[count/2][end-start]
	if r == nil {
		return false
	}
	r.read(&d.values, b.Below(start+r.size(count)), start, count)
	values := d.values[:]
	for i := range d.pairs {
		mode := modes >> (4 * i) & 15
		d.endpoints[i].decode(mode, (*[8]uint8)(values))
		values = values[valueCount(mode):]
	}
	return true
}

// valueCount is the number of integers that an endpoint mode takes.
func valueCount(mode uint) uint { return mode>>2*2 + 2 }
