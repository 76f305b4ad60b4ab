package stage

import (
	"math"
	"unsafe"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

// A VertexRun is some vertices of a draw to shade. It can be used again.
type VertexRun struct {
	Params VertexParams
	// List has a stream of vertex indices, and one of instance indices. It counts only if Params.Listed is 1.
	List  [2][raster.MaxVertices]uint32
	Count int

	attributes []attributeParams
}

// VertexParams says which vertices a run shades. Unless they are listed, they are consecutive.
type VertexParams struct {
	Vertex, Instance         int32 // the first, or what is added to those listed
	Listed                   int32
	BaseVertex, BaseInstance int32
	DrawIndex, ViewIndex     int32
}

type attributeParams struct {
	stride int32
	last   uint32 // the last element that lies within the buffer
	mask   uint32 // all ones, or zero if none does
}

// A fetcher has the slots of the code that reads a vertex's inputs.
type fetcher struct {
	params                routine.ParamSlot[VertexParams]
	list, attributeParams int
	attributes            []fetchedAttribute
}

type fetchedAttribute struct{ slot, bytes int }

func (f *fetcher) bind(m *interp.Machine, run *VertexRun, input *fixed.VertexInput, buffers []fixed.VertexBuffer) {
	run.attributes = run.attributes[:0]
	for i, fetched := range f.attributes {
		a := &input.Attributes[i]
		var buffer fixed.VertexBuffer
		if uint(a.Buffer) < uint(len(buffers)) {
			buffer = buffers[a.Buffer]
		}
		data := buffer.Data[min(uint(a.Offset), uint(len(buffer.Data))):]
		params := attributeParams{stride: int32(buffer.Stride)}
		if len(data) >= fetched.bytes {
			params.mask, params.last = math.MaxUint32, math.MaxUint32
			if buffer.Stride > 0 {
				params.last = uint32(min(len(data)-fetched.bytes, math.MaxInt32)) / uint32(buffer.Stride)
			}
		}
		run.attributes = append(run.attributes, params)
		m.Bind(fetched.slot, data)
	}
	f.params.Bind(m, &run.Params)
	m.Bind(f.attributeParams, interp.Bytes(run.attributes))
	m.Bind(f.list, interp.Bytes(run.List[:]))
}

// vertexInputs is what a vertex shader reads.
type vertexInputs struct {
	b                *program.Builder
	params           routine.Params[VertexParams]
	vertex, instance ir.Int
	attributes       map[int]attribute // by location
}

type attribute struct {
	layout formats.Layout
	words  []ir.Int
	first  int // of the words at this location, in a 64-bit format
}

// AttributeLocations returns how many locations an attribute of a format feeds.
func AttributeLocations(layout formats.Layout) int { return (layout.Words() + 3) / 4 }

// fetchVertex emits the reading of each lane's attributes.
func fetchVertex(b *program.Builder, attributes []fixed.Attribute) (*vertexInputs, fetcher) {
	const streamSize = int(unsafe.Sizeof(VertexRun{}.List[0]))
	const paramsSize = int(unsafe.Sizeof(attributeParams{}))
	params := routine.NewParams[VertexParams](b.Builder)
	list := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 2 * streamSize})
	perAttribute := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: len(attributes) * paramsSize})
	f := fetcher{params: params.Slot(), list: list.Slot(), attributeParams: perAttribute.Slot()}

	listed := params.Int(&params.Fields.Listed).NonZero()
	vertex := ir.Select(listed, list.LoadStream(b.Int(0)), b.LaneIndex())
	instance := ir.Select(listed, list.LoadStream(b.Int(int32(streamSize))), b.Int(0))
	in := &vertexInputs{
		b: b, params: params, attributes: map[int]attribute{},
		vertex:   vertex.Add(params.Int(&params.Fields.Vertex)),
		instance: instance.Add(params.Int(&params.Fields.Instance)),
	}
	for i, a := range attributes {
		layout, _ := formats.Lookup(a.Format)
		buffer := newVertexBuffer(b.Builder, layout)
		f.attributes = append(f.attributes, fetchedAttribute{buffer.Slot(), layout.Bytes})
		param := func(offset uintptr) ir.Int { return perAttribute.LoadAt(i*paramsSize + int(offset)) }

		element := in.element(a)
		last := param(unsafe.Offsetof(attributeParams{}.last))
		stride := param(unsafe.Offsetof(attributeParams{}.stride))
		// An element past the end reads the last whole one, and not a mixture of its neighbours' bytes.
		words := loadElement(layout, buffer, element.MinU(last).Mul(stride))
		if b.Options().Robust {
			keep := ir.Select(last.LessU(element), b.Int(0), param(unsafe.Offsetof(attributeParams{}.mask)))
			for k := range words {
				words[k] = words[k].And(keep)
			}
		}
		for part := range AttributeLocations(layout) {
			in.attributes[a.Location+part] = attribute{layout, words, 4 * part}
		}
	}
	return in, f
}

