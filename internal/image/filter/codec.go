package filter

import (
	"encoding/binary"
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/interp/ir"
)

// A color is a texel on its way through a filter. That of an integer format holds integers' bits,
// and is only ever copied.
type color = [4]ir.Float

// A codec turns the words of texels into colors, leaving for after the filter what scaling can wait.
type codec struct {
	layout      formats.Layout
	early, late [4]formats.Scale
}

var unscaled = [4]formats.Scale{1, 1, 1, 1}

// ownCodec reads an image's own texels. With weights of 16 bits, a filter's sums are exact for channels
// of up to 8. Wider ones are scaled first, so that at least 0 and 1 filter to themselves.
func ownCodec(layout formats.Layout) codec {
	c := codec{layout, unscaled, layout.Scales()}
	for i, channel := range layout.Channels {
		if channel.Bits > 8 {
			c.early[i], c.late[i] = c.late[i], 1
		}
	}
	return c
}

// paddedCodec reads the padded copy, whose texels are a power of two bytes.
func paddedCodec(key ImageKey) codec {
	c := ownCodec(key.Layout())
	if key.linearized {
		c.layout.Bytes *= 2
		for i, channel := range c.layout.Channels {
			if channel.Bits > 0 {
				c.layout.Channels[i], c.late[i] = formats.Channel{Offset: 2 * channel.Offset, Bits: 16, Kind: formats.UScaled}, linearOne
			}
		}
	}
	c.layout.Bytes = 1 << bits.Len(uint(c.layout.Bytes-1))
	return c
}

// eager returns the codec that leaves no scaling for later.
func (c codec) eager() codec {
	for i := range c.late {
		c.early[i], c.late[i] = c.early[i]*c.late[i], 1
	}
	return c
}

func (c codec) decode(words []ir.Int) color {
	if c.layout.Kind().IsInteger() {
		return convert[ir.Float](decode(c.layout, words))
	}
	return scale(c.layout.DecodeUnscaled(words), c.early)
}

func scale(c color, by [4]formats.Scale) color {
	for i := range c {
		c[i] = by[i].Apply(c[i])
	}
	return c
}

// isLong reports whether a texel is one 64-bit integer, which shaders see as two words.
func isLong(layout formats.Layout) bool {
	return layout.Is64() && layout.Bytes == 8 && layout.Kind().IsInteger()
}

func decode(layout formats.Layout, words []ir.Int) Texel {
	if isLong(layout) {
		zero := words[0].Const(0)
		return convert[ir.Value]([4]ir.Int{words[0], words[1], zero, zero})
	}
	return layout.Decode(words)
}

func encode(layout formats.Layout, value Texel) []ir.Int {
	if isLong(layout) {
		return []ir.Int{ir.Int(value[0]), ir.Int(value[1])}
	}
	return layout.Encode(value)
}

// rowWidener returns the function that copies an image's texels into its padded copy.
func rowWidener(key ImageKey) func(to, from []byte) {
	layout := key.Layout()
	size, stride := layout.Bytes, paddedCodec(key).layout.Bytes
	switch {
	case key.linearized && size == 4:
		return linearizeWithAlpha
	case key.linearized:
		return func(to, from []byte) {
			for ; len(from) > 0; to, from = to[stride:], from[size:] {
				for i, n := range from[:size] {
					binary.LittleEndian.PutUint16(to[2*i:], linear[n])
				}
			}
		}
	case size == 3:
		return func(to, from []byte) {
			for ; len(from) >= 3; to, from = to[4:], from[3:] {
				binary.LittleEndian.PutUint32(to, uint32(from[0])|uint32(from[1])<<8|uint32(from[2])<<16)
			}
		}
	case size != stride:
		return func(to, from []byte) {
			for ; len(from) > 0; to, from = to[stride:], from[size:] {
				copy(to, from[:size])
			}
		}
	}
	return func(to, from []byte) { copy(to, from) }
}

// linearizeWithAlpha relies on alpha being the last byte in every sRGB format that has it.
func linearizeWithAlpha(to, from []byte) {
	for ; len(from) >= 4; to, from = to[8:], from[4:] {
		rgb := uint64(linear[from[0]]) | uint64(linear[from[1]])<<16 | uint64(linear[from[2]])<<32
		binary.LittleEndian.PutUint64(to, rgb|uint64(from[3])<<56)
	}
}

// The sRGB curve costs more than all the rest of a filter, so the padded copy holds each channel decoded,
// in 16 bits, unless the image is so large that doubling it matters more.
const (
	maxLinearizedTexels = 1 << 26
	linearOne           = 255 << 8 // eight significant bits, so that white filters to exactly 1
)

// linear is the sRGB curve, times linearOne.
var linear = [256]uint16{
	0, 20, 40, 59, 79, 99, 119, 139, 159, 178, 198, 218, 240, 263, 287, 312,
	338, 366, 395, 425, 457, 490, 524, 559, 596, 635, 674, 715, 758, 802, 848, 894,
	943, 993, 1044, 1097, 1152, 1208, 1265, 1324, 1385, 1448, 1511, 1577, 1644, 1713, 1784, 1856,
	1929, 2005, 2082, 2161, 2242, 2324, 2408, 2494, 2582, 2671, 2762, 2855, 2950, 3046, 3145, 3245,
	3347, 3451, 3556, 3664, 3774, 3885, 3998, 4113, 4230, 4349, 4470, 4593, 4718, 4845, 4973, 5104,
	5237, 5371, 5508, 5647, 5787, 5930, 6075, 6222, 6371, 6521, 6674, 6829, 6986, 7146, 7307, 7470,
	7636, 7803, 7973, 8145, 8319, 8495, 8674, 8854, 9037, 9222, 9409, 9598, 9789, 9983, 10179, 10377,
	10577, 10780, 10985, 11192, 11401, 11613, 11826, 12043, 12261, 12482, 12705, 12930, 13158, 13388, 13620, 13854,
	14091, 14331, 14572, 14816, 15063, 15311, 15563, 15816, 16072, 16330, 16591, 16854, 17120, 17388, 17658, 17931,
	18206, 18484, 18764, 19047, 19332, 19619, 19910, 20202, 20497, 20795, 21095, 21397, 21702, 22010, 22320, 22633,
	22948, 23266, 23586, 23909, 24234, 24562, 24893, 25226, 25562, 25900, 26241, 26585, 26931, 27280, 27631, 27985,
	28342, 28701, 29063, 29427, 29795, 30164, 30537, 30912, 31290, 31671, 32054, 32440, 32828, 33220, 33614, 34011,
	34410, 34812, 35217, 35625, 36035, 36448, 36864, 37283, 37704, 38129, 38556, 38985, 39418, 39853, 40291, 40732,
	41176, 41622, 42072, 42524, 42979, 43436, 43897, 44361, 44827, 45296, 45768, 46243, 46720, 47201, 47684, 48171,
	48660, 49152, 49647, 50145, 50646, 51149, 51656, 52165, 52678, 53193, 53711, 54233, 54757, 55284, 55814, 56347,
	56883, 57422, 57964, 58508, 59056, 59607, 60161, 60718, 61277, 61840, 62406, 62975, 63547, 64121, 64699, 65280,
}
