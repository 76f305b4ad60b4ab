package bc

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

func decodeBC4(dst []byte, pitch int, src []byte) {
	var red [16]uint16
	decodeUnsigned(&red, src, 0xffff)
	block.Store16(dst, pitch, &red)
}

func decodeBC4Signed(dst []byte, pitch int, src []byte) {
	var red [16]uint16
	decodeSigned(&red, src)
	block.Store16(dst, pitch, &red)
}

func decodeBC5(dst []byte, pitch int, src []byte) {
	var red, green [16]uint16
	decodeUnsigned(&red, src, 0xffff)
	decodeUnsigned(&green, src[8:], 0xffff)
	block.StorePairs(dst, pitch, &red, &green)
}

func decodeBC5Signed(dst []byte, pitch int, src []byte) {
	var red, green [16]uint16
	decodeSigned(&red, src)
	decodeSigned(&green, src[8:])
	block.StorePairs(dst, pitch, &red, &green)
}

// decodeUnsigned decodes one channel to the nearest values on a scale from 0 to one.
func decodeUnsigned(values *[16]uint16, src []byte, one uint32) {
	var palette [8]uint16
	e0, e1 := uint32(src[0]), uint32(src[1])
	for i, share := range channelShares(e0 > e1) {
		palette[i] = uint16(((e0*(35-share)+e1*share)*one + 35*255/2) / (35 * 255))
	}
	if e0 <= e1 {
		palette[6], palette[7] = 0, uint16(one)
	}
	paintChannel(values, &palette, src)
}

// decodeSigned decodes one channel to the nearest 16-bit SNORM values.
func decodeSigned(values *[16]uint16, src []byte) {
	const one = 0x7fff
	var palette [8]uint16
	raw0, raw1 := int8(src[0]), int8(src[1])
	// Moved up by 1.0, which makes every value positive for the rounding.
	e0, e1 := uint32(int32(max(raw0, -127))+127), uint32(int32(max(raw1, -127))+127)
	for i, share := range channelShares(raw0 > raw1) {
		palette[i] = uint16(((e0*(35-share)+e1*share)*one+35*127/2)/(35*127) - one)
	}
	if raw0 <= raw1 {
		palette[6], palette[7] = 0x10000-one, one
	}
	paintChannel(values, &palette, src)
}

// The second endpoint's part in each entry of a palette, in 35ths.
var (
	sevenths = [8]uint32{0, 35, 5, 10, 15, 20, 25, 30}
	fifths   = [8]uint32{0, 35, 7, 14, 21, 28}
)

func channelShares(descending bool) *[8]uint32 {
	if descending {
		return &sevenths
	}
	return &fifths
}

func paintChannel(values *[16]uint16, palette *[8]uint16, src []byte) {
	indices := binary.LittleEndian.Uint64(src) >> 16
	for i := range values {
		values[i] = palette[indices&7]
		indices >>= 3
	}
}
