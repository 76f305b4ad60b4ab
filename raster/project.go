package raster

import (
	"math"
	"unsafe"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// MaxCullDistances is the number of cull distances that a vertex can have.
const MaxCullDistances = 8

// A screenVertex is a vertex in framebuffer coordinates, unless it needs clipping. x and y hold subpixels
// above a byte of flags. Those of y tell which cull distances are negative.
type screenVertex struct {
	x, y int32
	z, q float32 // q is 1/w
}

const (
	screenVertexSize = 16
	flagBits         = 8
	allFlags         = 1<<flagBits - 1
)

// The flags in screenVertex.x.
const (
	outsideVolume = 1<<6 - 1 // a bit for each plane of the view volume
	needsClipping = 1 << 6
	notFinite     = 1 << 7
)

// minW is the plane that keeps division by w finite.
const minW = 0x1p-100

// Vertices holds the positions of one batch's vertices.
type Vertices struct {
	screen [MaxVertices]screenVertex
	// clip has x, y, z and w as the shader wrote them, and the point size.
	clip   [5][streamWords]float32
	params projectParams
}

// streamWords leaves room for a whole strip behind the last vertex.
const streamWords = MaxVertices + ir.MaxWidth + 16

const pointSizeStream = 4

type projectParams struct {
	first, lastViewport int32
	transforms          [MaxViewports]transform
}

// A Vertex is what a vertex program gives the rasterizer.
type Vertex struct {
	Position      [4]ir.Float
	PointSize     ir.Float // unset except for points
	CullDistances []ir.Float
	Viewport      ir.Int // unset for the first; one past the last means the last
}

// A Projector is the end of a vertex program, which stores a vertex for each lane.
type Projector struct {
	params       routine.ParamSlot[projectParams]
	screen, clip int
}

// Project emits the viewport transformation of v.
func Project(b *ir.Builder, v Vertex, depthClip bool) Projector {
	params := routine.NewParams[projectParams](b)
	screen := b.NewRegion(ir.RegionInfo{MinSize: MaxVertices * screenVertexSize})
	clip := b.NewRegion(ir.RegionInfo{MinSize: len(Vertices{}.clip) * streamWords * 4})
	toViewport := b.Int(0)
	if ir.Value(v.Viewport).Valid() {
		index := v.Viewport.MinU(params.Int(&params.Fields.lastViewport))
		toViewport = index.MulConst(int32(unsafe.Sizeof(transform{})))
	}
	viewport := &params.Fields.transforms[0]
	scale := func(axis int) ir.Float { return params.FloatAfter(&viewport.scale[axis], toViewport) }
	toScreen := func(axis int, normalized ir.Float) ir.Float {
		return normalized.MulAdd(scale(axis), params.FloatAfter(&viewport.offset[axis], toViewport))
	}
	w := v.Position[3]
	q := b.Float(1).Div(w)
	x := toScreen(0, v.Position[0].Mul(q))
	y := toScreen(1, v.Position[1].Mul(q))
	z := toScreen(2, v.Position[2].Div(w))

	tested := v.Position
	if ir.Value(v.PointSize).Valid() {
		for axis := range 2 {
			tested[axis] = tested[axis].Mul(shrinkForPoint(scale(axis), v.PointSize))
		}
	}
	flags, culled := clipFlags(tested, x, y, depthClip), b.Int(0)
	for i, distance := range v.CullDistances {
		culled = withFlag(culled, distance.Less(b.Float(0)), 1<<i)
	}
	first := params.Int(&params.Fields.first)
	screen.Store(first.Add(b.LaneIndex()).MulConst(screenVertexSize),
		x.RoundToInt().ShlConst(flagBits).Or(flags), y.RoundToInt().ShlConst(flagBits).Or(culled), ir.Int(z), ir.Int(q))
	for i, c := range append(v.Position[:], v.PointSize) {
		if ir.Value(c).Valid() {
			clip.StoreStream(first.AddConst(int32(i*streamWords)).ShlConst(2), ir.Int(c))
		}
	}
	return Projector{params.Slot(), screen.Slot(), clip.Slot()}
}

// shrinkForPoint returns the factor that brings a point's centre into the view volume for as long as its square covers
// pixels of the viewport, whose half width or height is scale. So a wide point slides out of view, and does not pop.
func shrinkForPoint(scale, size ir.Float) ir.Float {
	b := size.Builder()
	halfExtent := scale.Abs().Max(b.Float(1))
	reach := size.Clamp(b.Float(1), b.Float(MaxWidth)).AddConst(-1).MulConst(pixel / 2)
	return halfExtent.Div(halfExtent.Add(reach))
}

func withFlag(flags ir.Int, when ir.Bool, flag int32) ir.Int {
	return ir.Select(when, flags.Or(flags.Const(flag)), flags)
}

// SidesOutside has a bit for each side of the view volume that a position lies beyond. A triangle whose corners
// all share one is never drawn.
func SidesOutside(position [4]ir.Float) ir.Int {
	x, y, w := position[0], position[1], position[3]
	sides := x.Builder().Int(0)
	for side, isOutside := range []ir.Bool{x.Less(w.Neg()), x.Greater(w), y.Less(w.Neg()), y.Greater(w)} {
		sides = withFlag(sides, isOutside, 1<<side)
	}
	return sides
}

// clipFlags classifies a position, which lands at the subpixel (sx, sy).
func clipFlags(position [4]ir.Float, sx, sy ir.Float, depthClip bool) ir.Int {
	x, y, z, w := position[0], position[1], position[2], position[3]
	b := x.Builder()
	flags := SidesOutside(position)

	// The margin makes sure that the clipper, which rounds differently, leaves alone what is whole here.
	const centre, reach = (guardMin + guardMax) / 2, (guardMax-guardMin)/2 - pixel
	inGuard := func(s ir.Float) ir.Bool { return s.AddConst(-centre).Abs().Less(b.Float(reach)) }
	whole := inGuard(sx).And(inGuard(sy)).And(w.GreaterEq(b.Float(minW)))
	if depthClip {
		near, far := z.Less(b.Float(0)), z.Greater(w)
		flags = withFlag(withFlag(flags, near, 1<<4), far, 1<<5)
		whole = whole.AndNot(near.Or(far))
	}
	flags = ir.Select(whole, flags, flags.Or(b.Int(needsClipping)))
	magnitude := func(c ir.Float) ir.Int { return ir.Int(c).AndConst(math.MaxInt32) }
	largest := magnitude(x).Max(magnitude(y)).Max(magnitude(z).Max(magnitude(w)))
	return withFlag(flags, largest.GreaterEq(b.Int(exponentBits)), notFinite)
}

// SetViewport gives the vertices that are projected from now on one of their viewports, and makes it the last.
func (v *Vertices) SetViewport(index int, viewport *Viewport) {
	v.params.transforms[index] = viewport.transform()
	v.params.lastViewport = int32(index)
}

// Bind makes the next run store its vertices in v, from the one numbered first.
func (p Projector) Bind(m *interp.Machine, v *Vertices, first int) {
	v.params.first = int32(first)
	p.params.Bind(m, &v.params)
	m.Bind(p.screen, interp.Bytes(v.screen[:]))
	m.Bind(p.clip, interp.Bytes(v.clip[:]))
}
