package etc

import "github.com/spvrun/spvrun/internal/image/codec/block"

func decodeR11(dst []byte, pitch int, src []byte) {
	var red [16]uint16
	load(src).unsigned(&red)
	block.Store16(dst, pitch, &red)
}

func decodeR11Signed(dst []byte, pitch int, src []byte) {
	var red [16]uint16
	load(src).signed(&red)
	block.Store16(dst, pitch, &red)
}

func decodeRG11(dst []byte, pitch int, src []byte) {
	var red, green [16]uint16
	load(src).unsigned(&red)
	load(src[8:]).unsigned(&green)
	block.StorePairs(dst, pitch, &red, &green)
}

func decodeRG11Signed(dst []byte, pitch int, src []byte) {
	var red, green [16]uint16
	load(src).signed(&red)
	load(src[8:]).signed(&green)
	block.StorePairs(dst, pitch, &red, &green)
}

var eacModifiers = [16][8]int8{
	{-3, -6, -9, -15, 2, 5, 8, 14}, {-3, -7, -10, -13, 2, 6, 9, 12},
	{-2, -5, -8, -13, 1, 4, 7, 12}, {-2, -4, -6, -13, 1, 3, 5, 12},
	{-3, -6, -8, -12, 2, 5, 7, 11}, {-3, -7, -9, -11, 2, 6, 8, 10},
	{-4, -7, -8, -11, 3, 6, 7, 10}, {-3, -5, -8, -11, 2, 4, 7, 10},
	{-2, -6, -8, -10, 1, 5, 7, 9}, {-2, -5, -8, -10, 1, 4, 7, 9},
	{-2, -4, -8, -10, 1, 3, 7, 9}, {-2, -5, -7, -10, 1, 4, 6, 9},
	{-3, -4, -7, -10, 2, 3, 6, 9}, {-1, -2, -3, -10, 0, 1, 2, 9},
	{-4, -6, -8, -9, 3, 5, 7, 8}, {-3, -5, -7, -9, 2, 4, 6, 8},
}

func (w word) eacFields() (base, multiplier int32, table *[8]int8) {
	return w.bits(63, 56), w.bits(55, 52), &eacModifiers[w.bits(51, 48)]
}

// alphas decodes the 8-bit form.
func (w word) alphas(values *[16]uint16) {
	var palette [8]uint16
	base, multiplier, table := w.eacFields()
	for i, modifier := range table {
		palette[i] = uint16(clamp255(base + int32(modifier)*multiplier))
	}
	w.paintChannel(values, &palette)
}

// unsigned decodes the 11-bit form to 16-bit UNORM. A multiplier of zero means one eighth.
func (w word) unsigned(values *[16]uint16) {
	var palette [8]uint16
	base, multiplier, table := w.eacFields()
	for i, modifier := range table {
		x := min(max(base*8+4+int32(modifier)*max(multiplier*8, 1), 0), 2047)
		palette[i] = uint16(x<<5 | x>>6)
	}
	w.paintChannel(values, &palette)
}

// signed decodes the 11-bit form to 16-bit SNORM.
func (w word) signed(values *[16]uint16) {
	var palette [8]uint16
	base, multiplier, table := w.eacFields()
	base = max(block.SignExtend(base, 8), -127)
	for i, modifier := range table {
		x := min(max(base*8+int32(modifier)*max(multiplier*8, 1), -1023), 1023)
		palette[i] = uint16(x*32 + x/32) // division truncates, so this repeats the bits of the magnitude
	}
	w.paintChannel(values, &palette)
}

// paintChannel looks up the indices, which run down the columns from the highest bits.
func (w word) paintChannel(values *[16]uint16, palette *[8]uint16) {
	for i := 15; i >= 0; i-- {
		values[i&3*4+i>>2] = palette[w&7]
		w >>= 3
	}
}
