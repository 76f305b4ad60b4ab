package raster

import (
	"github.com/spvrun/spvrun/internal/interp"
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/kernel"
)

// A record has what shading needs to know of a primitive: four planes, each with one word of other data.
type record [4]plane

// A plane is the function c + dx·x + dy·y, of pixels from the centre of the record's origin.
type plane struct {
	c, dx, dy float32
	extra     uint32
}

const planeSize, recordSize = 16, 64

// A Plane names a quantity that is linear in framebuffer coordinates.
type Plane int

// The planes. The weight of a vertex is its barycentric coordinate in the framebuffer, over its w. For a
// point, the weights are its sprite coordinates instead.
const (
	Depth    Plane = iota // extra: the primitive's number in the batch, and above it whether it faces back
	Weight1               // extra: vertices 0 and 1
	Weight2               // extra: vertex 2
	InverseW              // extra: the origin's x and y
)

// halves packs two 16-bit numbers.
func halves(low, high ir.Int) ir.Int { return low.Or(high.ShlConst(16)) }

// A quad is an element of the list that is shaded. It takes a word for each of its lanes, so that lanes
// read the list as a stream.
type quad struct {
	// The low half of place is the quad's number in the tile, and the high half its record's.
	place uint32
	// coverage has bit 4s + p for sample s of pixel p.
	coverage uint32
	_        [2]uint32
}

// CoverageStride is the distance between the bits of a pixel's samples, in [Reader.Coverage].
const CoverageStride = 4

// Quads is a run of quads in one tile. No two in an aligned group of 64 lanes cover the same sample.
type Quads struct {
	// Tile and Group are the numbers of the tile, and of the batch's group that the primitives belong to.
	Tile, Group int
	Lanes       int

	list    []quad // with room behind it
	records []record
	params  readParams
}

type readParams struct {
	x, y int32 // of the tile
	base int32 // is added to the number of each quad's record
	sole int32 // the record of all the quads, or -1
}

// A Reader is the start of a fragment program, whose lanes are the pixels of a run of quads.
type Reader struct {
	b             *ir.Builder
	params        kernel.Params[readParams]
	list, records ir.Region
}

// NewReader declares the regions that hold the quads.
func NewReader(b *ir.Builder) Reader {
	return Reader{b, kernel.NewParams[readParams](b), b.NewRegion(ir.RegionInfo{ReadOnly: true}), b.NewRegion(ir.RegionInfo{ReadOnly: true})}
}

// A Binder is what to keep of a Reader once the program is built.
type Binder struct {
	params        kernel.ParamSlot[readParams]
	list, records int
}

// Binder returns the slots of r's regions.
func (r Reader) Binder() Binder { return Binder{r.params.Slot(), r.list.Slot(), r.records.Slot()} }

// Bind gives a machine the quads for its next run.
func (s Binder) Bind(m *interp.Machine, q *Quads) {
	s.params.Bind(m, &q.params)
	m.Bind(s.list, interp.Bytes(q.list))
	m.Bind(s.records, interp.Bytes(q.records))
}

func (r Reader) word(i int) ir.Int { return ir.QuadLane(r.list.LoadStream(r.b.Int(0)), i) }

// QuadOffset is the byte offset of the lane's quad in a tile of one word for each pixel.
func (r Reader) QuadOffset() ir.Int { return r.word(0).AndConst(tileQuads - 1).ShlConst(4) }

// Coverage has bit CoverageStride × s set if the primitive covers sample s of the lane's pixel. Other bits are arbitrary.
func (r Reader) Coverage() ir.Int { return r.word(1).Shr(r.b.LaneIndex().AndConst(3)) }

// Pixel is the lane's pixel in the target.
func (r Reader) Pixel() (x, y ir.Int) {
	place, lane := r.word(0), r.b.LaneIndex()
	x = place.Add(place).AndConst(TileWidth - 2).Or(lane.AndConst(1))
	y = place.ShrConst(tileWidthBits - 2).AndConst(TileHeight - 2).Or(lane.Field(1, 1))
	return x.Or(r.params.Int(&r.params.Fields.x)), y.Or(r.params.Int(&r.params.Fields.y))
}

// Primitive returns the primitive of each lane.
func (r Reader) Primitive() Primitive { return Primitive{r, false} }

// Quickly emits read twice, and returns its results: once for runs whose quads all come from one primitive,
// where what it loads is the same for the whole run, and once for all others.
func (r Reader) Quickly(count int, read func(p Primitive, results []ir.Float)) []ir.Float {
	results, vars := make([]ir.Float, count), make([]ir.Var[ir.Float], count)
	for i := range vars {
		vars[i] = ir.NewVar(r.b.Float(0))
	}
	arm := func(sole bool) func() {
		return func() {
			read(Primitive{r, sole}, results)
			for i, v := range vars {
				v.Set(results[i])
			}
		}
	}
	r.b.IfElse(r.params.Int(&r.params.Fields.sole).GreaterEq(r.b.Int(0)), arm(true), arm(false))
	for i, v := range vars {
		results[i] = v.Get()
	}
	return results
}

// A Primitive reads the record of each lane's primitive. It holds no values, so it can be used anywhere.
type Primitive struct {
	r    Reader
	sole bool
}

// Load reads four words at an offset that depends on the primitive alone.
func (p Primitive) Load(from ir.Region, offset ir.Int) (words [4]ir.Int) {
	if p.sole {
		for i := range words {
			words[i] = from.Load(offset.AddConst(int32(4 * i)))
		}
		return words
	}
	span := from.LoadSpan(offset, 4)
	for i := range words {
		words[i] = ir.QuadLane(span, i)
	}
	return words
}

func (p Primitive) plane(which Plane) [4]ir.Int {
	params := p.r.params
	record := params.Int(&params.Fields.sole)
	if !p.sole {
		record = p.r.word(0).ShrConst(16).Add(params.Int(&params.Fields.base))
	}
	return p.Load(p.r.records, record.MulConst(recordSize).AddConst(int32(which)*planeSize))
}

// At evaluates a plane at the centre of the lane's pixel or, unless offset is nil, that many pixels from there.
func (p Primitive) At(which Plane, offset *[2]ir.Float) ir.Float {
	x, y := p.r.Pixel()
	origin, words := p.plane(InverseW)[3], p.plane(which)
	c, dx, dy := words[0].AsFloat(), words[1].AsFloat(), words[2].AsFloat()
	value := x.Sub(origin.Field(0, 16)).ToFloat().MulAdd(dx, y.Sub(origin.ShrConst(16)).ToFloat().MulAdd(dy, c))
	if offset != nil {
		value = offset[0].MulAdd(dx, offset[1].MulAdd(dy, value))
	}
	return value
}

// Vertex returns the number in the batch of vertex 0, 1 or 2. Lines and points repeat vertex 0.
func (p Primitive) Vertex(i int) ir.Int {
	switch i {
	case 0:
		return p.plane(Weight1)[3].Field(0, 16)
	case 1:
		return p.plane(Weight1)[3].ShrConst(16)
	}
	return p.plane(Weight2)[3]
}

// Number returns the primitive's number in the batch.
func (p Primitive) Number() ir.Int { return p.plane(Depth)[3].Field(0, 16) }

// Back holds for a triangle that faces back.
func (p Primitive) Back() ir.Bool { return p.plane(Depth)[3].ShrConst(16).NonZero() }
