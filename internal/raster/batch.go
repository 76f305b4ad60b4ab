package raster

import (
	"context"
	"encoding/binary"
	"image"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/interp"
	"github.com/spvrun/spvrun/internal/kernel"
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

	rasterizer *Rasterizer
	grid       Grid
	records    []record
	// small has streams with a word for each primitive. For a small triangle, the first has the x and y of its
	// first quad. Two more for each sample have its coverage, a hexadecimal digit for each of 4×4 quads.
	small       []uint32
	streamWords int
	shapes      []shape
	runs        []run
	// wide has the shapes that span too many tiles to be listed for each.
	wide []uint16
}

// maxListedTiles bounds the memory that one primitive takes.
const maxListedTiles = 12

// A Touch leads to the primitives of a batch in one tile.
type Touch struct {
	Tile  int32
	first int32 // run
}

// A run is the small triangles from first to before end or, if there are none, one shape.
// Each tile's runs form a list in primitive order.
type run struct {
	next       int32
	first, end uint16
	shape      uint16 // for small triangles, the number of shapes before them
	group      uint16
}

const noRun = -1

// A Binner makes batches, for one goroutine.
type Binner struct {
	// Vertices must be filled before each call of Bin.
	Vertices Vertices
	Machines *kernel.Machines

	keys   [MaxPrimitives]uint32
	params setupParams
	// ends tells for each tile its touch and its last run, while the touch is in the current batch.
	ends     []struct{ touch, run int32 }
	polygons [2][]corner

	batch      *Batch
	primitives Primitives
	view       View
	bounds     image.Rectangle
	group      uint16
	wideTiles  image.Rectangle
}

// Bin fills a batch.
func (w *Binner) Bin(ctx context.Context, b *Batch, r *Rasterizer, grid Grid, view *View, primitives Primitives) error {
	count := len(primitives.Corners) / 12
	*b = Batch{
		Touches: b.Touches[:0], rasterizer: r, grid: grid, records: resize(b.records, count), small: b.small,
		shapes: b.shapes[:0], runs: b.runs[:0], wide: b.wide[:0],
	}
	w.batch, w.primitives, w.view, w.wideTiles = b, primitives, *view, image.Rectangle{}
	defer func() { w.batch, w.primitives = nil, Primitives{} }()
	w.ends = resize(w.ends, grid.Len())
	if w.bounds = view.Bounds; r.Kind != Point {
		w.bounds = view.clipBounds()
	}
	if r.setup == nil {
		for i := range count {
			w.keys[i] = keyClip
		}
	} else if err := w.setUp(ctx, count); err != nil {
		return err
	}
	first := 0
	for group, end := range primitives.Groups {
		w.group = uint16(group)
		w.binGroup(first, end)
		first = end
	}
	w.eachTile(w.wideTiles, func(tile int) { w.touch(tile) })
	return nil
}

// resize returns a slice of n elements, which are arbitrary.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (w *Binner) setUp(ctx context.Context, count int) error {
	b, r := w.batch, w.batch.rasterizer
	b.streamWords = (count + 15) &^ 15
	b.small = resize(b.small, b.streamWords*(1+2*r.Samples))
	w.params = setupParams{
		base: int32(w.primitives.Base), bounds: [4]int32{int32(w.bounds.Min.X), int32(w.bounds.Min.Y), int32(w.bounds.Max.X), int32(w.bounds.Max.Y)},
		backSign: -1, bias: newDepthBias(w.view.Bias, r.DepthBits), tilesAcross: int32(b.grid.Across), streamSize: int32(4 * b.streamWords),
	}
	if r.isBack(1) {
		w.params.backSign = 1
	}
	if r.keeps(r.isBack(1)) {
		w.params.maxArea = math.MaxFloat32
	}
	if r.keeps(r.isBack(-1)) {
		w.params.minArea = -math.MaxFloat32
	}
	if r.OrderedLanes == 0 {
		w.params.smallSize = smallSize
	}
	k := r.setup
	m := w.Machines.Get(&k.Shared)
	k.params.Bind(m, &w.params)
	m.Bind(k.corners, w.primitives.Corners)
	m.Bind(k.screen, interp.Bytes(w.Vertices.screen[:]))
	m.Bind(k.keys, interp.Bytes(w.keys[:]))
	m.Bind(k.records, interp.Bytes(b.records))
	m.Bind(k.small, interp.Bytes(b.small))
	return m.Run(ctx, count)
}

