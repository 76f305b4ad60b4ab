package raster

import "image"

// maxListedTiles bounds the memory that one shape takes.
const maxListedTiles = 12

// shapesNote returns the block that stands for the shapes from first to before end, until they are sorted.
func shapesNote(first, end int) block {
	return block{place: isShape, coverage: uint64(first) | uint64(end)<<32}
}

func (b *block) shapes() (first, end int) { return int(uint32(b.coverage)), int(b.coverage >> 32) }

// tally makes the shapes that the setup kernel asked for, and counts a group's blocks for each tile.
func (w *Binner) tally(blocks []block) {
	for rest := blocks; len(rest) > 0; {
		first := &rest[0]
		if first.place&notes != 0 {
			w.tallyShapes(first)
			rest = rest[1:]
		} else {
			length, covering := measureRun(rest)
			w.touch(int(first.tile), covering)
			rest = rest[length:]
		}
	}
}

// sort gives the batch its blocks, by a counting sort.
//
// A block that covers nothing is written all the same, and then overwritten: a branch there could not be
// predicted. So each tile's list has room for one more, and the tally of a tile that is touched starts at 1.
func (w *Binner) sort() {
	b := w.batch
	var total int32
	for i := range b.Touches {
		t := &b.Touches[i]
		t.first, t.end = total, total+w.tallies[t.Tile]-1
		w.tallies[t.Tile], total = t.first, t.end+1
	}
	b.blocks = extend(b.blocks, int(total))
	for rest := w.blocks; len(rest) > 0; {
		first := &rest[0]
		if first.place&notes != 0 {
			w.spreadShapes(first.shapes())
			rest = rest[1:]
		} else {
			length, next := moveRun(b.blocks, int(w.tallies[first.tile]), rest)
			w.tallies[first.tile], rest = int32(next), rest[length:]
		}
	}
	for _, t := range b.Touches {
		w.tallies[t.Tile] = 0
	}
}

const notes = needsShape | needsClip | isShape

// runKey is the same for consecutive blocks that go to one tile.
func (b *block) runKey() uint64 {
	return (uint64(b.tile) | uint64(b.place)<<32) & (1<<32 - 1 | uint64(notes)<<32)
}

// measureRun returns how many blocks go where the first does, and how many of those cover something.
// Inlined, its loop and that of moveRun would be short of registers.
//
//go:noinline
func measureRun(blocks []block) (length int, covering int32) {
	for key := blocks[0].runKey(); length < len(blocks) && blocks[length].runKey() == key; length++ {
		covering += int32(blocks[length].place & covers)
	}
	return length, covering
}

// moveRun copies those blocks to sorted from at on, and returns their number and where the next goes.
//
//go:noinline
func moveRun(sorted []block, at int, blocks []block) (length, next int) {
	for key := blocks[0].runKey(); length < len(blocks) && blocks[length].runKey() == key; length++ {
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

func (w *Binner) tallyShapes(note *block) {
	b := w.batch
	first := len(b.shapes)
	if note.place&isShape == 0 {
		primitive := note.place.record() - w.firstRecord
		if note.place&needsClip != 0 {
			w.clip(primitive)
		} else {
			w.addWhole(primitive)
		}
		*note = shapesNote(first, len(b.shapes))
	}
	for number, end := note.shapes(); number < end; number++ {
		tiles, listed := b.shapes[number].tiles()
		blocks := int32(1)
		if !listed {
			blocks, b.wide = 0, append(b.wide, uint32(number))
		}
		for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
			for x := tiles.Min.X; x < tiles.Max.X; x++ {
				w.touch(b.grid.Index(x, y, int(b.shapes[number].layer)), blocks)
			}
		}
	}
}

func (w *Binner) spreadShapes(first, end int) {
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
