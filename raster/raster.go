// Package raster turns primitives into lists of covered quads. It knows nothing of shaders.
//
// Work comes in batches of primitives. A [Projector] ends the program that makes the vertices. A [Binner]
// clips, culls and sets up the primitives, and notes which tiles they touch. For one tile at a time, a
// [Scanner] then lists the covered quads in primitive order, and a [Reader] starts the program that shades them.
//
// Coverage is exact: vertices snap to 1/256 of a pixel, and edges are integer functions with the top-left rule.
package raster

import (
	"image"
	"math"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/state"
)

// Limits.
const (
	MaxSize       = 1 << 14 // pixels along a side of a target
	MaxPrimitives = 1 << 12 // in a batch
	MaxVertices   = 3 * MaxPrimitives
	MaxWidth      = 2048 // of a point or a line
)

// The size of a tile. See [place] for how its pixels lie in memory.
const (
	tileWidthBits, tileHeightBits = 7, 5

	TileWidth  = 1 << tileWidthBits
	TileHeight = 1 << tileHeightBits
	TilePixels = TileWidth * TileHeight

	quadsAcross, quadsDown = TileWidth / 2, TileHeight / 2
	tileQuads              = quadsAcross * quadsDown
)

const (
	subpixelBits = 8
	pixel        = 1 << subpixelBits // in subpixels
	// Sample positions are multiples of a sixteenth of a pixel.
	sixteenthBits = 4
	sixteenth     = pixel >> sixteenthBits

	// Primitives are clipped to the guard band. Its width keeps an edge function within 32 bits across a tile.
	guardMin, guardMax = -MaxSize / 2 * pixel, 3 * MaxSize / 2 * pixel
)

// Kind is the kind of a primitive.
type Kind uint8

// The kinds of primitive.
const (
	Triangle Kind = iota
	Line
	Point
)

// Config is the state that stays the same for all draws of a pipeline on one kind of target.
type Config struct {
	Kind        Kind
	Cull        state.Cull
	Clockwise   bool
	PolygonMode state.PolygonMode
	DepthClamp  bool
	Samples     int
	// DepthBits is the size of a fixed-point depth attachment's values, and 0 for any other.
	DepthBits int
	// Overwrites says that shading never reads the tile, so that quads which overlap may be shaded together.
	Overwrites bool
	// OrderedLanes, if not zero, prepares batches for [Scanner.ScanInOrder], which gives each block that many lanes.
	OrderedLanes int
	Engine       interp.Engine
}

// A Rasterizer is a Config with its kernels. It is safe for concurrent use.
type Rasterizer struct {
	Config
	pattern Pattern
	edges   int // of each shape
	setup   *setupKernel
	cover   *coverKernel
}

var (
	setupKernels routine.Cache[kernelKey, *setupKernel]
	coverKernels routine.Cache[kernelKey, *coverKernel]
)

type kernelKey struct {
	engine         interp.Engine
	samples, edges int
	kind           Kind // for setup
}

// New returns a rasterizer, and the jobs that must all have run before it is used. They may run at once.
// It shares its kernels with all others that it can.
func New(config Config) (r *Rasterizer, jobs []func() error) {
	r = &Rasterizer{Config: config, pattern: StandardPattern(config.Samples), edges: 4}
	if config.Kind != Triangle {
		r.Cull, r.PolygonMode = state.CullNone, state.Fill
	} else if r.PolygonMode == state.Fill {
		r.edges = 3
	}
	return r, []func() error{func() (err error) {
		if r.PolygonMode == state.Fill {
			r.setup, err = setupKernels.Get(kernelKey{r.Engine, r.Samples, r.edges, r.Kind}, buildSetup)
		}
		return err
	}, func() (err error) {
		r.cover, err = coverKernels.Get(kernelKey{engine: r.Engine, samples: r.Samples, edges: r.edges}, buildCover)
		return err
	}}
}

// keeps reports whether triangles that face this way survive culling.
func (r *Rasterizer) keeps(back bool) bool {
	if back {
		return r.Cull&state.CullBack == 0
	}
	return r.Cull&state.CullFront == 0
}

// isBack reports whether a polygon faces back, given a multiple of its area that is positive if it is clockwise.
func (r *Rasterizer) isBack(area int64) bool { return area == 0 || area > 0 != r.Clockwise }

// View is the state that may change between batches.
type View struct {
	Viewport state.Viewport
	// Bounds has the pixels that may be drawn: those in the target and the scissor rectangle.
	Bounds    image.Rectangle
	LineWidth float32
	Bias      state.DepthBias
}

// transform is the viewport's scale and offset for x and y in subpixels, and for depth.
func (v *View) transform() (scale, offset [3]float32) {
	p := &v.Viewport
	scale = [3]float32{float32(p.Width * (pixel / 2)), float32(p.Height * (pixel / 2)), p.MaxDepth - p.MinDepth}
	return scale, [3]float32{float32(p.X*pixel) + scale[0], float32(p.Y*pixel) + scale[1], p.MinDepth}
}

// clipBounds narrows Bounds to the pixels whose centres are in the viewport. That does the work of clipping
// at the four sides of the view volume.
func (v *View) clipBounds() image.Rectangle {
	p := &v.Viewport
	edge := func(at float32) int { return int(math.Ceil(float64(at) - 0.5)) }
	return image.Rect(edge(p.X), edge(p.Y), edge(p.X+p.Width), edge(p.Y+p.Height)).Intersect(v.Bounds)
}

// depthBias has the terms of Vulkan's "Depth Bias Computation". The bias is
// clamp(slope × m + fixed + floating × 2^e, low, high), where e is the exponent of the greatest depth.
type depthBias struct{ slope, fixed, floating, low, high float32 }

func newDepthBias(bias state.DepthBias, depthBits int) depthBias {
	d := depthBias{slope: bias.Slope, low: -math.MaxFloat32, high: math.MaxFloat32}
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

// A Grid is the tiles of a target, numbered in rows.
type Grid struct{ Across, Down int }

// GridOf returns the tiles of a target of the given size.
func GridOf(size image.Point) Grid {
	return Grid{(size.X + TileWidth - 1) / TileWidth, (size.Y + TileHeight - 1) / TileHeight}
}

// Len returns the number of tiles.
func (g Grid) Len() int { return g.Across * g.Down }

// Origin returns the top left pixel of a tile.
func (g Grid) Origin(tile int) image.Point {
	return image.Pt(tile%g.Across*TileWidth, tile/g.Across*TileHeight)
}
