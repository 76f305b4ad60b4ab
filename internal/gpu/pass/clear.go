package pass

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/raster"
)

// A ClearValue is what an attachment is cleared to.
type ClearValue struct {
	// Color has the bits of four floats or integers, as a shader would write them: linear for an sRGB format.
	Color   [4]uint32
	Depth   float32
	Stencil uint8
}

// A texel is the words of one sample of an attachment, or a mask of their bits.
type texel [4]uint32

// aspectMask returns the bits of a texel that hold some aspects. For all of them, that is all bits.
func aspectMask(layout formats.Layout, aspects formats.Aspects) (mask texel) {
	aspects &= layout.Aspects()
	for word := range layout.Words() {
		if aspects == layout.Aspects() {
			mask[word] = ^uint32(0)
		} else if aspects != 0 {
			mask[word] = layout.Narrowed(aspects).Mask(word, 1)
		}
	}
	return mask
}

// A clearRow is an encoded clear value. It is kept from pass to pass, since encoding takes microseconds.
type clearRow struct {
	format uint32
	value  ClearValue
	words  texel
	row    []byte // a tile's width of texels
}

func (c *clearRow) set(layout formats.Layout, value ClearValue) {
	if c.format == layout.Number && c.value == value &&
		math.Float32bits(c.value.Depth) == math.Float32bits(value.Depth) {
		return
	}
	*c = clearRow{
		format: layout.Number,
		value:  value,
		words:  layout.EncodeClear(value.Color, value.Depth, value.Stencil),
		row:    c.row[:0],
	}
	for i := range raster.TileWidth * layout.Bytes {
		at := i % layout.Bytes
		c.row = append(c.row, byte(c.words[at/4]>>(at%4*8)))
	}
}

// A Clear sets a rectangle of one attachment in the middle of a pass, as vkCmdClearAttachments does.
type Clear struct {
	// Aspects chooses between the depth and stencil attachment and the colour attachment numbered Color.
	Aspects formats.Aspects
	Color   int
	Value   ClearValue
	Area    image.Rectangle
	// With multiview, the layers are those of the views.
	FirstLayer, Layers int
}

// A clearStep is a Clear within its target.
type clearStep struct {
	attachment           *attachment
	words, mask          texel
	area                 image.Rectangle
	firstLayer, endLayer int
}

// Clear adds a clear. One of an attachment that the pass lacks does nothing.
func (p *Pass) Clear(c *Clear) {
	t, number := &p.target, stage.DepthStencil
	if c.Aspects&formats.ColorAspect != 0 {
		number = c.Color
	}
	area := c.Area.Intersect(t.area)
	if uint(number) >= stage.NumAttachments || t.format.Formats[number] == 0 || area.Empty() {
		return
	}
	a := &t.slots[number]
	s := &clearStep{
		attachment: a, area: area, mask: aspectMask(a.layout, c.Aspects),
		words:      a.layout.EncodeClear(c.Value.Color, c.Value.Depth, c.Value.Stencil),
		firstLayer: max(c.FirstLayer, 0), endLayer: min(c.FirstLayer+c.Layers, t.layers),
	}
	if t.viewMask != 0 {
		s.firstLayer, s.endLayer = 0, t.layers
	}
	p.plan.steps = append(p.plan.steps, step{clear: s})
}

func (c *clearStep) appendTouches(touches []raster.Touch, t *target) []raster.Touch {
	tiles := raster.TilesOf(c.area)
	for layer := c.firstLayer; layer < c.endLayer; layer++ {
		for row := tiles.Min.Y; row < tiles.Max.Y && t.hasLayer(layer); row++ {
			for column := tiles.Min.X; column < tiles.Max.X; column++ {
				touches = append(touches, raster.Touch{Tile: int32(t.grid.Index(column, row, layer))})
			}
		}
	}
	return touches
}

func (w *worker) clearTile(index int, c *clearStep) error {
	t, a := &w.pass.target, c.attachment
	origin, _ := t.grid.Locate(index)
	pixels := c.area.Sub(origin).Intersect(wholeTile)
	which := stage.Attachments(1) << a.number
	coversAll := pixels == t.area.Sub(origin).Intersect(wholeTile)
	if coversAll && c.mask == aspectMask(a.layout, a.layout.Aspects()) {
		w.pass.tiles[index].loaded |= which // the clear overwrites it all, so there is no need to load it
	}
	memory, err := w.openTile(index, which, which)
	if err != nil {
		return err
	}
	for sample := range t.format.Samples {
		for word := range a.layout.Words() {
			plane := a.planes(memory, sample)[word*stage.PlaneBytes:][:planeUsed]
			if coversAll {
				fillPlane(plane, c.words[word], c.mask[word])
			} else {
				fillPixels(plane, pixels, c.words[word], c.mask[word])
			}
		}
	}
	return nil
}

// fillPlane sets the bits of mask in each word to those of value.
func fillPlane(plane []byte, value, mask uint32) {
	le := binary.LittleEndian
	switch {
	case mask == 0:
	case mask != ^uint32(0):
		for ; len(plane) >= 4; plane = plane[4:] {
			le.PutUint32(plane, le.Uint32(plane)&^mask|value&mask)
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

// fillPixels is fillPlane for part of a tile.
func fillPixels(plane []byte, pixels image.Rectangle, value, mask uint32) {
	le := binary.LittleEndian
	for y := pixels.Min.Y; y < pixels.Max.Y; y++ {
		row := plane[raster.RowOffset(y):]
		for x := pixels.Min.X; x < pixels.Max.X; x++ {
			word := row[raster.ColumnOffset(x):]
			le.PutUint32(word, le.Uint32(word)&^mask|value&mask)
		}
	}
}
