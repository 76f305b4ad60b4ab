package layout

import (
	"context"
	"image"
)

// Decoded returns the view that shaders and blits read: that of a compressed image's decoded plane, or else
// m itself. It returns nil if the image's usage gave it no such plane.
func (m *Image) Decoded() *Image {
	compression := m.layout.Compression
	if compression == nil {
		return m
	}
	for _, plane := range m.plan.decoded {
		if plane.codec == compression.Codec {
			view := *m
			view.layout, view.plan, view.memory = compression.Decoded, plane.plan, m.memory[plane.offset:]
			if compression.Opaque { // so that a border colour's alpha does not show either
				view.swizzle = Swizzled(m.swizzle, Swizzle{'r', 'g', 'b', '1'}, '0', '1')
			}
			return &view
		}
	}
	return nil
}

// HasDerivedPlanes reports whether writes to the image must be followed by Refresh. Unless it is compressed,
// its usage then lets only transfers write it.
func (m *Image) HasDerivedPlanes() bool { return m.plan.HasDerivedPlanes() }

// ViewsDecodedBlocks reports whether m is an uncompressed view of the blocks of an image that keeps them decoded too.
func (m *Image) ViewsDecodedBlocks() bool {
	return m.layout.Compression == nil && len(m.plan.decoded) > 0
}

// Refresh brings the image's decoded and padded planes up to date after a write to an area of some layers of
// a level. Slices count as layers.
func (m *Image) Refresh(ctx context.Context, threads, level int, layers Range, area image.Rectangle) error {
	width, height, depth := m.shape.Size(level)
	area = area.Intersect(image.Rect(0, 0, width, height))
	if !m.HasDerivedPlanes() || area.Empty() {
		return nil
	}
	blockWidth, blockHeight := m.layout.BlockSize()
	area.Min.X, area.Min.Y = area.Min.X/blockWidth, area.Min.Y/blockHeight
	area.Max.X, area.Max.Y = m.layout.Blocks(area.Max.X, area.Max.Y)
	whole, first := wholeImage(m.plan, m.memory), m.firstLayer*depth+layers.First
	for slice := first; slice < first+layers.Count; slice++ {
		if err := whole.refresh(ctx, threads, m.firstLevel+level, slice, area); err != nil {
			return err
		}
	}
	return nil
}

// RefreshLevel is Refresh for all of a level.
func (m *Image) RefreshLevel(ctx context.Context, threads, level int) error {
	width, height, depth := m.shape.Size(level)
	return m.Refresh(ctx, threads, level, Range{Count: depth * m.shape.Layers}, image.Rect(0, 0, width, height))
}

// refresh takes a rectangle of blocks. m must be the whole image.
func (m *Image) refresh(ctx context.Context, threads, level, slice int, blocks image.Rectangle) error {
	padded := &m.plan.padded
	if padded.end > 0 && level >= padded.first {
		return m.repad(ctx, threads, level, slice, blocks)
	}
	width, height, _ := m.shape.Size(level)
	for _, plane := range m.plan.decoded {
		codec, decoded := plane.codec, wholeImage(plane.plan, m.memory[plane.offset:])
		area := image.Rect(blocks.Min.X*codec.Width, blocks.Min.Y*codec.Height,
			min(width, blocks.Max.X*codec.Width), min(height, blocks.Max.Y*codec.Height))
		from, fromPitch := m.rowsFrom(level, slice, blocks.Min)
		to, toPitch := decoded.rowsFrom(level, slice, area.Min)
		if err := codec.DecodePart(ctx, threads, to, toPitch, from, fromPitch, area.Dx(), area.Dy()); err != nil {
			return err
		}
		if err := decoded.refresh(ctx, threads, level, slice, area); err != nil {
			return err
		}
	}
	return nil
}

// rowsFrom returns a level's bytes from one texel or block on, and their pitch.
func (m *Image) rowsFrom(level, slice int, at image.Point) (data []byte, pitch int) {
	pitches := m.Pitches(level)
	return m.Level(level)[slice*pitches.Slice+at.Y*pitches.Row+at.X*m.layout.Bytes:], pitches.Row
}
