package stage

import (
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// A Stream is primitives on their way from one stage to the next.
type Stream struct {
	// Records has those of the vertices, as the stage before left them.
	Records []uint32
	// Corners has the numbers of each primitive's vertices.
	Corners []uint32
	// Origins has one for each primitive.
	Origins []Origin
	Params  StreamParams
}

// An Origin says which primitive of a draw something came from.
type Origin struct{ PrimitiveID, Instance uint32 }

// StreamParams are the numbers of a run over a stream.
type StreamParams struct {
	CornersEach int32 // in each primitive
	ViewIndex   int32
	// FirstLane is added to the number of each lane, so that one stream can take several runs.
	FirstLane int32
	// DropsOutside is 1 if a geometry shader may leave out triangles that miss the view volume.
	DropsOutside int32
}

type streamSlots struct {
	params                    routine.ParamSlot[StreamParams]
	records, corners, origins int
}

func (s streamSlots) bind(m *interp.Machine, from *Stream) {
	s.params.Bind(m, &from.Params)
	m.Bind(s.records, interp.Bytes(from.Records))
	m.Bind(s.corners, interp.Bytes(from.Corners))
	m.Bind(s.origins, interp.Bytes(from.Origins))
}

// A streamReader gives a shader the inputs of its lane's primitive.
type streamReader struct {
	b                         *ir.Builder
	names                     varyings
	params                    routine.Params[StreamParams]
	records, corners, origins ir.Region
	// The lane runs this invocation for this primitive.
	primitive, invocation ir.Int
}

// newStreamReader gives each primitive some consecutive lanes.
func newStreamReader(b *ir.Builder, names varyings, lanesEach int) *streamReader {
	readOnly := ir.RegionInfo{ReadOnly: true}
	r := &streamReader{
		b: b, names: names, params: routine.NewParams[StreamParams](b),
		records: b.NewRegion(readOnly), corners: b.NewRegion(readOnly), origins: b.NewRegion(readOnly),
	}
	lane := b.LaneIndex().Add(r.params.Int(&r.params.Fields.FirstLane))
	r.primitive = lane.DivU(b.Int(int32(lanesEach)))
	r.invocation = lane.Sub(r.primitive.MulConst(int32(lanesEach)))
	return r
}

func (r *streamReader) slots() streamSlots {
	return streamSlots{r.params.Slot(), r.records.Slot(), r.corners.Slot(), r.origins.Slot()}
}

// loadWord reads a word of the record at a byte offset, or gives 0 if records lack it. It loads four at a time, and
// the optimiser shares the load among them.
func loadWord(records ir.Region, record ir.Int, names varyings, name varying) ir.Int {
	word := slices.Index(names, name)
	if word < 0 {
		return record.Const(0)
	}
	return records.LoadWords(record.AddConst(int32(word/4*16)), 4)[word%4]
}

func (r *streamReader) read(name varying, vertex ir.Int) ir.Value {
	if !ir.Value(vertex).Valid() {
		return ir.Value(r.b.Int(0))
	}
	each := r.params.Int(&r.params.Fields.CornersEach)
	number := r.corners.Load(r.primitive.Mul(each).Add(vertex.MinU(each.AddConst(-1))).ShlConst(2))
	return ir.Value(loadWord(r.records, number.MulConst(int32(4*r.names.stride())), r.names, name))
}

func (r *streamReader) Input(which lower.Input) ir.Value {
	return r.read(inputWord(which), which.Vertex)
}

func (r *streamReader) BuiltIn(which grammar.BuiltIn, component int, at lower.Interpolation) ir.Value {
	if ir.Value(at.Vertex).Valid() {
		return r.read(builtInWord(which, component), at.Vertex)
	}
	origin := func(field uintptr) ir.Value {
		return ir.Value(r.origins.Load(r.primitive.MulConst(int32(unsafe.Sizeof(Origin{}))).AddConst(int32(field))))
	}
	switch which {
	case grammar.BuiltInPrimitiveId:
		return origin(unsafe.Offsetof(Origin{}.PrimitiveID))
	case grammar.BuiltInInstanceIndex:
		return origin(unsafe.Offsetof(Origin{}.Instance))
	case grammar.BuiltInInvocationId:
		return ir.Value(r.invocation)
	case grammar.BuiltInPatchVertices:
		return ir.Value(r.params.Int(&r.params.Fields.CornersEach))
	case grammar.BuiltInViewIndex:
		return ir.Value(r.params.Int(&r.params.Fields.ViewIndex))
	case grammar.BuiltInDeviceIndex:
		return ir.Value(r.b.Int(0))
	}
	return ir.Value{}
}
