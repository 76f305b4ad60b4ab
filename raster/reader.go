package raster

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// A Run is some pixels of one tile. No two in an aligned group of 64 lanes cover the same sample.
type Run struct {
	Form Form
	// Tile and Group are the numbers of the tile, and of the batch's group that the primitives belong to.
	Tile, Group int
	Lanes       int

	list    []byte // a quadList, or blocks
	records []record
	origin  tileOrigin
}

type tileOrigin struct{ x, y float32 }

// A Reader is the start of a fragment program, whose lanes are the pixels of a run.
type Reader struct {
	// X and Y are the lane's pixel in the target.
	X, Y ir.Float
	// Span is how many neighbouring lanes have consecutive words of a plane, and Offset is where those start.
	Span   int
	Offset ir.Int

	b                  *ir.Builder
	origin             routine.Params[tileOrigin]
	list, records      ir.Region
	place              ir.Int
	coverage, firstBit ir.Int // a word of coverage, and the bit in it of the pixel's sample 0
	shared             ir.Int // the record of the whole run, if it has only one
}

// NewReader reads the lane's pixel.
func NewReader(b *ir.Builder, form Form) *Reader {
	r := &Reader{b: b, origin: routine.NewParams[tileOrigin](b), records: b.NewRegion(ir.RegionInfo{ReadOnly: true})}
	b.WholeStrips() // lanes past the end are harmless: quads cover nothing, and blocks repeat the last one's writes
	if form == ByBlocks {
		r.readBlock()
	} else {
		r.readQuad()
	}
	r.Offset = r.place.AndConst(quadBits)
	return r
}

func (r *Reader) readQuad() {
	r.Span = 4
	r.list = r.b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 4 * len(quadList{})})
	words := r.list.LoadStream(r.b.Int(0))
	r.place = ir.QuadLane(words, 0)
	r.coverage = ir.QuadLane(words, 1)
	r.firstBit = routine.EachLane(r.b, 0, 1, 2, 3)
	r.locate(scaledRow(r.place))
}

func (r *Reader) readBlock() {
	r.Span = blockLanes
	r.list = r.b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: blockSize})
	const placeAt = int(unsafe.Offsetof(block{}.place))
	offset := r.b.LaneIndex().And(r.b.Int(-blockLanes)).MulConst(blockSize / blockLanes) // of the lane's block
	words := r.list.LoadWords(offset.AddConst(int32(placeAt)), 3)                        // its place and its coverage
	r.place, r.shared = words[0], r.list.LoadAt(placeAt).ShrConst(recordShift)
	var bits []uint32
	for lane := range blockLanes {
		bits = append(bits, uint32(Pattern{}.bitOf(PixelInBlock(lane))))
	}
	r.firstBit = routine.EachLane(r.b, bits...)
	r.coverage = ir.Select(r.firstBit.LessU(r.b.Int(32)), words[1], words[2])
	r.locate(r.place.AndConst(rowBits))
}

// PixelInBlock returns the pixel whose word is the given one of a block of 4×4 pixels in a plane.
func PixelInBlock(word int) (x, y int32) { return int32(word/8*2 + word%2), int32(word / 2 % 4) }

func (r *Reader) locate(scaledRow ir.Int) {
	var xs, ys []uint32
	for lane := range r.Span {
		x, y := PixelInBlock(lane)
		xs = append(xs, math.Float32bits(float32(x)))
		ys = append(ys, math.Float32bits(float32(y)))
	}
	along := func(scaled ir.Int, shift int, inSpan []uint32, origin *float32) ir.Float {
		inTile, unscale := scaled.ToFloat(), r.b.Float(1/float32(int(1)<<shift))
		start := routine.EachLane(r.b, inSpan...).AsFloat().Add(r.origin.Float(origin))
		return inTile.MulAdd(unscale, start)
	}
	r.X = along(r.place.AndConst(columnBits), columnShift, xs, &r.origin.Fields.x)
	r.Y = along(scaledRow, rowShift, ys, &r.origin.Fields.y)
}

// Covers holds where the primitive covers a sample of the lane's pixel.
func (r *Reader) Covers(sample ir.Int) ir.Bool {
	bit := r.b.Int(1).Shl(r.firstBit.Add(sample.MulConst(coverageStride)))
	return r.coverage.And(bit).Eq(bit)
}

