package render

import (
	"context"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

type vertexKey struct {
	resources string
	// alone keeps every output, and projects nothing.
	alone bool
}

// A vertexProgram fetches and shades a vertex in each lane, and stores a record of its outputs.
type vertexProgram struct {
	stage
	params          routine.ParamSlot[vertexParams]
	buffers         []int
	listed, records int
	projector       raster.Projector
	varyings        varyings
	outputs         []lower.Output // of a stage that runs alone
	recordWords     int
}

// vertexParams says which vertices a run shades. Unless they are listed, they are consecutive.
type vertexParams struct {
	vertex, instance         int32 // the first, or what is added to those listed
	listed                   int32
	baseVertex, baseInstance int32
}

// A vertexList has a stream of vertex indices, and one of instance indices.
type vertexList [2][raster.MaxVertices]uint32

// A vertexSource is a program that is recorded, but perhaps not yet compiled. Its varyings are what the
// fragment program waits for.
type vertexSource struct {
	program *vertexProgram
	builder *ir.Builder
}

func (p *Pipeline) vertexSource(key vertexKey, bound *binding.Bound) (*vertexSource, error) {
	return p.sources.Get(key, func(key vertexKey) (*vertexSource, error) { return p.recordVertex(key, bound) })
}

func (p *Pipeline) vertexProgram(key vertexKey, bound *binding.Bound) (*vertexProgram, error) {
	return p.vertices.Get(key, func(key vertexKey) (*vertexProgram, error) {
		source, err := p.vertexSource(key, bound)
		if err != nil {
			return nil, err
		}
		b := source.builder
		source.builder = nil
		return source.program, p.compile(&source.program.stage, b)
	})
}

func (p *Pipeline) recordVertex(key vertexKey, bound *binding.Bound) (*vertexSource, error) {
	v := &vertexProgram{}
	v.shader = p.config.Vertex
	b := p.newBuilder(v.shader)
	inputs := p.fetchVertex(b, v)
	outputs, err := p.lower(&v.stage, b, bound.Declare(b), lower.Config{Inputs: inputs, Probe: v.shader.NewProbe(p.config.Log, b, inputs, ir.Bool{})})
	if err != nil {
		return nil, err
	}
	vertex := raster.Vertex{Position: [4]ir.Float(builtInFloats(b, outputs, grammar.BuiltInPosition, 0, 0, 0, 0))}
	size := builtInFloats(b, outputs, grammar.BuiltInPointSize, 1)[0]
	var words []ir.Int
	if key.alone {
		words = v.keepAll(append(vertex.Position[:], size), outputs)
	} else {
		if v.varyings, words, err = p.chooseVaryings(outputs); err != nil {
			return nil, err
		}
		if p.topology.kind == raster.Point {
			vertex.PointSize = size
		}
		vertex.CullDistances = builtInFloats(b, outputs, grammar.BuiltInCullDistance)
		v.projector = raster.Project(b, vertex, p.config.State.DepthClamp)
		for len(words) < v.varyings.stride() {
			words = append(words, b.Int(0))
		}
	}
	records := b.NewRegion(ir.RegionInfo{})
	for at := 0; at < len(words); at += 4 {
		records.Store(b.LaneIndex().MulConst(int32(4*len(words))).AddConst(int32(4*at)), words[at:min(at+4, len(words))]...)
	}
	v.records, v.recordWords = records.Slot(), len(words)
	return &vertexSource{v, b}, nil
}

func (v *vertexProgram) keepAll(builtIns []ir.Float, outputs *lower.Outputs) (words []ir.Int) {
	for _, x := range builtIns {
		words = append(words, x.Bits())
	}
	for _, out := range outputs.Values {
		outputs.Require(out)
		words = append(words, bitsOf(out))
		v.outputs = append(v.outputs, lower.Output{Location: out.Location, Component: out.Component, Kind: out.Kind})
	}
	return words
}

// builtInFloats returns the words of a built-in output, followed by the defaults of those that it lacks.
func builtInFloats(b *ir.Builder, outputs *lower.Outputs, which grammar.BuiltIn, defaults ...float32) (floats []ir.Float) {
	for _, value := range outputs.BuiltIns[which] {
		floats = append(floats, ir.Float(value))
	}
	for len(floats) < len(defaults) {
		floats = append(floats, b.Float(defaults[len(floats)]))
	}
	return floats
}

// vertexInputs is what a vertex shader reads.
type vertexInputs struct {
	b                *ir.Builder
	params           routine.Params[vertexParams]
	vertex, instance ir.Int
	attributes       map[int]attribute // by location
}

type attribute struct {
	layout formats.Layout
	words  []ir.Int
	first  int // of the words at this location, in a 64-bit format
}

func (p *Pipeline) fetchVertex(b *ir.Builder, v *vertexProgram) *vertexInputs {
	params := routine.NewParams[vertexParams](b)
	const streamSize = 4 * len(vertexList{}[0])
	list := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 2 * streamSize})
	listed := params.Int(&params.Fields.listed).NonZero()
	in := &vertexInputs{
		b: b, params: params, attributes: map[int]attribute{},
		vertex:   ir.Select(listed, list.LoadStream(b.Int(0)), b.LaneIndex()).Add(params.Int(&params.Fields.vertex)),
		instance: ir.Select(listed, list.LoadStream(b.Int(int32(streamSize))), b.Int(0)).Add(params.Int(&params.Fields.instance)),
	}
	v.params, v.listed = params.Slot(), list.Slot()
	for _, buffer := range p.config.State.VertexBuffers {
		region, element := b.NewRegion(ir.RegionInfo{ReadOnly: true}), in.vertex
		if buffer.PerInstance {
			element = in.instance
		}
		v.buffers = append(v.buffers, region.Slot())
		for _, a := range buffer.Attributes {
			layout, _ := formats.Lookup(uint32(a.Format))
			words := loadAttribute(region, element.MulConst(int32(buffer.Stride)).AddConst(int32(a.Offset)), layout)
			for part := range attributeLocations(layout) {
				in.attributes[a.Location+part] = attribute{layout, words, 4 * part}
			}
		}
	}
	return in
}

