// Package fastpng encodes RGBA images as PNG on all cores. It cuts an image into
// bands that depend on its size alone, so the bytes do not depend on the machine.
package fastpng

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/spvrun/spvrun/internal/parallel"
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
	bands := make([][]byte, (height+rows-1)/rows)
	sums := make([]adler, len(bands))
	err := parallel.Each(len(bands), func(e *bandEncoder, i int) error {
		e.filter(pix, pitch, i*rows, min(rows, height-i*rows), bits)
		sums[i] = adlerOf(e.filtered)
		bands[i] = chunk("IDAT", e.deflate())
		return nil
	})
	var sum adler
	for _, next := range sums {
		sum = sum.then(next)
	}
	header := append(big.AppendUint32(big.AppendUint32(nil, uint32(width)), uint32(height)), byte(bits), colourRGBA, 0, 0, 0)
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
type bandEncoder struct{ filtered, deflated []byte }

// filter subtracts from each row the one above it, or from the top row's pixels the ones to their left.
func (e *bandEncoder) filter(pix []byte, pitch, first, rows, bits int) {
	const filterSub, filterUp = 1, 2
	e.filtered = slices.Grow(e.filtered[:0], rows*(1+pitch))[:rows*(1+pitch)]
	for i := range rows {
		y, out := first+i, e.filtered[i*(1+pitch):][:1+pitch]
		row, pixel := pix[y*pitch:][:pitch], bits/2
		if y == 0 {
			out[0] = filterSub
			copy(out[1:], row[:pixel])
			subtract(out[1+pixel:], row[pixel:], row)
		} else {
			out[0] = filterUp
			subtract(out[1:], row, pix[(y-1)*pitch:])
		}
		for at := 1; bits == 16 && at < len(out); at += 2 {
			out[at], out[at+1] = out[at+1], out[at]
		}
	}
}

// subtract sets each byte of dst to a - b, eight at a time.
func subtract(dst, a, b []byte) {
	const top = 0x8080808080808080
	n := len(dst)
	a, b = a[:n], b[:n]
	i := 0
	for ; i <= n-8; i += 8 {
		x, y := little.Uint64(a[i:i+8]), little.Uint64(b[i:i+8])
		little.PutUint64(dst[i:i+8], ((x|top)-(y&^top))^((x^^y)&top))
	}
	for ; i < n; i++ {
		dst[i] = a[i] - b[i]
	}
}
