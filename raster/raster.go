// Package raster turns primitives into lists of covered quads. It knows nothing of shaders.
//
// Work comes in batches of primitives. A [Projector] ends the program that makes the vertices. A [Binner]
// clips, culls and sets up the primitives, and notes which tiles they touch. For one tile at a time, a
// [Scanner] then lists the covered quads in primitive order, and a [Reader] starts the program that shades them.
//
// The words used here:
//
//   - A quad is 2×2 pixels, a block is 4×4 (4×2 at eight samples), and a tile is TileWidth×TileHeight.
//   - A record is a primitive's plane equations, from which its values are interpolated.
//   - A small primitive gets its coverage at set-up, as a list of blocks.
//   - Any other becomes shapes: convex polygons, whose edge functions are evaluated in each tile that they touch.
//   - A run is the pixels that one call of a fragment program shades.
//
// This package is for spvrun's own use, and may change in any release.
//
// Coverage is exact: vertices snap to 1/256 of a pixel, and edges are integer functions with the top-left rule.
package raster

import (
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
)

// Limits.
const (
	MaxSize       = 1 << 14 // pixels along a side of a target
	MaxPrimitives = 1 << 12 // in a batch
	MaxVertices   = 3 * MaxPrimitives
	MaxWidth      = 2048 // of a point or a line
	MaxViewports  = 16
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

// PolygonMode says how a triangle is drawn. The values are those of VkPolygonMode.
type PolygonMode uint8

// The polygon modes: the inside, the edges as lines, or the vertices as points.
const (
	Fill PolygonMode = iota
	Wireframe
	Corners
)

// LineMode says which pixels a line covers. The values are those of VkLineRasterizationMode.
type LineMode uint8

// The line modes. The default is rectangular.
const (
	DefaultLines LineMode = iota
	RectangularLines
	BresenhamLines
	SmoothLines
)

// Config is the state that selects the rasterizer's kernels and paths.
type Config struct {
	Kind        Kind
	PolygonMode PolygonMode
	// DepthClip clips at the near and far planes.
	DepthClip bool
	// LineMode and Stippled count for lines, and for the edges that Wireframe draws.
	LineMode LineMode
	Stippled bool
	Samples  int
	// DepthBits is the size of a fixed-point depth attachment's values, and 0 for any other.
	DepthBits int
	// Overwrites says that shading never reads the tile, so that quads which overlap may be shaded together.
	Overwrites bool
	// OrderedLanes, if not zero, prepares batches for [Scanner.ScanStretch], which gives each block that many lanes.
	OrderedLanes int
	Engine       interp.Engine
}

// A Rasterizer is a Config with its kernels. It is safe for concurrent use.
type Rasterizer struct {
	Config
	edges int // of each shape
	setup *setupKernel
	cover *coverKernel
}

var (
	setupKernels routine.Cache[kernelKey, *setupKernel]
	coverKernels routine.Cache[kernelKey, *coverKernel]
)

type kernelKey struct {
	engine         interp.Engine
	samples, edges int
	kind           Kind // for setup
	centred        bool // for coverage: all of a pixel's samples count as its centre
}

// New returns a rasterizer, and the jobs that must all have run before it is used. They may run at once.
// It shares its kernels with all others that it can.
func New(config Config) (r *Rasterizer, jobs []func() error) {
	r = &Rasterizer{Config: config, edges: 4}
	if config.Kind != Triangle {
		r.PolygonMode = Fill
	} else if r.PolygonMode == Fill {
		r.edges = 3
	}
	if r.Kind != Line && r.PolygonMode != Wireframe {
		r.LineMode, r.Stippled = DefaultLines, false
	}
	centred := r.LineMode == BresenhamLines || r.LineMode == SmoothLines
	findSetup := func() (err error) {
		if r.PolygonMode == Fill && !centred && !r.Stippled {
			r.setup, err = setupKernels.Get(kernelKey{r.Engine, r.Samples, r.edges, r.Kind, false}, buildSetup)
		}
		return err
	}
	findCover := func() (err error) {
		key := kernelKey{engine: r.Engine, samples: r.Samples, edges: r.edges, centred: centred}
		r.cover, err = coverKernels.Get(key, buildCover)
		return err
	}
	return r, []func() error{findSetup, findCover}
}