// loadAttribute needs no spare bytes behind the buffer: it takes a last, partial word from the buffer's last whole one.
func loadAttribute(buffer ir.Region, offset ir.Int, layout formats.Layout) []ir.Int {
	partial := layout.Bytes%4 != 0
	layout.Bytes &^= 3
	words := layout.Load(buffer, offset)
	if partial {
		wanted := offset.AddConst(int32(layout.Bytes))
		at := wanted.MinU(buffer.Size().AddConst(-4).Max(offset.Const(0)))
		words = append(words, buffer.Load(at).Shr(wanted.Sub(at).ShlConst(3)))
	}
	return words
}

func (in *vertexInputs) Input(which lower.Input) ir.Value {
	a, ok := in.attributes[which.Location]
	switch word := a.first + which.Component; {
	case ok && which.Kind == lower.Bits && word < len(a.words):
		return ir.Value(a.words[word])
	case !ok, which.Kind == lower.Bits, word > 3:
		return ir.Value(in.b.Int(0))
	}
	return a.layout.Decode(a.words)[which.Component]
}

func (in *vertexInputs) BuiltIn(which grammar.BuiltIn, _ int, _ lower.Interpolation) ir.Value {
	switch which {
	case grammar.BuiltInVertexIndex:
		return ir.Value(in.vertex)
	case grammar.BuiltInInstanceIndex:
		return ir.Value(in.instance)
	case grammar.BuiltInBaseVertex:
		return ir.Value(in.params.Int(&in.params.Fields.baseVertex))
	case grammar.BuiltInBaseInstance:
		return ir.Value(in.params.Int(&in.params.Fields.baseInstance))
	case grammar.BuiltInDrawIndex, grammar.BuiltInViewIndex, grammar.BuiltInDeviceIndex:
		return ir.Value(in.b.Int(0))
	}
	return ir.Value{}
}

// A vertexRun is some vertices of a draw to shade.
type vertexRun struct {
	params vertexParams
	list   vertexList
	count  int
}

// setRange chooses consecutive indices in one instance.
func (r *vertexRun) setRange(draw *Draw, first uint32, count, instance int) {
	r.params = vertexParams{vertex: int32(first), instance: int32(draw.FirstInstance + instance), baseVertex: int32(draw.First), baseInstance: int32(draw.FirstInstance)}
	if draw.Indices != nil {
		r.params.baseVertex = int32(draw.BaseVertex)
		r.params.vertex += r.params.baseVertex
	}
	r.count = count
}

// setListed chooses the indices at the start of the list, in each of some instances.
func (r *vertexRun) setListed(draw *Draw, count, instance, instances int) {
	r.setRange(draw, 0, count*instances, instance)
	r.params.listed = 1
	indices, numbers := r.list[0][:r.count], r.list[1][:r.count]
	clear(numbers[:count])
	for i := count; i < len(indices); i++ {
		indices[i], numbers[i] = indices[i-count], numbers[i-count]+1
	}
}

// run shades the vertices into records.
func (v *vertexProgram) run(ctx context.Context, m *interp.Machine, draw *Draw, r *vertexRun, records []uint32) error {
	if err := v.binder.Bind(m, draw.Vertex); err != nil {
		return err
	}
	for i, slot := range v.buffers {
		m.Bind(slot, draw.VertexBuffers[i])
	}
	v.params.Bind(m, &r.params)
	m.Bind(v.listed, interp.Bytes(r.list[:]))
	m.Bind(v.records, interp.Bytes(records))
	return m.Run(ctx, r.count)
}
