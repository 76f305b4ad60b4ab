package basis

import (
	"math/bits"
	"sync"

	"github.com/spvrun/spvrun/internal/image/codec/astc"
	"github.com/spvrun/spvrun/internal/image/codec/block"
)

// uastcMode is one of UASTC's modes, each of which is a kind of ASTC block packed more simply.
type uastcMode struct {
	code, codeBits uint
	hintBits       uint // for transcoding to other formats; of no use here
	components     uint // 2 is luminance and alpha; 0 is a solid colour
	subsets        uint
	planes         uint
	endpointLevels uint
	weightBits     uint
	seeds          []int // ASTC's, for each partition pattern
}

var (
	twoSubsetSeeds = []int{28, 20, 16, 29, 91, 9, 107, 72, 149, 204, 50, 114, 496, 17, 78,
		39, 252, 828, 43, 156, 116, 210, 476, 273, 684, 359, 246, 195, 694, 524}
	mode3Seeds = []int{260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254}
	mode7Seeds = []int{36, 48, 61, 137, 161, 183, 226, 281, 302, 307, 479, 495, 593, 594, 605, 799, 812, 988, 993}
	noSeeds    = []int{0}
)

var uastcModes = [...]uastcMode{
	0:  {0x01, 4, 15, 3, 1, 1, 192, 4, noSeeds},
	1:  {0x35, 6, 15, 3, 1, 1, 256, 2, noSeeds},
	2:  {0x1d, 5, 15, 3, 2, 1, 16, 3, twoSubsetSeeds},
	3:  {0x03, 5, 15, 3, 3, 1, 12, 2, mode3Seeds},
	4:  {0x13, 5, 15, 3, 2, 1, 40, 2, twoSubsetSeeds},
	5:  {0x0b, 5, 15, 3, 1, 1, 256, 3, noSeeds},
	6:  {0x1b, 5, 15, 3, 1, 2, 160, 2, noSeeds},
	7:  {0x07, 5, 15, 3, 2, 1, 40, 2, mode7Seeds},
	8:  {code: 0x17, codeBits: 5},
	9:  {0x0f, 5, 23, 4, 2, 1, 16, 2, twoSubsetSeeds},
	10: {0x02, 3, 17, 4, 1, 1, 48, 4, noSeeds},
	11: {0x00, 2, 17, 4, 1, 2, 48, 2, noSeeds},
	12: {0x06, 3, 17, 4, 1, 1, 192, 3, noSeeds},
	13: {0x1f, 5, 23, 4, 1, 2, 256, 1, noSeeds},
	14: {0x0d, 5, 23, 4, 1, 1, 256, 2, noSeeds},
	15: {0x05, 7, 23, 2, 1, 1, 256, 4, noSeeds},
	16: {0x15, 6, 23, 2, 2, 1, 256, 2, twoSubsetSeeds},
	17: {0x25, 6, 23, 2, 1, 2, 256, 2, noSeeds},
	18: {0x09, 4, 15, 3, 1, 1, 32, 5, noSeeds},
}

// uastcLayout is a mode with its tables.
type uastcLayout struct {
	uastcMode
	patterns           []pattern
	endpoints, weights *[256]uint8
}

type pattern struct {
	subsets [16]uint8
	anchors uint // a bit for the first texel of each subset, whose weights are stored one bit shorter
}

// uastcLayouts is indexed by a block's first seven bits; the reserved mode has no entry.
var uastcLayouts = sync.OnceValue(func() *[128]*uastcLayout {
	layouts := new([128]*uastcLayout)
	for _, m := range uastcModes {
		l := &uastcLayout{uastcMode: m}
		if m.components != 0 {
			l.endpoints = astc.EndpointValues(m.endpointLevels)
			l.weights = astc.WeightValues(1 << m.weightBits)
		}
		for _, seed := range m.seeds {
			l.patterns = append(l.patterns, newPattern(int(m.subsets), seed))
		}
		for code := m.code; code < 128; code += 1 << m.codeBits {
			layouts[code] = l
		}
	}
	return layouts
})

func newPattern(subsets, seed int) pattern {
	p := pattern{subsets: [16]uint8(astc.Partition(4, 4, subsets, seed))}
	var seen [4]bool
	for i, subset := range p.subsets {
		if !seen[subset] {
			seen[subset], p.anchors = true, p.anchors|1<<i
		}
	}
	return p
}

