package render

import (
	"encoding/binary"
	"image"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/raster"
)

const planeUsed = 4 * raster.TilePixels // bytes

// A window is the texels of one sample of an image that lie under a tile.
type window struct {
	texels       []byte // from the tile's corner
	pitch, bytes int    // of a row of the image, and of a texel
	size         image.Point
}

func (t *target) window(m *layout.Image, sample, tile int) window {
	origin, bytes := t.grid.Origin(tile), m.Layout().Bytes
	pitch := m.Shape().Width * bytes
	size := image.Pt(min(t.size.X-origin.X, raster.TileWidth), min(t.size.Y-origin.Y, raster.TileHeight))
	return window{m.Plane(0, 0, sample)[origin.Y*pitch+origin.X*bytes:], pitch, bytes, size}
}

func (w *window) row(y int) []byte { return w.texels[y*w.pitch:][:w.size.X*w.bytes] }

// planes returns the memory of one sample of an attachment.
func (a *attachment) planes(tile []byte, sample int) []byte {
	size := a.layout.Words() * planeBytes
	return tile[a.offset+sample*size:][:size]
}

func (a *attachment) loads() bool { return a.loaded != [4]uint32{} }

// load gives a tile's memory what the pass starts with.
func (t *target) load(index int, tile []byte) {
	for _, a := range t.attachments {
		for sample := range t.format.samples {
			planes := a.planes(tile, sample)
			if a.loads() {
				w := t.window(a.image, sample%a.image.Shape().Samples, index)
				w.copyRows(planes, 0, false)
			}
			for word := range a.layout.Words() {
				clearPlane(planes[word*planeBytes:][:planeUsed], a.clear.words[word], a.loaded[word])
			}
		}
	}
}

// clearPlane sets each word's bits to those of value, except for the bits of keep.
func clearPlane(plane []byte, value, keep uint32) {
	le := binary.LittleEndian
	switch {
	case keep == 1<<32-1:
	case keep != 0:
		for ; len(plane) >= 4; plane = plane[4:] {
			le.PutUint32(plane, le.Uint32(plane)&keep|value&^keep)
		}
	case value == 0:
		clear(plane)
	default:
		var line [64]byte
		for i := 0; i < len(line); i += 4 {
			le.PutUint32(line[i:], value)
		}
		for filled := copy(plane, line[:]); filled < len(plane); filled *= 2 {
			copy(plane[filled:], plane[:filled])
		}
	}
}

// store writes a tile's memory to the textures. Resolving changes sample 0.
func (w *worker) store(index int, tile []byte) error {
	t := &w.pass.target
	for _, a := range t.attachments {
		images := []*layout.Image{a.image, a.resolve}
		if a.image != nil && a.image.Shape().Samples > 1 {
			for sample := range t.format.samples {
				if err := w.storeRows(a.untiler, t.window(a.image, sample, index), a.planes(tile, sample)); err != nil {
					return err
				}
			}
			images = images[1:]
		}
		if a.resolver != nil {
			if err := a.resolver.run(w.pass.ctx, &w.machines, tile[a.offset:]); err != nil {
				return err
			}
		}
		for _, m := range images {
			if m == nil {
				continue
			}
			if err := w.storeRows(a.untiler, t.window(m, 0, index), a.planes(tile, 0)); err != nil {
				return err
			}
		}
	}
	return nil
}

// storeUntouched stores a tile that nothing was drawn in, if that can be done without its memory.
func (t *target) storeUntouched(index int) bool {
	for _, a := range t.attachments {
		for word := range a.layout.Words() {
			if a.loads() && (a.resolve != nil || a.layout.Mask(word, 15)&^a.loaded[word] != 0) {
				return false
			}
		}
	}
	for _, a := range t.attachments {
		for _, m := range [...]*layout.Image{a.image, a.resolve} {
			for sample := 0; m != nil && !a.loads() && sample < m.Shape().Samples; sample++ {
				w := t.window(m, sample, index)
				for y := range w.size.Y {
					copy(w.row(y), a.clear.row)
				}
			}
		}
	}
	return true
}

// copyRows moves the rows from first on out of a tile's planes, or into them.
func (w *window) copyRows(planes []byte, first int, out bool) {
	for y := first; y < w.size.Y; y++ {
		row, words := w.row(y), planes[raster.RowOffset(y):]
		if w.bytes == 4 {
			row, words = copyPairs(row, words, out)
		}
		for at := 0; at < w.bytes && len(row) > 0; at += 4 {
			copyWords(row[at:], words[at/4*planeBytes:], w.bytes, min(w.bytes-at, 4), out)
		}
	}
}

// copyPairs moves one-word texels eight at a time, and returns what is left.
func copyPairs(row, words []byte, out bool) (rowLeft, wordsLeft []byte) {
	type pair = [8]byte
	const next = raster.QuadStride
	for ; len(row) >= 32 && len(words) >= 4*next; row, words = row[32:], words[4*next:] {
		if out {
			*(*pair)(row), *(*pair)(row[8:]), *(*pair)(row[16:]), *(*pair)(row[24:]) = pair(words), pair(words[next:]), pair(words[2*next:]), pair(words[3*next:])
		} else {
			*(*pair)(words), *(*pair)(words[next:]), *(*pair)(words[2*next:]), *(*pair)(words[3*next:]) = pair(row), pair(row[8:]), pair(row[16:]), pair(row[24:])
		}
	}
	return row, words
}

// copyWords moves size bytes of each of a row's texels, which are stride bytes apart.
func copyWords(row, words []byte, stride, size int, out bool) {
	type word = [4]byte
	for at, x := 0, 0; at < len(row); at, x = at+stride, x+1 {
		to, from := words[x>>1*raster.QuadStride|x&1<<2:], row[at:]
		if out {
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
