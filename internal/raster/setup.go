package raster

import (
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/kernel"
)

// The setup kernel takes a filled triangle in each lane. It culls it and writes its record. For a small
// triangle it then lists the blocks of its box with their coverage. Any other gets one block, as a note to the binner.

// A small triangle's edge functions fit in 32 bits, and finding its coverage holds up few other lanes.
const maxSmallSide, maxSmallBlocks = 64, 64

// The low bits of a block's place.
const (
	covers     place = 1 // it has coverage
	needsShape place = 2 // the triangle has its record, but is not small
	needsClip  place = 4
	isShape    place = 8 // in a tile's list: the block stands for the shape numbered by its coverage
)

type setupParams struct {
	base   int32    // is subtracted from each corner
	bounds [4]int32 // the least x and y, and those after the greatest
	// The limits on a triangle's area, which is positive for a clockwise one, do the culling.
	minArea, maxArea float32
	backSign         float32
	bias             depthBias
	smallSide        int32
	tilesAcross      int32
	spare            int32 // a block that nothing reads
}

type setupKernel struct {
	kernel.Shared
	params                                  kernel.ParamSlot[setupParams]
	corners, screen, records, blocks, count int
}

// setupBuilder holds the triangle of each lane.
type setupBuilder struct {
	*ir.Builder
	params  kernel.Params[setupParams]
	pattern Pattern
	vertex  [3]ir.Int
	at      [3][2]ir.Int // in subpixels
	z, q    [3]ir.Float
	area    ir.Float
	// first and end are the corners of the box of pixels that it can cover.
	first, end [2]ir.Int
}

func buildSetup(key kernelKey) (*setupKernel, error) {
	b := ir.NewBuilder()
	s := setupBuilder{Builder: b, params: kernel.NewParams[setupParams](b), pattern: StandardPattern(key.samples)}
	corners := b.NewRegion(ir.RegionInfo{ReadOnly: true})
	screen := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: MaxVertices * screenVertexSize})
	records, blocks, count := b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{MinSize: 4 * setupLanes})
	b.FixWidth(setupLanes)

	rejected, clipped := s.load(corners, screen)
	facing := s.facesViewer()
	visible, small := s.measure()
	note := ir.Select(clipped, b.Uint(uint32(needsClip)), ir.Select(small, b.Int(0), b.Uint(uint32(needsShape))))
	wanted := clipped.Or(facing.And(visible)).AndNot(rejected).And(b.Active())
	size := ir.Select(wanted, ir.Select(note.NonZero(), b.Int(1), s.boxBlocks()), b.Int(0))

	// Whole strips go through what follows, since stores are quickest with all lanes.
	most := ir.First(scan(size, ir.Int.Max).last())
	ends := scan(size, ir.Int.Add).Add(count.LoadAt(0))
	count.StoreSpan(b.Int(0), setupLanes, running{ends}.last())
	b.If(most.NonZero(), func() {
		s.storeRecord(records)
		s.storeBlocks(blocks, ends.Sub(size), size, most, note)
	})
	k := &setupKernel{
		params: s.params.Slot(), corners: corners.Slot(), screen: screen.Slot(),
		records: records.Slot(), blocks: blocks.Slot(), count: count.Slot(),
	}
	return k, k.Build(b, key.engine)
}

const setupLanes = 16

// A running value joins those of a strip's lanes up to each lane.
type running struct{ ir.Int }

// scan needs a join for which 0 is the identity.
func scan(x ir.Int, join func(x, y ir.Int) ir.Int) running {
	b := x.Builder()
	for distance := 1; distance < setupLanes; distance *= 2 {
		from, reach := make([]uint32, setupLanes), make([]uint32, setupLanes)
		for lane := distance; lane < setupLanes; lane++ {
			from[lane], reach[lane] = uint32(lane-distance), 1<<32-1
		}
		x = join(x, ir.Shuffle(x, kernel.EachLane(b, from...), setupLanes).And(kernel.EachLane(b, reach...)))
	}
	return running{x}
}

func (r running) last() ir.Int { return ir.Shuffle(r.Int, r.Const(setupLanes-1), setupLanes) }