func uastcCodec(srgb bool) block.Codec {
	return block.Codec{Width: 4, Height: 4, Bytes: 16, Texel: block.RGBA8, NewFunc: func() block.Func {
		layouts := uastcLayouts()
		return func(dst []byte, pitch int, src []byte) {
			var texels [16]uint32
			l := layouts[src[0]&127]
			if l == nil || !l.decode(&texels, block.Load(src), srgb) {
				const magenta = 0xffff00ff
				fill(&texels, magenta)
			}
			block.Store32(dst, pitch, &texels)
		}
	}}
}

func fill(texels *[16]uint32, color uint32) {
	for i := range texels {
		texels[i] = color
	}
}

// decode reports whether the block is legal.
func (l *uastcLayout) decode(texels *[16]uint32, b block.Bits, srgb bool) bool {
	at := l.codeBits + l.hintBits
	if l.components == 0 {
		fill(texels, uint32(b.From(at)))
		return true
	}
	patternBits := uint(bits.Len(uint(len(l.patterns) - 1)))
	number := b.Field(at, patternBits)
	if number >= uint(len(l.patterns)) {
		return false
	}
	at += patternBits
	var second block.Color
	if l.planes == 2 && l.components == 2 {
		second = block.SecondPlane(3)
	} else if l.planes == 2 {
		second, at = block.SecondPlane(b.Field(at, 2)), at+2
	}
	var values [20]uint8
	at = l.readEndpoints(&values, b, at)
	var ramps [4]block.Ramp
	for i := range l.subsets {
		v := values[2*l.components*i:]
		ramps[i] = block.NewRamp(l.endpoint(v), l.endpoint(v[1:]), second)
	}
	l.paint(texels, &ramps, &l.patterns[number], b, at, srgb)
	return true
}

// readEndpoints reads the trits or quints, packed as plain base-3 or base-5 numbers,
// and then the low bits of each value. It returns the position after them.
func (l *uastcLayout) readEndpoints(values *[20]uint8, b block.Bits, at uint) uint {
	count, low := 2*l.components*l.subsets, uint(bits.TrailingZeros(l.endpointLevels))
	switch l.endpointLevels >> low {
	case 3:
		for i := uint(0); i < count; i += 5 {
			size := (8*min(count-i, 5) + 4) / 5
			t := uint8(b.Field(at, size))
			*(*[5]uint8)(values[i:]) = [5]uint8{t % 3, t / 3 % 3, t / 9 % 3, t / 27 % 3, t / 81 % 3}
			at += size
		}
	case 5:
		for i := uint(0); i < count; i += 3 {
			q := uint8(b.Field(at, 7))
			*(*[3]uint8)(values[i:]), at = [3]uint8{q % 5, q / 5 % 5, q / 25 % 5}, at+7
		}
	}
	for i, digit := range values[:count] {
		values[i], at = l.endpoints[uint8(uint(digit)<<(low&15)|b.Field(at, low))], at+low
	}
	return at
}

// endpoint gathers every other value.
func (l *uastcLayout) endpoint(v []uint8) block.Color {
	switch l.components {
	case 2:
		return block.RGBA(int32(v[0]), int32(v[0]), int32(v[0]), int32(v[2]))
	case 3:
		return block.RGBA(int32(v[0]), int32(v[2]), int32(v[4]), 255)
	}
	return block.RGBA(int32(v[0]), int32(v[2]), int32(v[4]), int32(v[6]))
}

func (l *uastcLayout) paint(texels *[16]uint32, ramps *[4]block.Ramp, p *pattern, b block.Bits, at uint, srgb bool) {
	for i := range texels {
		width := l.weightBits - p.anchors>>i&1
		stored, mask := b.From(at), block.Mask(width)
		sum := ramps[p.subsets[i]&3].AtBoth(l.weights[uint8(stored&mask)], l.weights[uint8(stored>>(width&7)&mask)])
		at += width * l.planes
		if srgb {
			texels[i] = sum.Round()
		} else { // the top byte of (257 × sum + 32) ÷ 64, without leaving 16 bits
			texels[i] = (sum + (sum+32*block.Ones)>>8&(0xff*block.Ones)).Floor()
		}
	}
}
