package raster

import "image"

// maxListedTiles bounds the memory that one shape takes.
const maxListedTiles = 12

// shapesNote returns the block that stands for the shapes from first to before end, until they are sorted.
func shapesNote(first, end int) block {
	return block{place: isShape, coverage: uint64(first) | uint64(end)<<32}
}

func (b *block) shapes() (first, end int) { return int(uint32(b.coverage)), int(b.coverage >> 32) }

// sort makes the shapes that the setup kernel asked for, and gives the batch its blocks by a counting sort.
//
// A block that covers nothing is written all the same, and then overwritten: a branch there could not be
// predicted. So each tile's list has room for one more, and the tally of a tile that is touched starts at 1.
func (w *Binner) sort() {
	b := w.batch
	if len(w.tallies) < b.grid.Len() {
		w.tallies = make([]int32, b.grid.Len())
	}
	for rest := w.tally(w.blocks); len(rest) > 0; rest = w.tally(rest[1:]) {
		if first := &rest[0]; first.place&(needsShape|needsClip|isShape) == 0 {
			w.touch(int(first.tile), int32(first.place&covers))
		} else {
			w.tallyShapes(first)
		}
	}
	var total int32
	for i := range b.Touches {
		t := &b.Touches[i]
		t.first, t.end = total, total+w.tallies[t.Tile]-1
		w.tallies[t.Tile], total = t.first, t.end+1
	}
	b.blocks = resize(b.blocks, int(total))
	for rest := w.spread(w.blocks); len(rest) > 0; rest = w.spread(rest[1:]) {
		w.spreadShapes(rest[0].shapes())
	}
	for _, t := range b.Touches {
		w.tallies[t.Tile] = 0
	}
}

// tally counts blocks until it meets a note or a new tile, and returns the rest.
func (w *Binner) tally(blocks []block) []block {
	tallies := w.tallies
	for i := range blocks {
		b := &blocks[i]
		if b.place&(needsShape|needsClip|isShape) != 0 || tallies[b.tile] == 0 {
			return blocks[i:]
		}
		tallies[b.tile] += int32(b.place & covers)
	}
	return nil
}

// spread moves blocks to their tiles until it meets a note, and returns the rest.
func (w *Binner) spread(blocks []block) []block {
	tallies, sorted := w.tallies, w.batch.blocks
	for i := range blocks {
		b := &blocks[i]
		if b.place&isShape != 0 {
			return blocks[i:]
		}
		next := &tallies[b.tile]
		at := *next
		*next, sorted[at] = at+int32(b.place&covers), *b
	}
	return nil
}

func (w *Binner) touch(tile int, blocks int32) {
	if w.tallies[tile] == 0 {
		w.tallies[tile], w.batch.Touches = 1, append(w.batch.Touches, Touch{Tile: int32(tile)})
	}
	w.tallies[tile] += blocks
}

func (w *Binner) tallyShapes(note *block) {
	b := w.batch
	if first := len(b.shapes); note.place&isShape == 0 {
		if note.place&needsClip != 0 {
			w.clip(note.place.record())
		} else {
			w.addWhole(note.place.record())
		}
		*note = shapesNote(first, len(b.shapes))
	}
	for number, end := note.shapes(); number < end; number++ {
		tiles, listed := b.shapes[number].tiles()
		blocks := int32(1)
		if !listed {
			blocks, b.wide = 0, append(b.wide, uint16(number))
		}
		for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
			for x := tiles.Min.X; x < tiles.Max.X; x++ {
				w.touch(y*b.grid.Across+x, blocks)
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
				next := &w.tallies[y*b.grid.Across+x]
				b.blocks[*next] = block{place: place(b.shapes[number].record)<<recordShift | isShape, coverage: uint64(number)}
				*next++
			}
		}
	}
}

// tiles returns the tiles of the shape's box, and whether each of them lists it.
func (s *shape) tiles() (tiles image.Rectangle, listed bool) {
	tiles.Min = image.Pt(int(s.box[0])>>tileWidthBits, int(s.box[1])>>tileHeightBits)
	tiles.Max = image.Pt(int(s.box[2]-1)>>tileWidthBits+1, int(s.box[3]-1)>>tileHeightBits+1)
	return tiles, tiles.Dx()*tiles.Dy() <= maxListedTiles
}
