package raster

import (
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/kernel"
)

// The setup kernel takes a filled triangle in each lane. It culls it and writes its record. If the triangle
// is small, that is if it fits in 4×4 quads, it also finds its coverage.

const smallSize = 8 // pixels

// A key tells the binner what to do with a triangle.
const (
	keyNothing = 0
	keyShape   = 1 // its record is made, but it is not small
	keyClip    = 2
	// A small triangle has keySmall and the number of its first tile, and may reach into the next tiles.
	keyRight, keyDown, keySmall = 1, 2, 4
	keyTileShift                = 3
)

type setupParams struct {
	base   int32    // is subtracted from each corner
	bounds [4]int32 // the least x and y, and those after the greatest
	// The limits on a triangle's area, which is positive for a clockwise one, do the culling.
	minArea, maxArea float32
	backSign         float32
	bias             depthBias
	smallSize        int32
	tilesAcross      int32
	streamSize       int32 // in bytes
}

type setupKernel struct {
	kernel.Shared
	params                                kernel.ParamSlot[setupParams]
	corners, screen, keys, records, small int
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
	keys, records, small := b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{})

	rejected, clipped := s.load(corners, screen)
	result := ir.NewVar(ir.Select(clipped.AndNot(rejected), b.Int(keyClip), b.Int(keyNothing)))
	s.pattern.Each(b, func(sample ir.Int) { s.storeMask(small, sample, [2]ir.Int{b.Int(0), b.Int(0)}) })
	b.If(s.facesViewer().AndNot(rejected.Or(clipped)), func() {
		visible, isSmall := s.measure()
		result.Set(ir.Select(visible, b.Int(keyShape), b.Int(keyNothing)))
		b.If(visible.And(isSmall), func() {
			result.Set(ir.Select(s.coverSmall(small), s.smallKey(), b.Int(keyNothing)))
		})
		b.If(result.Get().NonZero(), func() { s.storeRecord(records) })
	})
	keys.StoreStream(b.Int(0), result.Get())

	k := &setupKernel{
		params: s.params.Slot(), corners: corners.Slot(), screen: screen.Slot(),
		keys: keys.Slot(), records: records.Slot(), small: small.Slot(),
	}
	return k, k.Build(b, key.engine)
}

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
		small = small.And(first.Eq(s.first[axis])).And(end.Eq(s.end[axis])).
			And(end.Sub(s.corner(axis)).LessEq(s.params.Int(&fields.smallSize)))
	}
	return visible, small
}

// corner is the first pixel of the box's first quad.
func (s *setupBuilder) corner(axis int) ir.Int { return s.first[axis].AndConst(^uint32(1)) }

func (s *setupBuilder) smallKey() ir.Int {
	var tile, crosses [2]ir.Int
	for axis, bits := range [2]int{tileWidthBits, tileHeightBits} {
		tile[axis] = s.first[axis].ShrConst(bits)
		crosses[axis] = s.end[axis].AddConst(-1).ShrConst(bits).Sub(tile[axis])
	}
	number := tile[1].Mul(s.params.Int(&s.params.Fields.tilesAcross)).Add(tile[0])
	return number.ShlConst(keyTileShift).Or(crosses[0].MulConst(keyRight)).Or(crosses[1].MulConst(keyDown)).Or(s.Int(keySmall))
}

// coverSmall stores the triangle's first quad and its masks, and returns whether it covers anything.
func (s *setupBuilder) coverSmall(small ir.Region) ir.Bool {
	small.StoreStream(s.Int(0), halves(s.first[0].ShrConst(1), s.first[1].ShrConst(1)))
	edges, rows := s.smallEdges(), s.end[1].Sub(s.corner(1)).AddConst(1).ShrConst(1)
	covered := ir.NewVar(s.Int(0))
	s.pattern.Each(s.Builder, func(sample ir.Int) {
		start := atSample(edges, s.pattern, sample)
		low, high := ir.NewVar(s.Int(0)), ir.NewVar(s.Int(0))
		s.For(rows, func(row ir.Int) {
			values := make([]ir.Int, len(edges))
			for k, e := range edges {
				values[k] = start[k].Add(e.b.Mul(row.ShlConst(1)))
			}
			mask, upper := coverRow(edges, values, smallSize/2).Shl(row.ShlConst(4)), row.Less(s.Int(2))
			low.Set(ir.Select(upper, low.Get().Or(mask), low.Get()))
			high.Set(ir.Select(upper, high.Get(), high.Get().Or(mask)))
		})
		s.storeMask(small, sample, [2]ir.Int{low.Get(), high.Get()})
		covered.Set(covered.Get().Or(low.Get()).Or(high.Get()))
	})
	return covered.Get().NonZero()
}

// storeMask stores the coverage of one sample in 4×4 quads. See [Batch.small].
func (s *setupBuilder) storeMask(small ir.Region, sample ir.Int, mask [2]ir.Int) {
	for half, bits := range mask {
		stream := sample.ShlConst(1).AddConst(int32(1 + half))
		small.StoreStream(stream.Mul(s.params.Int(&s.params.Fields.streamSize)), bits)
	}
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
