package pass

import (
	"encoding/binary"
	"image"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/raster"
)

// A window is the texels of one sample of an image that lie under a tile and in the target's area.
type window struct {
	texels       []byte // from the tile's corner
	pitch, bytes int    // of a row of the image, and of a texel
	pixels       image.Rectangle
}

func (t *target) window(m *layout.Image, sample, tile int) window {
	origin, layer := t.grid.Locate(tile)
	texels, pitch := m.Surface(layer, sample)
	bytes := m.Layout().Bytes
	return window{texels[origin.Y*pitch+origin.X*bytes:], pitch, bytes, t.area.Sub(origin).Intersect(wholeTile)}
}

// row returns the texels of one row of some pixels.
func (w *window) row(pixels image.Rectangle, y int) []byte {
	return w.texels[y*w.pitch+pixels.Min.X*w.bytes:][:pixels.Dx()*w.bytes]
}

// fill sets each row to the start of texels.
func (w *window) fill(texels []byte) {
	for y := w.pixels.Min.Y; y < w.pixels.Max.Y; y++ {
		copy(w.row(w.pixels, y), texels)
	}
}

// A direction is the way that texels move.
type direction uint8

const (
	intoImage direction = iota
	intoTile
)

// moveTexels copies some of the window's pixels without a kernel.
func (w *window) moveTexels(way direction, pixels image.Rectangle, planes []byte) {
	for y := pixels.Min.Y; y < pixels.Max.Y && pixels.Dx() > 0; y++ {
		row, words, x := w.row(pixels, y), planes[raster.RowOffset(y):], pixels.Min.X
		if w.bytes == 4 && x%2 == 0 {
			moved := movePairs(way, row, words[raster.ColumnOffset(x):])
			row, x = row[4*moved:], x+moved
		}
		for at := 0; at < w.bytes && len(row) > 0; at += 4 {
			moveWords(way, row[at:], w.bytes, words[at/4*stage.PlaneBytes:], x, min(w.bytes-at, 4))
		}
	}
}

// movePairs moves one-word texels two at a time, as they lie in a quad, and returns how many.
func movePairs(way direction, row, words []byte) int {
	type pair = [8]byte
	pairs := len(row) / len(pair{})
	for i := range pairs {
		inRow, inTile := (*pair)(row[i*len(pair{}):]), (*pair)(words[i*raster.QuadStride:])
		if way == intoImage {
			*inRow = *inTile
		} else {
			*inTile = *inRow
		}
	}
	return 2 * pairs
}

// moveWords moves size bytes of each of a row's texels, which are stride bytes apart and start at column x.
func moveWords(way direction, row []byte, stride int, words []byte, x, size int) {
	type word = [4]byte
	for at := 0; at < len(row); at, x = at+stride, x+1 {
		to, from := words[raster.ColumnOffset(x):], row[at:]
		if way == intoImage {
			to, from = from, to
		}
		if size == 4 {
			*(*word)(to) = word(from)
			continue
		}
		for i := range size {
			to[i] = from[i]
		}
	}
}

// storeAspects copies depth or stencil from a tile's planes, and leaves the rest of the window's texels alone.
func (w *window) storeAspects(planes []byte, from, to formats.Layout, aspects formats.Aspects) {
	for _, aspect := range [...]formats.Aspects{formats.DepthAspect, formats.StencilAspect} {
		if aspects&from.Aspects()&aspect == 0 {
			continue
		}
		source := from.Narrowed(aspect).Channels[0]
		destination := to.Narrowed(aspect).Channels[0]
		plane := planes[source.Offset/32*stage.PlaneBytes:]
		for y := w.pixels.Min.Y; y < w.pixels.Max.Y; y++ {
			for x := w.pixels.Min.X; x < w.pixels.Max.X; x++ {
				var field [4]byte
				word := binary.LittleEndian.Uint32(plane[raster.RowOffset(y)+raster.ColumnOffset(x):])
				binary.LittleEndian.PutUint32(field[:], word>>(source.Offset%32))
				copy(w.texels[y*w.pitch+x*w.bytes+destination.Offset/8:], field[:source.Bits/8])
			}
		}
	}
}
