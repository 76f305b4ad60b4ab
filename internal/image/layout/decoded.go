package layout

import "image"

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
			return &view
		}
	}
	return nil
}

// HasDecodedPlanes reports whether writes to the image must be followed by Refresh.
func (m *Image) HasDecodedPlanes() bool { return len(m.plan.decoded) > 0 }

// Refresh decodes anew the blocks under an area, which must lie within the level, of some of its layers.
// Slices count as layers. Whoever writes the blocks of a compressed image calls it, even through an
// uncompressed view. For other images it does nothing.
func (m *Image) Refresh(level int, layers Range, area image.Rectangle) error {
	if !m.HasDecodedPlanes() || area.Empty() {
		return nil
	}
	_, _, depth := m.shape.Size(level)
	level, first := m.firstLevel+level, m.firstLayer*depth+layers.First
	viewWidth, viewHeight := m.layout.BlockSize()
	blocks := image.Rectangle{Min: image.Pt(area.Min.X/viewWidth, area.Min.Y/viewHeight)}
	blocks.Max.X, blocks.Max.Y = m.layout.Blocks(area.Max.X, area.Max.Y)
	for _, plane := range m.plan.decoded {
		for slice := first; slice < first+layers.Count; slice++ {
			if err := m.decode(plane, level, slice, blocks); err != nil {
				return err
			}
		}
	}
	return nil
}

// decode fills a plane from a rectangle of blocks. level and slice count among the plan's.
func (m *Image) decode(plane decodedPlane, level, slice int, blocks image.Rectangle) error {
	codec := plane.codec
	width, height, _ := m.plan.Shape.Size(level)
	left, top := blocks.Min.X*codec.Width, blocks.Min.Y*codec.Height
	width, height = min(width-left, blocks.Dx()*codec.Width), min(height-top, blocks.Dy()*codec.Height)
	from, source := m.plan.Subresource(level, 0)
	from += slice*source.Slice + blocks.Min.Y*source.Row + blocks.Min.X*codec.Bytes
	to, target := plane.plan.Subresource(level, 0)
	to += plane.offset + slice*target.Slice + top*target.Row + left*codec.Texel.Size()
	return codec.DecodePart(m.memory[to:], target.Row, m.memory[from:], source.Row, width, height)
}
