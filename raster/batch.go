package raster

import (
	"context"
	"encoding/binary"
	"image"
	"math"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
)

// Primitives is the input of a batch.
type Primitives struct {
	// Corners has three little-endian 32-bit numbers for each primitive. Less Base, they are the numbers
	// of its vertices. Lines and points repeat their first.
	Corners []byte
	Base    uint32
	// Groups has the end of each group of consecutive primitives. Groups are never shaded together.
	Groups []int
}

// A Batch holds primitives that are set up and binned. It can be used again, and then allocates nothing.
type Batch struct {
	// Touches has the tiles that the primitives may cover.
	Touches []Touch
	// VertexData, which has VertexWords for each vertex, is the caller's. It is only brought into the cache.
	VertexData  []uint32
	VertexWords int
	// Forms are those of the program that shades the batch. The caller sets them.
	Forms *Forms

	rasterizer *Rasterizer
	grid       Grid
	// records are in primitive order, and groups has the end of each group's.
	records []record
	groups  []int
	shapes  []shape
	// blocks is sorted by tile, and then in primitive order.
	blocks []block
	// wide has the shapes that span too many tiles to be listed for each.
	wide []uint16
}

// A Touch leads to the blocks of a batch in one tile.
type Touch struct{ Tile, first, end int32 }

// A Binner makes batches, for one goroutine.
type Binner struct {
	// Vertices must be filled before each call of Bin.
	Vertices Vertices
	Machines *routine.Machines

	params setupParams
	count  [setupLanes]uint32
	blocks []block // in primitive order
	// tallies has a number for each tile, which is zero between batches.
	tallies  []int32
	polygons [2][]corner

	batch      *Batch
	primitives Primitives
	view       View
	bounds     image.Rectangle
}

// Bin fills a batch.
func (w *Binner) Bin(ctx context.Context, b *Batch, r *Rasterizer, grid Grid, view *View, primitives Primitives) error {
	*b = Batch{
		Touches: b.Touches[:0], rasterizer: r, grid: grid, records: b.records[:0], groups: b.groups[:0],
		shapes: b.shapes[:0], blocks: b.blocks[:0], wide: b.wide[:0],
	}
	w.batch, w.primitives, w.view = b, primitives, *view
	defer func() { w.batch, w.primitives = nil, Primitives{} }()
	if w.bounds = view.Bounds; r.Kind != Point {
		w.bounds = view.clipBounds()
	}
	if r.setup == nil {
		w.addOneByOne()
	} else if err := w.setUp(ctx); err != nil {
		return err
	}
	w.sort()
	return nil
}

// resize returns a slice of n elements, which are arbitrary. New memory costs nothing until it is used.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2)
	}
	return s[:n]
}

// addOneByOne does without the setup kernel. A primitive may then have any number of records.
func (w *Binner) addOneByOne() {
	b, primitive := w.batch, 0
	for _, end := range w.primitives.Groups {
		for ; primitive < end; primitive++ {
			w.clip(primitive)
		}
		b.groups = append(b.groups, len(b.records))
	}
	w.blocks = append(w.blocks[:0], shapesNote(0, len(b.shapes)))
}

func (w *Binner) setUp(ctx context.Context) error {
	b, r, count := w.batch, w.batch.rasterizer, len(w.primitives.Corners)/12
	b.records, b.groups = resize(b.records, count), append(b.groups, w.primitives.Groups...)
	w.params = setupParams{
		base: int32(w.primitives.Base), bounds: [4]int32{int32(w.bounds.Min.X), int32(w.bounds.Min.Y), int32(w.bounds.Max.X), int32(w.bounds.Max.Y)},
		lineWidth: w.view.LineWidth, tilesAcross: int32(b.grid.Across), spare: int32(count * maxSmallBlocks),
	}
	if r.Kind == Triangle {
		w.params.backSign, w.params.bias = -1, newDepthBias(w.view.Bias, r.DepthBits)
		if r.isBack(1) {
			w.params.backSign = 1
		}
	}
	if r.keeps(r.isBack(1)) {
		w.params.maxArea = math.MaxFloat32
	}
	if r.keeps(r.isBack(-1)) {
		w.params.minArea = -math.MaxFloat32
	}
	if r.OrderedLanes == 0 {
		w.params.smallSide = maxSmallSide
	}
	w.blocks, w.count[0] = resize(w.blocks, int(w.params.spare)+1), 0
	k := r.setup
	m := w.Machines.Get(&k.Shared)
	k.params.Bind(m, &w.params)
	m.Bind(k.corners, w.primitives.Corners)
	m.Bind(k.screen, interp.Bytes(w.Vertices.screen[:]))
	m.Bind(k.sizes, interp.Bytes(w.Vertices.clip[pointSizeStream][:]))
	m.Bind(k.records, interp.Bytes(b.records))
	m.Bind(k.blocks, interp.Bytes(w.blocks))
	m.Bind(k.count, interp.Bytes(w.count[:]))
	err := m.Run(ctx, count)
	w.blocks = w.blocks[:w.count[0]]
	return err
}

// vertices returns the numbers of a primitive's vertices.
func (w *Binner) vertices(primitive int) [3]uint32 {
	corners, base := w.primitives.Corners[12*primitive:][:12], w.primitives.Base
	le := binary.LittleEndian
	return [3]uint32{le.Uint32(corners) - base, le.Uint32(corners[4:]) - base, le.Uint32(corners[8:]) - base}
}