// vertices returns the numbers of a primitive's vertices.
func (w *Binner) vertices(primitive int) [3]uint32 {
	corners, base := w.primitives.Corners[12*primitive:][:12], w.primitives.Base
	le := binary.LittleEndian
	return [3]uint32{le.Uint32(corners) - base, le.Uint32(corners[4:]) - base, le.Uint32(corners[8:]) - base}
}

func (w *Binner) binGroup(first, end int) {
	keys := w.keys[:end]
	for i := first; i < end; i++ {
		switch key := keys[i]; key {
		case keyNothing:
		case keyShape:
			w.addTriangle(i)
		case keyClip:
			w.clip(i)
		default:
			length := runLength(keys[i:], key)
			w.binSmall(key, i, i+length)
			i += length - 1
		}
	}
}

// runLength returns how far the key repeats. Triangles that cover nothing do not end a run.
func runLength(keys []uint32, key uint32) (length int) {
	for i, k := range keys {
		if min(k, k^key) != 0 {
			break
		}
		if k != keyNothing {
			length = i + 1
		}
	}
	return length
}

func (w *Binner) binSmall(key uint32, first, end int) {
	r := run{first: uint16(first), end: uint16(end), shape: uint16(len(w.batch.shapes))}
	tile := int(key >> keyTileShift)
	for range 1 + key&keyDown/keyDown {
		w.addRun(tile, r)
		if key&keyRight != 0 {
			w.addRun(tile+1, r)
		}
		tile += w.batch.grid.Across
	}
}

func (w *Binner) binShape(s *shape) {
	b := w.batch
	number := uint16(len(b.shapes) - 1)
	if b.rasterizer.OrderedLanes != 0 {
		return
	}
	box := s.bounds()
	tiles := image.Rectangle{
		image.Pt(box.Min.X>>tileWidthBits, box.Min.Y>>tileHeightBits),
		image.Pt((box.Max.X-1)>>tileWidthBits+1, (box.Max.Y-1)>>tileHeightBits+1),
	}
	if tiles.Dx()*tiles.Dy() > maxListedTiles {
		b.wide, w.wideTiles = append(b.wide, number), w.wideTiles.Union(tiles)
		return
	}
	w.eachTile(tiles, func(tile int) { w.addRun(tile, run{shape: number}) })
}

func (w *Binner) eachTile(tiles image.Rectangle, visit func(tile int)) {
	for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
		for x := tiles.Min.X; x < tiles.Max.X; x++ {
			visit(y*w.batch.grid.Across + x)
		}
	}
}

// touch notes that the batch reaches a tile. What ends holds from earlier batches fails the test.
func (w *Binner) touch(tile int) {
	b, end := w.batch, &w.ends[tile]
	if int(end.touch) >= len(b.Touches) || int(b.Touches[end.touch].Tile) != tile {
		end.touch, end.run = int32(len(b.Touches)), noRun
		b.Touches = append(b.Touches, Touch{int32(tile), noRun})
	}
}

func (w *Binner) addRun(tile int, r run) {
	w.touch(tile)
	b, end := w.batch, &w.ends[tile]
	r.next, r.group = noRun, w.group
	if end.run == noRun {
		b.Touches[end.touch].first = int32(len(b.runs))
	} else {
		last := &b.runs[end.run]
		if r.end != 0 && last.end != 0 && last.end == r.first && last.group == r.group {
			last.end = r.end
			return
		}
		last.next = int32(len(b.runs))
	}
	end.run = int32(len(b.runs))
	b.runs = append(b.runs, r)
}
