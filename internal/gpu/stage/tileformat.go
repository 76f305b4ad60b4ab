package stage

import (
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/raster"
)

// The colour attachments are followed by the one for depth and stencil.
const (
	DepthStencil   = fixed.MaxColors
	NumAttachments = DepthStencil + 1
)

// A TileFormat is what a fragment program knows of its target.
//
// A tile's memory has a plane for each attachment, sample and word of a texel, in that order.
type TileFormat struct {
	Formats [NumAttachments]uint32 // VkFormat, or 0 if unused
	Samples int
}

// PlaneBytes is not a multiple of the page size, so that the planes of one pixel fall in different cache sets.
const PlaneBytes = 4*raster.TilePixels + 320

// Layout returns the format of an attachment, which is the zero Layout if it is unused.
func (f *TileFormat) Layout(attachment int) (layout formats.Layout) {
	if f.Formats[attachment] != 0 {
		layout, _ = formats.Lookup(f.Formats[attachment])
	}
	return layout
}

// Offset returns where an attachment starts in a tile. For NumAttachments, that is the tile's size.
func (f *TileFormat) Offset(attachment int) (bytes int) {
	for i := range attachment {
		bytes += f.Layout(i).Words() * f.Samples * PlaneBytes
	}
	return bytes
}

// Attachments has a bit for each attachment.
type Attachments uint16

// Has reports whether an attachment is in the set.
func (a Attachments) Has(attachment int) bool { return a>>attachment&1 != 0 }