func (s *setupBuilder) load(corners, screen ir.Region) (rejected, clipped ir.Bool) {
	inAll, inAny, culled := s.Int(outsideVolume), s.Int(0), s.Int(allFlags)
	for i, corner := range corners.LoadWords(s.LaneIndex().MulConst(12), 3) {
		s.vertex[i] = corner.Sub(s.params.Int(&s.params.Fields.base))
		w := screen.LoadWords(s.vertex[i].MulConst(screenVertexSize), 4)
		s.at[i], s.z[i], s.q[i] = [2]ir.Int{w[0].SarConst(flagBits), w[1].SarConst(flagBits)}, w[2].AsFloat(), w[3].AsFloat()
		inAll, inAny, culled = inAll.And(w[0]), inAny.Or(w[0]), culled.And(w[1])
	}
	return inAll.Or(culled).Or(inAny.AndConst(notFinite)).NonZero(), inAny.AndConst(needsClipping).NonZero()
}

// side returns the gradient of the edge function of the side opposite vertex i. It points inwards in a
// clockwise triangle.
func (s *setupBuilder) side(i int) (a, b ir.Int) {
	from, to := s.at[(i+1)%3], s.at[(i+2)%3]
	return from[1].Sub(to[1]), to[0].Sub(from[0])
}

// facesViewer finds twice the area, and whether culling keeps the triangle.
func (s *setupBuilder) facesViewer() ir.Bool {
	a1, b1 := s.side(1)
	a2, b2 := s.side(2)
	// Kahan's determinant has the exact sign, and is zero only where the true one is.
	product := a2.ToFloat().Mul(b1.ToFloat())
	lost := a2.ToFloat().Neg().MulAdd(b1.ToFloat(), product)
	s.area = a1.ToFloat().MulAdd(b2.ToFloat(), product.Neg()).Add(lost)
	fields := s.params.Fields
	return s.area.NotEq(s.Float(0)).And(s.area.GreaterEq(s.params.Float(&fields.minArea))).And(s.area.LessEq(s.params.Float(&fields.maxArea)))
}

// measure finds the box, within the bounds. A triangle that the bounds cut is never small.
func (s *setupBuilder) measure() (visible, small ir.Bool) {
	visible, small = s.Bool(true), s.Bool(true)
	fields := s.params.Fields
	for axis := range 2 {
		p0, p1, p2 := s.at[0][axis], s.at[1][axis], s.at[2][axis]
		first := p0.Min(p1).Min(p2).AddConst(s.pattern.toFirstPixel()).SarConst(subpixelBits)
		end := p0.Max(p1).Max(p2).AddConst(s.pattern.toEndPixel()).SarConst(subpixelBits)
		s.first[axis], s.end[axis] = first.Max(s.params.Int(&fields.bounds[axis])), end.Min(s.params.Int(&fields.bounds[2+axis]))
		visible = visible.And(s.first[axis].Less(s.end[axis]))
		small = small.And(first.Eq(s.first[axis])).And(end.Eq(s.end[axis])).And(end.Sub(first).LessEq(s.params.Int(&fields.smallSide)))
	}
	return visible, small.And(s.boxBlocks().LessEq(s.Int(maxSmallBlocks)))
}

