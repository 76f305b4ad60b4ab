package raster

import (
	"context"
	"image"

	"github.com/spvrun/spvrun/internal/base/ceil"
)

// Fragment shaders with side effects run in an order that does not depend on tiles: by primitive, and within one by
// rows of blocks. An Order walks a batch that way, and cuts it into stretches that workers can scan in parallel.

// An Order is a cursor over a batch. Each position is the part of one shape that is in one row of blocks and one tile.
// The zero Order is the start.
type Order struct {
	shape int
	// row and column count from the shape's first row of blocks and its first column of tiles.
	row, column int
}

// A Stretch is consecutive positions of an Order, all in one tile. It makes at most one run for each group.
type Stretch struct {
	Tile      int
	start     Order
	positions int
}

// stretchBlocks is how many blocks of its shapes' boxes a stretch may have: one row of a tile.
const stretchBlocks = TileWidth / BlockWidth

// Done reports whether the cursor is past the end of the batch.
func (o *Order) Done(b *Batch) bool { return o.shape == len(b.shapes) }

// Next returns the stretch that starts at o, and moves past it.
func (o *Order) Next(b *Batch) Stretch {
	s := Stretch{start: *o}
	for blocks := 0; !o.Done(b); o.advance(b) {
		tile, pixels := o.locate(b)
		blocks += ceil.Div(pixels.Dx(), BlockWidth)
		if s.positions > 0 && (tile != s.Tile || blocks > stretchBlocks) {
			break
		}
		s.Tile = tile
		s.positions++
	}
	return s
}

// locate returns the tile of o, and the pixels of its row of blocks that are in the shape's box.
func (o *Order) locate(b *Batch) (tile int, pixels image.Rectangle) {
	shape, height := &b.shapes[o.shape], int(b.pattern.blockHeight())
	box := shape.pixels()
	column, top := box.Min.X/TileWidth+o.column, box.Min.Y&-height+o.row*height
	left := max(column*TileWidth, box.Min.X)
	right := min((column+1)*TileWidth, box.Max.X)
	return b.grid.Index(column, top/TileHeight, int(shape.layer)), image.Rect(left, top, right, top+height)
}

func (o *Order) advance(b *Batch) {
	box := b.shapes[o.shape].pixels()
	_, pixels := o.locate(b)
	switch {
	case pixels.Max.X < box.Max.X:
		o.column++
	case pixels.Max.Y < box.Max.Y:
		o.row, o.column = o.row+1, 0
	default:
		*o = Order{shape: o.shape + 1}
	}
}

// ScanStretch shades a stretch. Each block has Config.OrderedLanes lanes to itself.
func (s *Scanner) ScanStretch(ctx context.Context, b *Batch, stretch Stretch) error {
	s.enter(ctx, b, stretch.Tile)
	at := stretch.start
	for range stretch.positions {
		_, pixels := at.locate(b)
		s.queueShape(&b.shapes[at.shape], pixels.Min.Y-s.origin.Y, pixels.Max.Y-s.origin.Y)
		at.advance(b)
	}
	return s.leave()
}
