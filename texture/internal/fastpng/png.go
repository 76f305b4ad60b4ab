// Package fastpng encodes RGBA images as PNG on all cores. It cuts an image into
// bands that depend on its size alone, so the bytes do not depend on the machine.
//
// image/png uses one core, cannot split its stream and tries five filters on every row, so it would often take
// longer to save a picture than the shaders took to draw it.
package fastpng

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
)

// Magic is the first bytes of a file.
const Magic = "\x89PNG\r\n\x1a\n"

// bandBytes keeps a band in the second-level cache, and its code table a small part of it.
const bandBytes = 192 << 10

var (
	little = binary.LittleEndian
	big    = binary.BigEndian
)

// Encode returns the parts of a PNG file. The samples of pix have 8 or 16 bits, and are little-endian.
func Encode(pix []byte, width, height, bits int) ([][]byte, error) {
	const colourRGBA = 6
	pitch := width * bits / 2
	rows := max(1, bandBytes/pitch)
	bands := make([][]byte, ceil.Div(height, rows))
	sums := make([]adler, len(bands))
	err := workers.Each(len(bands), func(e *bandEncoder, i int) error {
		e.filter(pix, pitch, i*rows, min(rows, height-i*rows), bits)
		sums[i] = adlerOf(e.filtered)
		blocks, err := e.deflate(e.filtered)
		bands[i] = chunk("IDAT", blocks)
		return err
	})
	var sum adler
	for _, next := range sums {
		sum = sum.then(next)
	}
	header := big.AppendUint32(big.AppendUint32(nil, uint32(width)), uint32(height))
	header = append(header, byte(bits), colourRGBA, 0, 0, 0)
	const zlibHeader, lastEmptyBlock = "\x78\x01", "\x03\x00"
	head := slices.Concat([]byte(Magic), chunk("IHDR", header), chunk("IDAT", []byte(zlibHeader)))
	tail := slices.Concat(chunk("IDAT", big.AppendUint32([]byte(lastEmptyBlock), sum.value())), chunk("IEND", nil))
	return slices.Concat([][]byte{head}, bands, [][]byte{tail}), err
}

func chunk(kind string, data []byte) []byte {
	out := big.AppendUint32(make([]byte, 0, len(data)+12), uint32(len(data)))
	out = append(append(out, kind...), data...)
	return big.AppendUint32(out, crc32.ChecksumIEEE(out[4:]))
}

// bandEncoder is the memory that a worker keeps between bands.
type bandEncoder struct {
	filtered []byte
	deflater
}
