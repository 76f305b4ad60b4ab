package raster

import (
	"image"
	"math"

	"github.com/spvrun/spvrun/internal/base/ceil"
)

// View is the state that may change from one group of primitives to the next without another kernel.
type View struct {
	Viewport Viewport
	// Bounds has the pixels that may be drawn: those in the target and the scissor rectangle.
	Bounds image.Rectangle
	Layer  int
	Cull   Cull
	// Clockwise makes clockwise triangles the front faces.
	Clockwise bool
	LineWidth float32
	Stipple   Stipple
	// IsStrip makes the stipple run on from a line to the next, if that starts at the same vertex.
	IsStrip bool
	Bias    DepthBias
}

// Viewport maps clip space to pixels and depths. A negative Height turns the picture upside down.
type Viewport struct {
	X, Y, Width, Height float32
	MinDepth, MaxDepth  float32
}

// Cull has a bit for each way of facing that drops a triangle. The values are those of VkCullModeFlags.
type Cull uint8

// The ways of facing.
const (
	CullFront Cull = 1 << iota
	CullBack
)

// DepthBias is added to the depth of triangles: Constant times the smallest step of the depth format,
// plus Slope times the triangle's depth slope, limited by Clamp unless that is zero.
type DepthBias struct{ Constant, Slope, Clamp float32 }

// A Stipple draws a line's pixels in runs of Factor, one run for each bit of Pattern from the lowest.
type Stipple struct{ Factor, Pattern uint16 }

// keeps reports whether triangles that face this way survive culling.
func (v *View) keeps(back bool) bool {
	if back {
		return v.Cull&CullBack == 0
	}
	return v.Cull&CullFront == 0
}

// isBack reports whether a polygon faces back, given a multiple of its area that is positive if it is clockwise.
func (v *View) isBack(area int64) bool { return area == 0 || (area > 0) != v.Clockwise }

// A transform is a viewport's scale and offset for x and y in subpixels, and for depth.
type transform struct{ scale, offset [3]float32 }

func (p *Viewport) transform() transform {
	scale := [3]float32{float32(p.Width * (pixel / 2)), float32(p.Height * (pixel / 2)), p.MaxDepth - p.MinDepth}
	offset := [3]float32{float32(p.X*pixel) + scale[0], float32(p.Y*pixel) + scale[1], p.MinDepth}
	return transform{scale, offset}
}

// clipBounds narrows Bounds to the pixels whose centres are in the viewport. That does the work of clipping
// at the four sides of the view volume.
func (v *View) clipBounds() image.Rectangle {
	p := &v.Viewport
	edge := func(at float32) int { return int(math.Ceil(float64(at) - 0.5)) }
	return image.Rect(edge(p.X), edge(p.Y), edge(p.X+p.Width), edge(p.Y+p.Height)).Intersect(v.Bounds)
}

// biasTerms has the terms of Vulkan's "Depth Bias Computation". The bias is
// clamp(slope × m + fixed + floating × 2^e, low, high), where e is the exponent of the greatest depth.
type biasTerms struct{ slope, fixed, floating, low, high float32 }

func (bias DepthBias) terms(depthBits int) biasTerms {
	d := biasTerms{slope: bias.Slope, low: -math.MaxFloat32, high: math.MaxFloat32}
	if depthBits > 0 {
		// Two steps, the most that Vulkan allows: a float32 would lose one step of 24 bits.
		d.fixed = bias.Constant / float32(int(1)<<(depthBits-1))
	} else {
		d.floating = bias.Constant / (1 << 23)
	}
	if bias.Clamp > 0 {
		d.high = bias.Clamp
	} else if bias.Clamp < 0 {
		d.low = bias.Clamp
	}
	return d
}

const exponentBits = 0x7f800000

// A Grid is the tiles of a target, numbered by layer, then by row, then from the left.
type Grid struct{ Across, Down, Layers int }

// GridOf returns the tiles of a target of the given size.
func GridOf(size image.Point, layers int) Grid {
	return Grid{ceil.Div(size.X, TileWidth), ceil.Div(size.Y, TileHeight), layers}
}

// Len returns the number of tiles.
func (g Grid) Len() int { return g.Across * g.Down * g.Layers }

// Index returns the number of the tile in a column and row of a layer.
func (g Grid) Index(column, row, layer int) int { return (layer*g.Down+row)*g.Across + column }

// Locate returns the top left pixel of a tile, and its layer.
func (g Grid) Locate(tile int) (origin image.Point, layer int) {
	row := tile / g.Across
	return image.Pt(tile%g.Across*TileWidth, row%g.Down*TileHeight), row / g.Down
}

// TilesOf returns the columns and rows of the tiles that hold some pixels, of which there must be one or more.
func TilesOf(pixels image.Rectangle) image.Rectangle {
	first := image.Pt(pixels.Min.X>>tileWidthBits, pixels.Min.Y>>tileHeightBits)
	last := image.Pt((pixels.Max.X-1)>>tileWidthBits, (pixels.Max.Y-1)>>tileHeightBits)
	return image.Rectangle{Min: first, Max: last.Add(image.Pt(1, 1))}
}
