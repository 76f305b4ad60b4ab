package raster

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// The setup kernel takes a primitive in each lane. It culls it and writes its record. For a small primitive it then
// lists the blocks of its bounding box, with their coverage. Any other gets one marker block, whose flags ask the
// binner to clip it or to make it a shape.

// These limit a small primitive, so that its edge functions fit in 32 bits and its lane does not hold up the others.
const maxSmallSide, maxSmallBlocks = 64, 30

// The low bits of a block's place.
const (
	covers     place = 1 // it has coverage
	needsShape place = 2 // the primitive has its record, but is not small
	needsClip  place = 4 // the primitive must go through the clipper
	isShape    place = 8 // in a tile's list: the block stands for the shape numbered by its coverage
)

type setupParams struct {
	base   int32    // is subtracted from each corner
	bounds [4]int32 // the least x and y, and those after the greatest
	// The limits on a triangle's area, which is positive for a clockwise one, do the culling.
	minArea, maxArea float32
	backSign         float32
	bias             biasTerms
	lineWidth        float32
	smallSide        int32
	firstRecord      int32 // in the batch
	firstTile        int32 // of the layer
	tilesAcross      int32
	spare            int32 // a block that nothing reads, where idle lanes write
}

type setupKernel struct {
	routine.Shared
	params                                         routine.ParamSlot[setupParams]
	corners, screen, sizes, records, blocks, count int
}

// A lanePoint is a position in subpixels.
type lanePoint = [2]ir.Int

// setupBuilder holds the primitive of each lane.
type setupBuilder struct {
	*ir.Builder
	kind    Kind
	params  routine.Params[setupParams]
	pattern Pattern
	vertex  [3]ir.Int
	// The planes go through this triangle.
	at   [3]lanePoint
	z, q [3]ir.Float
	area ir.Float
	// polygon is what the primitive covers. It winds the way that the triangle does.
	polygon   []lanePoint
	pointSize ir.Float
	// first and end are the corners of the box of pixels that it can cover.
	first, end [2]ir.Int
}

func buildSetup(key kernelKey) (*setupKernel, error) {
	b := ir.NewBuilder()
	s := setupBuilder{
		Builder: b,
		kind:    key.kind,
		params:  routine.NewParams[setupParams](b),
		pattern: StandardPattern(key.samples),
	}
	corners := b.NewRegion(ir.RegionInfo{ReadOnly: true})
	screen := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: MaxVertices * screenVertexSize})
	records := b.NewRegion(ir.RegionInfo{})
	blocks := b.NewRegion(ir.RegionInfo{})
	count := b.NewRegion(ir.RegionInfo{MinSize: 4 * setupLanes})
	b.FixWidth(setupLanes)

	sizes := b.NewRegion(ir.RegionInfo{ReadOnly: true})
	rejected, clipped := s.load(corners, screen)
	s.polygon = s.at[:]
	switch s.kind {
	case Line:
		s.widenLine()
	case Point:
		s.widenPoint(sizes.Load(s.vertex[0].ShlConst(2)).AsFloat())
	}
	facing := s.survivesCulling()
	visible, small := s.findBounds()
	request := ir.Select(clipped, b.Uint(uint32(needsClip)), ir.Select(small, b.Int(0), b.Uint(uint32(needsShape))))
	wanted := clipped.Or(facing.And(visible)).AndNot(rejected).And(b.Active())
	size := ir.Select(wanted, ir.Select(request.NonZero(), b.Int(1), s.boxBlocks()), b.Int(0))

	// Whole strips go through what follows, since stores are quickest with all lanes.
	most := ir.First(prefixScan(size, ir.Int.Max).last())
	ends := prefixScan(size, ir.Int.Add).Add(count.LoadAt(0))
	count.StoreSpan(b.Int(0), setupLanes, prefix{ends}.last())
	b.If(most.NonZero(), func() {
		s.storeRecord(records)
		s.storeBlocks(blocks, ends.Sub(size), size, most, request)
	})
	k := &setupKernel{
		params: s.params.Slot(), corners: corners.Slot(), screen: screen.Slot(), sizes: sizes.Slot(),
		records: records.Slot(), blocks: blocks.Slot(), count: count.Slot(),
	}
	return k, k.Build(b, key.engine)
}

const setupLanes = 16

// A prefix holds in each lane the sum, or the like, of a strip's lanes up to and including that one.
type prefix struct{ ir.Int }

