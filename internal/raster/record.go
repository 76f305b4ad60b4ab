package raster

import (
	"cmp"
	"math"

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

// A place names a quad of a tile, and a record. Its quadBits are the quad's offset in a tile of one word for each pixel.
type place uint32

const (
	columnBits, columnShift = (quadsAcross - 1) << 4, 3 // these give a quad's first pixel
	rowBits, rowShift       = (quadsDown - 1) * quadsAcross << 4, tileWidthBits + 2
	quadBits                = columnBits | rowBits
	recordShift             = 16

	nextColumn, nextRow place = 2 << columnShift, 2 << rowShift
)

func (p place) record() int { return int(p >> recordShift) }

// CoverageStride is the distance between the bits of a pixel's samples, in [Reader.Coverage].
const CoverageStride = 4

// Quads is a run of quads in one tile. No two in an aligned group of 64 lanes cover the same sample.
type Quads struct {
	// Tile and Group are the numbers of the tile, and of the batch's group that the primitives belong to.
	Tile, Group int
	Lanes       int

	list    *quadList
	records []record
	params  readParams
}

type readParams struct {
	x, y  float32 // of the tile
	first int32   // the first quad's record
	sole  int32   // whether all quads have that one
}

// A Reader is the start of a fragment program, whose lanes are the pixels of a run of quads.
type Reader struct {
	// Coverage has bit CoverageStride × s set if the primitive covers sample s of the lane's pixel.
	// Other bits are arbitrary.
	Coverage ir.Int
	// X and Y are the lane's pixel in the target.
	X, Y ir.Float

	b             *ir.Builder
	params        kernel.Params[readParams]
	list, records ir.Region
	place         ir.Int
}

// NewReader reads the lane's quad.
func NewReader(b *ir.Builder) *Reader {
	r := &Reader{
		b: b, params: kernel.NewParams[readParams](b),
		list: b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 4 * len(quadList{})}), records: b.NewRegion(ir.RegionInfo{ReadOnly: true}),
	}
	words, one := r.list.LoadStream(b.Int(0)), math.Float32bits(1)
	r.place, r.Coverage = ir.QuadLane(words, 0), ir.QuadLane(words, 1).Shr(kernel.EachLane(b, 0, 1, 2, 3))
	along := func(bits uint32, shift int, inQuad ir.Int, tile *float32) ir.Float {
		return r.place.AndConst(bits).ToFloat().MulAdd(b.Float(1/float32(int(1)<<shift)), inQuad.AsFloat().Add(r.params.Float(tile)))
	}
	r.X = along(columnBits, columnShift, kernel.EachLane(b, 0, one), &r.params.Fields.x)
	r.Y = along(rowBits, rowShift, kernel.EachLane(b, 0, 0, one, one), &r.params.Fields.y)
	return r
}

// A Binder is what to keep of a Reader once the program is built.
type Binder struct {
	params        kernel.ParamSlot[readParams]
	list, records int
}

// Binder returns the slots of r's regions.
func (r *Reader) Binder() Binder { return Binder{r.params.Slot(), r.list.Slot(), r.records.Slot()} }

// Bind gives a machine the quads for its next run.
func (s Binder) Bind(m *interp.Machine, q *Quads) {
	s.params.Bind(m, &q.params)
	m.Bind(s.list, interp.Bytes(q.list[:]))
	m.Bind(s.records, interp.Bytes(q.records))
}

// QuadOffset is the byte offset of the lane's quad in a tile of one word for each pixel.
func (r *Reader) QuadOffset() ir.Int { return r.place.AndConst(quadBits) }

// Primitive returns the primitive of each lane.
func (r *Reader) Primitive() Primitive { return Primitive{r: r} }

// Quickly returns the results of read, which it emits three times: for a whole run of one primitive, whose data
// is read before the run; for a strip of one primitive, whose data is broadcast; and for any other.
func (r *Reader) Quickly(read func(Primitive) []ir.Float) []ir.Float {
	of := func(shared ir.Int) func() []ir.Float {
		return func() []ir.Float { return read(Primitive{r, shared}) }
	}
	fields := r.params.Fields
	return kernel.Either(r.b.IfElse, r.params.Int(&fields.sole).NonZero(), of(r.params.Int(&fields.first)), func() []ir.Float {
		strip := ir.First(r.b.LaneIndex()).AndConst(maxQuads*quadWords - ir.MaxWidth).ShlConst(2)
		first, last := r.list.Load(strip).ShrConst(recordShift), r.list.Load(strip.AddConst(4*(ir.MaxWidth-quadWords))).ShrConst(recordShift)
		return kernel.Either(r.b.IfElse, first.Eq(last), of(first), of(ir.Int{}))
	})
}

// A Primitive reads the record of each lane's primitive.
type Primitive struct {
	r      *Reader
	shared ir.Int // the record of all lanes, if it is set
}

// Load reads four words at an offset that depends on the primitive alone.
func (p Primitive) Load(from ir.Region, offset ir.Int) (words [4]ir.Int) {
	if ir.Value(p.shared).Valid() {
		return [4]ir.Int(from.LoadWords(offset, 4))
	}
	span := from.LoadSpan(offset, 4)
	for i := range words {
		words[i] = ir.QuadLane(span, i)
	}
	return words
}

func (p Primitive) plane(which Plane) [4]ir.Int {
	record := cmp.Or(p.shared, p.r.place.ShrConst(recordShift))
	return p.Load(p.r.records, record.MulConst(recordSize).AddConst(int32(which)*planeSize))
}

// At evaluates a plane at the centre of the lane's pixel or, unless offset is nil, that many pixels from there.
func (p Primitive) At(which Plane, offset *[2]ir.Float) ir.Float {
	origin, words := p.plane(InverseW)[3], p.plane(which)
	c, dx, dy := words[0].AsFloat(), words[1].AsFloat(), words[2].AsFloat()
	value := p.r.X.Sub(origin.Field(0, 16).ToFloat()).MulAdd(dx, p.r.Y.Sub(origin.ShrConst(16).ToFloat()).MulAdd(dy, c))
	if offset != nil {
		value = offset[0].MulAdd(dx, offset[1].MulAdd(dy, value))
	}
	return value
}

// Vertices returns the numbers in the batch of the three vertices. Lines and points repeat their first.
func (p Primitive) Vertices() [3]ir.Int {
	pair := p.plane(Weight1)[3]
	return [3]ir.Int{pair.Field(0, 16), pair.ShrConst(16), p.plane(Weight2)[3]}
}

// Number returns the primitive's number in the batch.
func (p Primitive) Number() ir.Int { return p.plane(Depth)[3].Field(0, 16) }

// Back holds for a triangle that faces back.
func (p Primitive) Back() ir.Bool { return p.plane(Depth)[3].ShrConst(16).NonZero() }
