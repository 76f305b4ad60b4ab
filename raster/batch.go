package raster

import (
	"context"
	"encoding/binary"
	"image"
	"math"
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
)

// A Group is consecutive primitives that have the same state, and that one program shades.
// Primitives of different groups are never shaded together.
type Group struct {
	Rasterizer *Rasterizer
	// Forms are those of the program that shades the group.
	Forms *Forms
	// The group's vertices have VertexWords each, from the word VertexStart of the batch's VertexData.
	VertexStart, VertexWords int

	end int // of its records
}

// Primitives is the geometry of a group.
type Primitives struct {
	// Corners has three little-endian 32-bit numbers for each primitive. Less Base, they are the numbers
	// of its vertices. Lines and points repeat their last.
	Corners []byte
	Base    uint32
}

// A Batch holds up to MaxPrimitives that are set up and binned. It can be used again, and then allocates nothing.
type Batch struct {
	// Touches has the tiles that the primitives may cover.
	Touches []Touch
	// VertexData is the caller's. The scanner only prefetches it.
	VertexData []uint32

	grid    Grid
	pattern Pattern
	groups  []Group
	records []record // in primitive order
	shapes  []shape
	// blocks is sorted by tile, and then in primitive order.
	blocks []block
	// wide has the shapes that span too many tiles to be listed for each.
	wide []uint32
}

// Forget drops the batch's references to programs.
func (b *Batch) Forget() { clear(b.groups[:cap(b.groups)]) }

// A Touch leads to the blocks of a batch in one tile.
type Touch struct{ Tile, first, end int32 }

// A Binner makes batches, for one goroutine. Call Begin, then Add for each group, and then End.
type Binner struct {
	// Vertices must be filled before each call of Add.
	Vertices Vertices
	Machines *routine.Machines
	// StipplePhase is how many pixels of the pattern lie behind. Add starts from it, and leaves it at the group's end.
	StipplePhase float64

	params setupParams
	count  [setupLanes]uint32
	blocks []block // in primitive order
	// tallies has a number for each tile, which is zero between batches.
	tallies  []int32
	polygons [2][]corner

	batch *Batch

	// Of the group that is being added:
	rasterizer  *Rasterizer
	primitives  Primitives
	view        View
	bounds      image.Rectangle
	firstRecord int
}

// Begin empties a batch, and makes it the one that is added to.
func (w *Binner) Begin(b *Batch, grid Grid, samples int) {
	*b = Batch{
		Touches: b.Touches[:0], grid: grid, pattern: StandardPattern(samples),
		groups: b.groups[:0], records: b.records[:0], shapes: b.shapes[:0], blocks: b.blocks[:0], wide: b.wide[:0],
	}
	w.batch, w.blocks = b, w.blocks[:0]
	if len(w.tallies) < grid.Len() {
		w.tallies = make([]int32, grid.Len())
	}
}

// Reach returns the pixels that primitives of a kind can cover.
func (v *View) Reach(kind Kind) image.Rectangle {
	if kind == Point {
		return v.Bounds
	}
	return v.clipBounds()
}

// Add clips, culls and sets up the next group. Groups are numbered from 0 in the order of these calls.
func (w *Binner) Add(ctx context.Context, group Group, view *View, primitives Primitives) (err error) {
	b, firstBlock := w.batch, len(w.blocks)
	w.rasterizer = group.Rasterizer
	w.primitives = primitives
	w.view = *view
	w.firstRecord = len(b.records)
	w.bounds = view.Reach(w.rasterizer.Kind)
	if w.rasterizer.Kind != Triangle {
		w.view.Cull = 0
	}
	switch {
	case w.bounds.Empty():
	case w.rasterizer.setup == nil:
		w.addOneByOne()
	default:
		err = w.setUp(ctx)
	}
	if err == nil { // a kernel that is cancelled leaves stale blocks
		w.tally(w.blocks[firstBlock:])
	}
	group.end = len(b.records)
	b.groups = append(b.groups, group)
	w.rasterizer, w.primitives = nil, Primitives{}
	return err
}

// End sorts the batch's blocks by tile.
func (w *Binner) End() {
	w.sort()
	w.batch = nil
}

// extend returns s with n more elements, which are arbitrary.
func extend[T any](s []T, n int) []T { return slices.Grow(s, n)[:len(s)+n] }

func (w *Binner) primitiveCount() int { return len(w.primitives.Corners) / 12 }

// addOneByOne does without the setup kernel. A primitive may then have any number of records.
func (w *Binner) addOneByOne() {
	first := len(w.batch.shapes)
	for primitive := range w.primitiveCount() {
		if primitive > 0 && (!w.view.IsStrip || w.vertices(primitive)[0] != w.vertices(primitive - 1)[1]) {
			w.StipplePhase = 0
		}
		w.clip(primitive)
	}
	w.blocks = append(w.blocks, shapesNote(first, len(w.batch.shapes)))
}

func (w *Binner) setUp(ctx context.Context) error {
	b, count := w.batch, w.primitiveCount()
	b.records = extend(b.records, count)
	w.count[0] = uint32(len(w.blocks))
	w.blocks = extend(w.blocks, count*maxSmallBlocks+1)
	w.setParams()

	k := w.rasterizer.setup
	m := w.Machines.Get(&k.Shared)
	k.params.Bind(m, &w.params)
	m.Bind(k.corners, w.primitives.Corners)
	m.Bind(k.screen, interp.Bytes(w.Vertices.screen[:]))
	m.Bind(k.sizes, interp.Bytes(w.Vertices.clip[pointSizeStream][:]))
	m.Bind(k.records, interp.Bytes(b.records[w.firstRecord:]))
	m.Bind(k.blocks, interp.Bytes(w.blocks))
	m.Bind(k.count, interp.Bytes(w.count[:]))
	err := m.Run(ctx, count)
	w.blocks = w.blocks[:w.count[0]]
	return err
}

func (w *Binner) setParams() {
	grid, r, view := w.batch.grid, w.rasterizer, &w.view
	w.params = setupParams{
		base: int32(w.primitives.Base),
		bounds: [4]int32{
			int32(w.bounds.Min.X),
			int32(w.bounds.Min.Y),
			int32(w.bounds.Max.X),
			int32(w.bounds.Max.Y),
		},
		lineWidth:   view.LineWidth,
		firstRecord: int32(w.firstRecord),
		firstTile:   int32(grid.Index(0, 0, view.Layer)),
		tilesAcross: int32(grid.Across),
		spare:       int32(len(w.blocks) - 1),
	}
	if r.Kind == Triangle {
		w.params.backSign, w.params.bias = -1, view.Bias.terms(r.DepthBits)
		if view.isBack(1) {
			w.params.backSign = 1
		}
	}
	if view.keeps(view.isBack(1)) {
		w.params.maxArea = math.MaxFloat32
	}
	if view.keeps(view.isBack(-1)) {
		w.params.minArea = -math.MaxFloat32
	}
	if r.OrderedLanes == 0 {
		w.params.smallSide = maxSmallSide
	}
}

// vertices returns the numbers of the vertices of one of the group's primitives.
func (w *Binner) vertices(primitive int) [3]uint32 {
	corners, base := w.primitives.Corners[12*primitive:][:12], w.primitives.Base
	le := binary.LittleEndian
	return [3]uint32{le.Uint32(corners) - base, le.Uint32(corners[4:]) - base, le.Uint32(corners[8:]) - base}
}