// prefixScan is an inclusive scan across a strip. 0 must be the identity of join.
func prefixScan(x ir.Int, join func(x, y ir.Int) ir.Int) prefix {
	b := x.Builder()
	for distance := 1; distance < setupLanes; distance *= 2 {
		from, reach := make([]uint32, setupLanes), make([]uint32, setupLanes)
		for lane := distance; lane < setupLanes; lane++ {
			from[lane], reach[lane] = uint32(lane-distance), 1<<32-1
		}
		x = join(x, ir.Shuffle(x, routine.EachLane(b, from...), setupLanes).And(routine.EachLane(b, reach...)))
	}
	return prefix{x}
}

func (r prefix) last() ir.Int { return ir.Shuffle(r.Int, r.Const(setupLanes-1), setupLanes) }

func (s *setupBuilder) load(corners, screen ir.Region) (rejected, clipped ir.Bool) {
	inAll, inAny, culled := s.Int(outsideVolume), s.Int(0), s.Int(allFlags)
	for i, corner := range corners.LoadWords(s.LaneIndex().MulConst(12), int(3-s.kind)) {
		s.vertex[i] = corner.Sub(s.params.Int(&s.params.Fields.base))
		w := screen.LoadWords(s.vertex[i].MulConst(screenVertexSize), 4)
		s.at[i] = [2]ir.Int{w[0].SarConst(flagBits), w[1].SarConst(flagBits)}
		s.z[i] = w[2].AsFloat()
		s.q[i] = w[3].AsFloat()
		inAll = inAll.And(w[0])
		inAny = inAny.Or(w[0])
		culled = culled.And(w[1])
	}
	for i := 3 - s.kind; i < 3; i++ {
		// Vulkan, "Barycentric Interpolation": a missing vertex has the values of the last one.
		s.vertex[i], s.z[i], s.q[i] = s.vertex[i-1], s.z[0], s.q[0]
	}
	return inAll.Or(culled).Or(inAny.AndConst(notFinite)).NonZero(), inAny.AndConst(needsClipping).NonZero()
}

// widenLine makes a line's rectangle. It must give the same corners as [lineCorners].
func (s *setupBuilder) widenLine() {
	from, to := s.at[0], s.at[1]
	a, b := gradient(from, to)
	length := a.ToFloat().Mul(a.ToFloat()).Add(b.ToFloat().Mul(b.ToFloat())).Sqrt()
	scale := s.params.Float(&s.params.Fields.lineWidth).MulConst(pixel / 2).Div(length)
	nx, ny := a.ToFloat().Mul(scale).RoundToInt(), b.ToFloat().Mul(scale).RoundToInt()
	s.at[2] = lanePoint{from[0].Add(a), from[1].Add(b)}
	s.polygon = []lanePoint{
		{from[0].Sub(nx), from[1].Sub(ny)},
		{to[0].Sub(nx), to[1].Sub(ny)},
		{to[0].Add(nx), to[1].Add(ny)},
		{from[0].Add(nx), from[1].Add(ny)},
	}
}

// widenPoint makes a point's square. It must give the same corners as [pointCorners].
func (s *setupBuilder) widenPoint(size ir.Float) {
	s.pointSize = size.Clamp(s.Float(1), s.Float(MaxWidth))
	x, y, half := s.at[0][0], s.at[0][1], s.pointSize.MulConst(pixel/2).RoundToInt()
	s.at[1], s.at[2] = lanePoint{x.AddConst(pixel), y}, lanePoint{x, y.AddConst(pixel)}
	s.polygon = []lanePoint{
		{x.Sub(half), y.Sub(half)},
		{x.Add(half), y.Sub(half)},
		{x.Add(half), y.Add(half)},
		{x.Sub(half), y.Add(half)},
	}
}

// gradient is that of a side's edge function. It points into a clockwise polygon.
func gradient(from, to lanePoint) (a, b ir.Int) { return from[1].Sub(to[1]), to[0].Sub(from[0]) }

// side returns the gradient of the triangle's side opposite vertex i.
func (s *setupBuilder) side(i int) (a, b ir.Int) { return gradient(s.at[(i+1)%3], s.at[(i+2)%3]) }

// survivesCulling sets s.area to twice the signed area, and returns whether culling keeps the triangle.
func (s *setupBuilder) survivesCulling() ir.Bool {
	a1, b1 := s.side(1)
	a2, b2 := s.side(2)
	// Kahan's determinant has the exact sign, and is zero only where the true one is.
	product := a2.ToFloat().Mul(b1.ToFloat())
	lost := a2.ToFloat().Neg().MulAdd(b1.ToFloat(), product)
	s.area = a1.ToFloat().MulAdd(b2.ToFloat(), product.Neg()).Add(lost)
	fields := s.params.Fields
	keep := s.area.NotEq(s.Float(0))
	keep = keep.And(s.area.GreaterEq(s.params.Float(&fields.minArea)))
	return keep.And(s.area.LessEq(s.params.Float(&fields.maxArea)))
}