// A Binder has the slots through which a built program gets its runs.
type Binder struct {
	origin        routine.ParamSlot[tileOrigin]
	list, records int
}

// Binder returns the slots of r's regions.
func (r *Reader) Binder() Binder { return Binder{r.origin.Slot(), r.list.Slot(), r.records.Slot()} }

// Bind gives a machine its next run.
func (s Binder) Bind(m *interp.Machine, run *Run) {
	s.origin.Bind(m, &run.origin)
	m.Bind(s.list, run.list)
	m.Bind(s.records, interp.Bytes(run.records))
}

// Primitive returns the primitive of each lane.
func (r *Reader) Primitive() Primitive { return Primitive{r, r.shared} }

// Quickly returns the results of read, with a fast path. For quads it emits read twice: for a strip that has only one
// primitive, whose data is broadcast, and for any other.
func (r *Reader) Quickly(read func(Primitive) []ir.Float) []ir.Float {
	if ir.Value(r.shared).Valid() {
		return read(r.Primitive())
	}
	of := func(shared ir.Int) func() []ir.Float {
		return func() []ir.Float { return read(Primitive{r, shared}) }
	}
	strip := r.b.LaneIndex().AndConst(maxQuads*quadWords - ir.MaxWidth).ShlConst(2)
	first := r.list.Load(strip).ShrConst(recordShift)
	last := r.list.Load(strip.AddConst(4 * (ir.MaxWidth - quadWords))).ShrConst(recordShift)
	return routine.Either(r.b.IfElse, first.Eq(last), of(first), of(ir.Int{}))
}

// A Primitive reads the record of each lane's primitive.
type Primitive struct {
	r      *Reader
	shared ir.Int // the record of all lanes, if it is set
}

// Load reads four words at an offset that depends on the primitive alone.
func (p Primitive) Load(from ir.Region, offset ir.Int) [4]ir.Int {
	if ir.Value(p.shared).Valid() {
		return [4]ir.Int(from.LoadWords(offset, 4))
	}
	return loadForQuad(from, offset)
}

// loadForQuad reads four words at an offset that each four lanes share: one load and four broadcasts, not a gather.
func loadForQuad(from ir.Region, offset ir.Int) (words [4]ir.Int) {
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
	x := p.r.X.Sub(origin.Field(0, 16).ToFloat())
	y := p.r.Y.Sub(origin.ShrConst(16).ToFloat())
	value := x.MulAdd(dx, y.MulAdd(dy, c))
	if offset != nil {
		value = offset[0].MulAdd(dx, offset[1].MulAdd(dy, value))
	}
	return value
}

// Slope returns how much a plane changes for each pixel in x and in y.
func (p Primitive) Slope(which Plane) (dx, dy ir.Float) {
	words := p.plane(which)
	return words[1].AsFloat(), words[2].AsFloat()
}

// W returns the clip-space w at the same position as At. Without perspective, one division serves a whole run.
func (p Primitive) W(offset *[2]ir.Float) ir.Float {
	b := p.r.b
	reciprocal := func(q ir.Float) []ir.Float { return []ir.Float{b.Float(1).Div(q)} }
	each := func() []ir.Float { return reciprocal(p.At(InverseW, offset)) }
	if offset != nil || !ir.Value(p.r.shared).Valid() {
		return each()[0]
	}
	words, zero := p.plane(InverseW), b.Float(0)
	isConstant := words[1].AsFloat().Eq(zero).And(words[2].AsFloat().Eq(zero)).And(words[0].AsFloat().NotEq(zero))
	once := func() []ir.Float { return reciprocal(words[0].AsFloat()) }
	return routine.Either(b.IfElse, isConstant, once, each)[0]
}

// Vertices returns the numbers in the group of the three vertices. Lines and points repeat their last.
func (p Primitive) Vertices() [3]ir.Int {
	pair := p.plane(Weight1)[3]
	return [3]ir.Int{pair.Field(0, 16), pair.ShrConst(16), p.plane(Weight2)[3]}
}

// Number returns the primitive's number in its group.
func (p Primitive) Number() ir.Int { return p.plane(Depth)[3].Field(0, 16) }

// Back holds for a triangle that faces back.
func (p Primitive) Back() ir.Bool { return p.plane(Depth)[3].ShrConst(16).NonZero() }