func (s *setupBuilder) blockSide(axis int) int32 {
	return [2]int32{blockWidth, s.pattern.blockHeight()}[axis]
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
func (s *setupBuilder) storeBlocks(blocks ir.Region, first, size, most, note ir.Int) {
	edges, fields := s.smallEdges(), s.params.Fields
	header := s.LaneIndex().ShlConst(recordShift).Or(note)
	atX, atY := ir.NewVar(s.corner(0)), ir.NewVar(s.corner(1))
	s.For(most, func(i ir.Int) {
		x, y := atX.Get(), atY.Get()
		coverage := s.pattern.coverBlock(edges, x.Sub(s.corner(0)), y.Sub(s.corner(1)))
		tile := y.ShrConst(tileHeightBits).Mul(s.params.Int(&fields.tilesAcross)).Add(x.ShrConst(tileWidthBits))
		at := x.ShlConst(columnShift).AndConst(columnBits).Or(y.ShlConst(rowShift).AndConst(rowBits)).Or(header)
		blocks.Store(ir.Select(i.Less(size), first.Add(i), s.params.Int(&fields.spare)).MulConst(blockSize),
			tile, at.Or(coverage[0].Or(coverage[1]).MinU(s.Uint(uint32(covers)))), coverage[0], coverage[1])

		inRow := x.AddConst(blockWidth).Less(s.end[0])
		atX.Set(ir.Select(inRow, x.AddConst(blockWidth), s.corner(0)))
		atY.Set(ir.Select(inRow, y, y.AddConst(s.pattern.blockHeight())))
	})
}

// smallEdges returns the edges from the corner of the box. All their terms are small enough for 32 bits.
func (s *setupBuilder) smallEdges() []laneEdge {
	zero, clockwise := s.Int(0), s.area.Greater(s.Float(0))
	edges := make([]laneEdge, 3)
	for i := range edges {
		a, b := s.side(i)
		a, b = ir.Select(clockwise, a, a.Neg()), ir.Select(clockwise, b, b.Neg())
		on := s.at[(i+1)%3]
		c := a.Mul(s.corner(0).ShlConst(subpixelBits).Sub(on[0])).Add(b.Mul(s.corner(1).ShlConst(subpixelBits).Sub(on[1])))
		topOrLeft := ir.Select(a.Eq(zero), b, a).Greater(zero)
		edges[i] = laneEdge{a, b, zero, ir.Select(topOrLeft, c, c.AddConst(-1)).SarConst(subpixelBits - sixteenthBits)}
	}
	return edges
}

// storeRecord puts the origin by the farthest vertex, where 1/w is least and so needs the most precision.
// Planes are built from differences, so that what is the same at all vertices is exactly constant.
func (s *setupBuilder) storeRecord(records ir.Region) {
	far1 := s.q[1].Less(s.q[0])
	far2 := s.q[2].Less(s.q[0].Min(s.q[1]))
	farthest := func(v [3]ir.Float) ir.Float { return ir.Select(far2, v[2], ir.Select(far1, v[1], v[0])) }

	var origin [2]ir.Int
	var toOrigin [2]ir.Float
	for axis := range origin {
		at := ir.Select(far2, s.at[2][axis], ir.Select(far1, s.at[1][axis], s.at[0][axis]))
		origin[axis] = at.SarConst(subpixelBits).Clamp(s.first[axis], s.end[axis])
		toOrigin[axis] = origin[axis].ShlConst(subpixelBits).AddConst(pixel / 2).Sub(at).ToFloat().MulConst(1.0 / pixel)
	}
	var dx, dy [3]ir.Float // of each barycentric coordinate
	scale := s.Float(pixel).Div(s.area)
	for i := range 3 {
		a, b := s.side(i)
		dx[i], dy[i] = a.ToFloat().Mul(scale), b.ToFloat().Mul(scale)
	}
	through := func(v [3]ir.Float) (p [3]ir.Float) {
		p[0] = farthest(v)
		d0, d1, d2 := v[0].Sub(p[0]), v[1].Sub(p[0]), v[2].Sub(p[0])
		return [3]ir.Float{p[0], d0.MulAdd(dx[0], d1.MulAdd(dx[1], d2.Mul(dx[2]))), d0.MulAdd(dy[0], d1.MulAdd(dy[1], d2.Mul(dy[2])))}
	}
	weight := func(i int, isFarthest ir.Bool) [3]ir.Float {
		return [3]ir.Float{ir.Select(isFarthest, s.q[i], s.Float(0)), s.q[i].Mul(dx[i]), s.q[i].Mul(dy[i])}
	}
	store := func(which Plane, p [3]ir.Float, extra ir.Int) {
		c := toOrigin[0].MulAdd(p[1], toOrigin[1].MulAdd(p[2], p[0]))
		records.Store(s.LaneIndex().MulConst(recordSize).AddConst(int32(which)*planeSize), ir.Int(c), ir.Int(p[1]), ir.Int(p[2]), extra)
	}
	back := s.area.Mul(s.params.Float(&s.params.Fields.backSign)).Greater(s.Float(0))
	store(Depth, s.biased(through(s.z)), withFlag(s.LaneIndex(), back, 1<<16))
	store(Weight1, weight(1, far1.AndNot(far2)), halves(s.vertex[0], s.vertex[1]))
	store(Weight2, weight(2, far2), s.vertex[2])
	store(InverseW, through(s.q), halves(origin[0], origin[1]))
}

func (s *setupBuilder) biased(depth [3]ir.Float) [3]ir.Float {
	terms, param := &s.params.Fields.bias, s.params.Float
	power := ir.Int(s.z[0].Abs().Max(s.z[1].Abs()).Max(s.z[2].Abs())).AndConst(exponentBits).AsFloat()
	bias := depth[1].Abs().Max(depth[2].Abs()).MulAdd(param(&terms.slope), power.MulAdd(param(&terms.floating), param(&terms.fixed)))
	depth[0] = depth[0].Add(bias.Clamp(param(&terms.low), param(&terms.high)))
	return depth
}