// findBounds sets the bounding box, clamped to the bounds. A primitive that the bounds cut is never small.
func (s *setupBuilder) findBounds() (visible, small ir.Bool) {
	visible, small = s.Bool(true), s.Bool(true)
	fields := s.params.Fields
	for axis := range 2 {
		low, high := s.polygon[0][axis], s.polygon[0][axis]
		for _, p := range s.polygon[1:] {
			low, high = low.Min(p[axis]), high.Max(p[axis])
		}
		first := low.AddConst(s.pattern.toFirstPixel()).SarConst(subpixelBits)
		end := high.AddConst(s.pattern.toEndPixel()).SarConst(subpixelBits)
		s.first[axis] = first.Max(s.params.Int(&fields.bounds[axis]))
		s.end[axis] = end.Min(s.params.Int(&fields.bounds[2+axis]))
		visible = visible.And(s.first[axis].Less(s.end[axis]))
		small = small.And(first.Eq(s.first[axis])).And(end.Eq(s.end[axis]))
		small = small.And(end.Sub(first).LessEq(s.params.Int(&fields.smallSide)))
	}
	return visible, small.And(s.boxBlocks().LessEq(s.Int(maxSmallBlocks)))
}

func (s *setupBuilder) blockSide(axis int) int32 {
	return [2]int32{BlockWidth, s.pattern.blockHeight()}[axis]
}

// corner is the first pixel of the box's first block.
func (s *setupBuilder) corner(axis int) ir.Int { return s.first[axis].And(s.Int(-s.blockSide(axis))) }

func (s *setupBuilder) boxBlocks() ir.Int {
	along := func(axis int) ir.Int {
		return s.end[axis].Sub(s.corner(axis)).AddConst(s.blockSide(axis) - 1).DivU(s.Int(s.blockSide(axis)))
	}
	return along(0).Mul(along(1))
}

// storeBlocks writes size blocks from the one numbered first. No lane has more than most.
func (s *setupBuilder) storeBlocks(blocks ir.Region, first, size, most, request ir.Int) {
	edges, fields := s.smallEdges(), s.params.Fields
	header := s.LaneIndex().Add(s.params.Int(&fields.firstRecord)).ShlConst(recordShift).Or(request)
	atX, atY := ir.NewVar(s.corner(0)), ir.NewVar(s.corner(1))
	s.For(most, func(i ir.Int) {
		x, y := atX.Get(), atY.Get()
		coverage := s.pattern.coverBlock(edges, x.Sub(s.corner(0)), y.Sub(s.corner(1)))
		tile := y.ShrConst(tileHeightBits).Mul(s.params.Int(&fields.tilesAcross)).Add(x.ShrConst(tileWidthBits))
		tile = tile.Add(s.params.Int(&fields.firstTile))
		at := QuadOffset(x, y).Or(header)
		index := ir.Select(i.Less(size), first.Add(i), s.params.Int(&fields.spare))
		storeBlock(blocks, index, tile, at, coverage[0], coverage[1])

		inRow := x.AddConst(BlockWidth).Less(s.end[0])
		atX.Set(ir.Select(inRow, x.AddConst(BlockWidth), s.corner(0)))
		atY.Set(ir.Select(inRow, y, y.AddConst(s.pattern.blockHeight())))
	})
}

// smallEdges returns the edges from the corner of the box. All their terms are small enough for 32 bits.
func (s *setupBuilder) smallEdges() []laneEdge {
	zero, clockwise := s.Int(0), s.area.Greater(s.Float(0))
	edges := make([]laneEdge, len(s.polygon))
	for i, on := range s.polygon {
		a, b := gradient(on, s.polygon[(i+1)%len(edges)])
		a, b = ir.Select(clockwise, a, a.Neg()), ir.Select(clockwise, b, b.Neg())
		c := a.Mul(s.corner(0).ShlConst(subpixelBits).Sub(on[0]))
		c = c.Add(b.Mul(s.corner(1).ShlConst(subpixelBits).Sub(on[1])))
		topOrLeft := ir.Select(a.Eq(zero), b, a).Greater(zero)
		edges[i] = laneEdge{a, b, zero, ir.Select(topOrLeft, c, c.AddConst(-1)).SarConst(subpixelBits - sixteenthBits)}
	}
	return edges
}
