package raster

import "image"

// maxListedTiles is the most tiles whose lists a shape is added to. A larger one goes in Batch.wide, which every tile
// reads.
const maxListedTiles = 12

// shapesNote returns a marker block that stands for the shapes [first, end) until they are sorted.
func shapesNote(first, end int) block {
	return block{place: isShape, coverage: uint64(first) | uint64(end)<<32}
}

func (b *block) shapes() (first, end int) { return int(uint32(b.coverage)), int(b.coverage >> 32) }

// tally makes the shapes that the setup kernel asked for, and counts a group's blocks for each tile.
func (w *Binner) tally(blocks []block) {
	for rest := blocks; len(rest) > 0; {
		first := &rest[0]
		if first.place&markerFlags != 0 {
			w.tallyShapes(first)
			rest = rest[1:]
		} else {
			length, covering := countSameTile(rest)
			w.touch(int(first.tile), covering)
			rest = rest[length:]
		}
	}
}

// sort gives the batch its blocks, by a counting sort.
//
// To avoid an unpredictable branch, a block that covers nothing is written all the same, and then overwritten. So each
// tile's list has room for one more, and the tally of a touched tile starts at 1.
func (w *Binner) sort() {
	b := w.batch
	var total int32
	for i := range b.Touches {
		t := &b.Touches[i]
		t.first, t.end = total, total+w.tallies[t.Tile]-1
		w.tallies[t.Tile] = t.first // from here on, where the tile's next block goes
		total = t.end + 1
	}
	b.blocks = extend(b.blocks, int(total))
	for rest := w.blocks; len(rest) > 0; {
		first := &rest[0]
		if first.place&markerFlags != 0 {
			w.binShapes(first.shapes())
			rest = rest[1:]
		} else {
			length, next := copySameTile(b.blocks, int(w.tallies[first.tile]), rest)
			w.tallies[first.tile] = int32(next)
			rest = rest[length:]
		}
	}
	for _, t := range b.Touches {
		w.tallies[t.Tile] = 0
	}
}

// A block with one of markerFlags has no coverage of its own. It stands for a large or clipped primitive.
const markerFlags = needsShape | needsClip | isShape

// tileKey is the same for blocks that go to one tile, and differs for markers.
func (b *block) tileKey() uint64 {
	return (uint64(b.tile) | uint64(b.place)<<32) & (1<<32 - 1 | uint64(markerFlags)<<32)
}

// countSameTile returns how many blocks go where the first does, and how many of those cover something.
// Inlined, its loop and that of copySameTile would be short of registers.
//
//go:noinline
func countSameTile(blocks []block) (length int, covering int32) {
	for key := blocks[0].tileKey(); length < len(blocks) && blocks[length].tileKey() == key; length++ {
		covering += int32(blocks[length].place & covers)
	}
	return length, covering
}

// copySameTile copies those blocks to sorted from at on, and returns their number and where the next goes.
//
//go:noinline
func copySameTile(sorted []block, at int, blocks []block) (length, next int) {
	for key := blocks[0].tileKey(); length < len(blocks) && blocks[length].tileKey() == key; length++ {
		b := &blocks[length]
		sorted[at] = *b
		at += int(b.place & covers)
	}
	return length, at
}

func (w *Binner) touch(tile int, blocks int32) {
	if w.tallies[tile] == 0 {
		w.tallies[tile] = 1
		w.batch.Touches = append(w.batch.Touches, Touch{Tile: int32(tile)})
	}
	w.tallies[tile] += blocks
}

// tallyShapes makes the shapes that a marker asks for, unless they exist, and counts them for each tile.
func (w *Binner) tallyShapes(marker *block) {
	b := w.batch
	first := len(b.shapes)
	if marker.place&isShape == 0 {
		primitive := marker.place.record() - w.firstRecord
		if marker.place&needsClip != 0 {
			w.clip(primitive)
		} else {
			w.addWhole(primitive)
		}
		*marker = shapesNote(first, len(b.shapes))
	}
	for number, end := marker.shapes(); number < end; number++ {
		tiles, listed := b.shapes[number].tiles()
		blocks := int32(1)
		if !listed {
			blocks = 0
			b.wide = append(b.wide, uint32(number))
		}
		for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
			for x := tiles.Min.X; x < tiles.Max.X; x++ {
				w.touch(b.grid.Index(x, y, int(b.shapes[number].layer)), blocks)
			}
		}
	}
}

func (w *Binner) binShapes(first, end int) {
	b := w.batch
	for number := first; number < end; number++ {
		tiles, listed := b.shapes[number].tiles()
		for y := tiles.Min.Y; listed && y < tiles.Max.Y; y++ {
			for x := tiles.Min.X; x < tiles.Max.X; x++ {
				next := &w.tallies[b.grid.Index(x, y, int(b.shapes[number].layer))]
				b.blocks[*next] = block{
					place:    place(b.shapes[number].record)<<recordShift | isShape,
					coverage: uint64(number),
				}
				*next++
			}
		}
	}
}

// tiles returns the tiles of the shape's box, and whether each of them lists it.
func (s *shape) tiles() (tiles image.Rectangle, listed bool) {
	tiles = TilesOf(s.pixels())
	return tiles, tiles.Dx()*tiles.Dy() <= maxListedTiles
}