// threeWords is the size of the commonest attributes, which take about twice as long to load as four words do.
const threeWords = 12

func newVertexBuffer(b *ir.Builder, layout formats.Layout) ir.Region {
	info := ir.RegionInfo{ReadOnly: true}
	if layout.Bytes == threeWords {
		info.MinSize = threeWords + 8 // for an element that starts within the first word
	}
	return b.NewRegion(info)
}

// loadElement reads three words along with the word before them, since the buffer may end behind them.
// Where there is none before, it takes the one behind.
func loadElement(layout formats.Layout, buffer ir.Region, offset ir.Int) []ir.Int {
	if layout.Bytes != threeWords {
		return layout.LoadExact(buffer, offset)
	}
	isFirst := offset.LessU(offset.Const(4))
	words := buffer.LoadWords(offset.MinU(offset.AddConst(-4)), 4)
	for i := range 3 {
		words[i] = ir.Select(isFirst, words[i], words[i+1])
	}
	return words[:3]
}

// element follows Vulkan, "Vertex Input Address Calculation".
func (in *vertexInputs) element(a fixed.Attribute) ir.Int {
	first := in.params.Int(&in.params.Fields.BaseInstance)
	switch {
	case !a.PerInstance:
		return in.vertex
	case a.Divisor == 0:
		return first
	case a.Divisor == 1:
		return in.instance
	}
	return first.Add(in.instance.Sub(first).DivU(in.b.Uint(a.Divisor)))
}

func (in *vertexInputs) Input(which lower.Input) ir.Value {
	a, ok := in.attributes[which.Location]
	word := a.first + which.Component
	switch {
	case ok && which.Kind == lower.Bits && word < len(a.words):
		return ir.Value(a.words[word])
	case !ok, which.Kind == lower.Bits, word > 3:
		return ir.Value(in.b.Int(0))
	}
	return a.layout.Decode(a.words)[which.Component]
}

func (in *vertexInputs) BuiltIn(which grammar.BuiltIn, _ int, _ lower.Interpolation) ir.Value {
	fields := in.params.Fields
	switch which {
	case grammar.BuiltInVertexIndex:
		return ir.Value(in.vertex)
	case grammar.BuiltInInstanceIndex:
		return ir.Value(in.instance)
	case grammar.BuiltInBaseVertex:
		return ir.Value(in.params.Int(&fields.BaseVertex))
	case grammar.BuiltInBaseInstance:
		return ir.Value(in.params.Int(&fields.BaseInstance))
	case grammar.BuiltInDrawIndex:
		return ir.Value(in.params.Int(&fields.DrawIndex))
	case grammar.BuiltInViewIndex:
		return ir.Value(in.params.Int(&fields.ViewIndex))
	case grammar.BuiltInDeviceIndex:
		return ir.Value(in.b.Int(0))
	}
	return ir.Value{}
}
