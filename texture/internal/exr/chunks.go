package exr

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// chunk is a rectangle of one level, and its compressed samples.
type chunk struct {
	level, x, y, width, height int
	data                       []byte
}

// maxChunkBytes bounds the scratch memory of one goroutine.
const maxChunkBytes = 256 << 20

// label is what stands before a chunk: its first scanline, or a tile's column, row and two levels.
type label [4]int32

// A finder returns the samples of a chunk, given its place in the offset table and its label.
type finder func(index int, want label) ([]byte, error)

// chunks finds every chunk. Like OpenEXR, it searches the file if the offset table is wrong,
// as it is when a writer has stopped before its last step or has listed the chunks in its own order.
func (r *reader) chunks(data []byte) ([]chunk, error) {
	chunks, err := r.collect(len(data), r.byOffsetTable(data))
	if err == nil || r.multipart { // in a search, the chunks of other parts could not be told apart
		return chunks, err
	}
	if found, searchErr := r.collect(len(data), r.bySearch(data)); searchErr == nil {
		return found, nil
	}
	return nil, err
}

// step returns the size of a whole chunk.
func (r *reader) step() (width, height int) {
	if r.tiled {
		return r.tile.width, r.tile.height
	}
	return r.shape.Width, r.method.lines
}

// collect lists the chunks as the offset table does: by level, row and column.
func (r *reader) collect(fileBytes int, find finder) (chunks []chunk, err error) {
	stepX, stepY := r.step()
	unclaimed := fileBytes
	for level := range r.shape.Levels {
		w, h, _ := r.shape.Size(level)
		for y := 0; y < h; y += stepY {
			for x := 0; x < w; x += stepX {
				c := chunk{level: level, x: x, y: y, width: min(stepX, w-x), height: min(stepY, h-y)}
				if c.data, err = find(len(chunks), r.labelOf(c)); err != nil {
					return nil, err
				}
				unclaimed -= 8 + len(c.data)
				size := r.chunkBytes(c)
				if unclaimed < 0 || size > int64(len(c.data))*r.method.maxRatio {
					return nil, fmt.Errorf("chunk %d is too short for its %dx%d pixels, or overlaps another",
						len(chunks), c.width, c.height)
				}
				if size > maxChunkBytes {
					return nil, fmt.Errorf("chunk %d expands past the limit of %d MiB", len(chunks), maxChunkBytes>>20)
				}
				chunks = append(chunks, c)
			}
		}
	}
	return chunks, nil
}

// chunkBytes returns the size of a chunk's samples once they are expanded.
func (r *reader) chunkBytes(c chunk) int64 {
	return int64(c.width) * int64(c.height) * int64(r.pixelBytes())
}

func (r *reader) labelOf(c chunk) label {
	if r.tiled {
		return label{int32(c.x / r.tile.width), int32(c.y / r.tile.height), int32(c.level), int32(c.level)}
	}
	return label{r.top + int32(c.y)}
}

// chunkAt reads the chunk at an offset, and returns the offset after it too.
func (r *reader) chunkAt(data []byte, at uint64) (l label, samples []byte, end uint64, err error) {
	words := l[:1]
	if r.tiled {
		words = l[:]
	}
	lead, err := payload.Part(data, at, uint64(4*len(words)+4), "a chunk")
	if err != nil {
		return l, nil, 0, err
	}
	for i := range words {
		words[i] = int32(little.Uint32(lead[4*i:]))
	}
	at += uint64(len(lead))
	samples, err = payload.Part(data, at, uint64(little.Uint32(lead[len(lead)-4:])), "a chunk")
	return l, samples, at + uint64(len(samples)), err
}

func (r *reader) byOffsetTable(data []byte) finder {
	return func(index int, want label) ([]byte, error) {
		entry, err := payload.Part(data, uint64(r.tableAt)+8*uint64(index), 8, "the offset table")
		if err != nil {
			return nil, err
		}
		at := little.Uint64(entry)
		if r.multipart {
			at += 4 // the number of the part
		}
		got, samples, _, err := r.chunkAt(data, at)
		if err == nil && got != want {
			err = fmt.Errorf("chunk %d is not at offset %d, where the offset table puts it", index, at)
		}
		return samples, err
	}
}

// bySearch walks over the chunks, which follow the offset table one after another.
func (r *reader) bySearch(data []byte) finder {
	found := map[label][]byte{}
	for at := uint64(r.tableAt) + 8*r.tableLength(); ; {
		l, samples, end, err := r.chunkAt(data, at)
		if err != nil {
			break
		}
		found[l], at = samples, end
	}
	return func(_ int, want label) ([]byte, error) {
		if found[want] == nil {
			return nil, errCorrupt
		}
		return found[want], nil
	}
}

// tableLength counts the chunks of all levels, those that are not read included.
func (r *reader) tableLength() (total uint64) {
	stepX, stepY := r.step()
	columns := r.chunksByLevel(r.shape.Width, stepX)
	rows := r.chunksByLevel(r.shape.Height, stepY)
	switch r.tile.mode {
	case oneLevel:
		return columns[0] * rows[0]
	case mipmap:
		for level := range max(len(columns), len(rows)) {
			total += columns[min(level, len(columns)-1)] * rows[min(level, len(rows)-1)]
		}
	case ripmap:
		for _, across := range columns {
			for _, down := range rows {
				total += across * down
			}
		}
	}
	return total
}

// chunksByLevel counts the chunks along an axis as it is halved down to one pixel.
func (r *reader) chunksByLevel(pixels, step int) (counts []uint64) {
	for ; pixels > 1; pixels = (pixels + r.tile.rounding) / 2 {
		counts = append(counts, uint64(ceil.Div(pixels, step)))
	}
	return append(counts, 1)
}
