package raster

import "github.com/spvrun/spvrun/interp/ir"

// A Pattern is the positions of a pixel's samples.
type Pattern struct {
	Samples int
	// x and y have a hexadecimal digit for each sample, the first one lowest: its position in sixteenths.
	x, y uint32
	// low and high are the least and the greatest digit.
	low, high int32
}

// StandardPattern returns Vulkan's "Standard Sample Locations" for 1, 2, 4 or 8 samples.
func StandardPattern(samples int) Pattern {
	switch samples {
	case 2:
		return Pattern{2, 0x4c, 0x4c, 4, 12}
	case 4:
		return Pattern{4, 0xa2e6, 0xea62, 2, 14}
	case 8:
		return Pattern{8, 0xfb135d79, 0x1f7d39b5, 1, 15}
	}
	return Pattern{1, 8, 8, 8, 8}
}

// sixteenths returns the position of a sample. An index past the last wraps.
func (p Pattern) sixteenths(sample ir.Int) (x, y ir.Int) {
	b, shift := sample.Builder(), sample.AndConst(uint32(p.Samples-1)).ShlConst(2)
	return b.Uint(p.x).Shr(shift).AndConst(15), b.Uint(p.y).Shr(shift).AndConst(15)
}

// Offset returns the position of a sample, in pixels from the pixel's centre.
func (p Pattern) Offset(sample ir.Int) [2]ir.Float {
	x, y := p.sixteenths(sample)
	return [2]ir.Float{x.AddConst(-8).ToFloat().MulConst(1.0 / 16), y.AddConst(-8).ToFloat().MulConst(1.0 / 16)}
}

// Each emits body once, in a loop over the samples.
func (p Pattern) Each(b *ir.Builder, body func(sample ir.Int)) {
	if p.Samples == 1 {
		body(b.Int(0))
		return
	}
	b.For(b.Int(int32(p.Samples)), body)
}

// toFirstPixel and toEndPixel, added to a shape's least and greatest coordinate in subpixels, give the
// first pixel that it can cover and the one after the last. The top-left rule leaves out the far end.
func (p Pattern) toFirstPixel() int32 { return pixel - 1 - p.high*sixteenth }
func (p Pattern) toEndPixel() int32   { return pixel - 1 - p.low*sixteenth }
