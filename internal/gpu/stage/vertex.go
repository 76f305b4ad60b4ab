package stage

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

// A vertexKey is all that a vertex program depends on.
type vertexKey struct {
	program.Key
	attributes string
	// keepsAll stores every output and projects nothing. The fields below are then zero.
	keepsAll bool

	consumer                            consumer
	points, depthClip, negativeOneToOne bool
}

func (p *Pipeline) vertexKey(key *variantKey, cache *program.Cache) vertexKey {
	return vertexKey{
		Key: p.keyOf(p.Vertex, key.resources[:key.fragmentStart], cache), attributes: key.attributes,
		consumer: p.consumer, points: key.kind == raster.Point,
		depthClip: key.raster.DepthClip, negativeOneToOne: key.raster.NegativeOneToOne,
	}
}

// A Vertex is a program that fetches and shades a vertex in each lane, and stores a record of its outputs.
type Vertex struct {
	program.Program
	// RecordWords is the size of a record.
	RecordWords int
	// LayerWord and ViewportWord are the places of those built-ins in a record, or -1.
	LayerWord, ViewportWord int
	// Outputs names the words of a record after the first BuiltInWords, if the program keeps all. They have no Values.
	Outputs []lower.Output
	// Ordered is set if the shader has side effects, and Exact if anything would show a vertex shaded needlessly.
	Ordered, Exact bool

	fetcher     fetcher
	records     int
	projector   raster.Projector
	varyings    varyings
	varyingsKey string

	// compile finishes the program, which is recorded first.
	compile    func() error
	isCompiled atomic.Bool
	size       int
}

// BuiltInWords is the number of words that a record with all outputs starts with: Position, and PointSize.
const BuiltInWords = 5

// Size is for a cache.
func (v *Vertex) Size() int { return v.size }

// VertexAlone returns the program that keeps every output of the vertex stage, and feeds no rasterizer.
func (p *Pipeline) VertexAlone(r *Request) (*Vertex, error) {
	cache := p.cache
	if r.Debug != nil {
		cache = r.Debug
	}
	resources := p.Vertex.Interface.AppendKey(nil, r.Bindings)
	key := vertexKey{Key: p.keyOf(p.Vertex, string(resources), cache), attributes: r.Input.Key, keepsAll: true}
	v, err := recordedVertex(cache, key, r.Input)
	if err != nil {
		return nil, err
	}
	return v, v.compile()
}

func recordedVertex(cache *program.Cache, key vertexKey, input *fixed.VertexInput) (*Vertex, error) {
	return program.Get(cache, key, func() (*Vertex, error) {
		b, v := newBuilder(cache, key.Key), new(Vertex)
		if err := v.record(b, &key, input); err != nil {
			return nil, err
		}
		v.size = b.Len()
		v.compile = sync.OnceValue(func() error {
			defer v.isCompiled.Store(true)
			return b.Compile(&v.Program)
		})
		return v, nil
	})
}

func (v *Vertex) record(b *program.Builder, key *vertexKey, input *fixed.VertexInput) error {
	var inputs *vertexInputs
	inputs, v.fetcher = fetchVertex(b, input.Attributes)
	outputs, err := b.Lower(lower.Config{Inputs: inputs, Probe: b.Shader.NewProbe(b.Log, b.Builder, inputs, ir.Bool{})})
	if err != nil {
		return err
	}
	v.Ordered = b.Shader.SideEffects
	v.Exact = v.Ordered || b.Log != nil

	vertex := raster.Vertex{
		Position:      [4]ir.Float(builtInFloats(b.Builder, outputs, grammar.BuiltInPosition, 0, 0, 0, 0)),
		PointSize:     builtInFloats(b.Builder, outputs, grammar.BuiltInPointSize, 1)[0],
		CullDistances: builtInFloats(b.Builder, outputs, grammar.BuiltInCullDistance),
	}
	var words []ir.Int
	if key.keepsAll {
		words = v.keepAll(&vertex, outputs)
	} else if words, err = v.feedRasterizer(key, vertex, outputs, inputs.params.Int(&inputs.params.Fields.Viewports)); err != nil {
		return err
	}
	records := b.NewRegion(ir.RegionInfo{})
	for at := 0; at < len(words); at += 4 {
		offset := b.LaneIndex().MulConst(int32(4 * len(words))).AddConst(int32(4 * at))
		records.Store(offset, words[at:min(at+4, len(words))]...)
	}
	v.records, v.RecordWords = records.Slot(), len(words)
	return nil
}

func (v *Vertex) keepAll(vertex *raster.Vertex, outputs *lower.Outputs) (words []ir.Int) {
	for _, x := range append(vertex.Position[:], vertex.PointSize) {
		words = append(words, x.Bits())
	}
	for _, out := range outputs.Values {
		outputs.Require(out)
		words = append(words, bitsOf(out))
		v.Outputs = append(v.Outputs, lower.Output{Location: out.Location, Component: out.Component, Kind: out.Kind})
	}
	return words
}

// feedRasterizer projects the vertex, and returns the words of its record.
func (v *Vertex) feedRasterizer(key *vertexKey, vertex raster.Vertex, outputs *lower.Outputs, viewports ir.Int) ([]ir.Int, error) {
	b := viewports.Builder()
	if index := outputs.BuiltIns[grammar.BuiltInViewportIndex]; index != nil {
		vertex.Viewport = ir.Select(ir.Int(index[0]).LessU(viewports), ir.Int(index[0]), b.Int(0))
		index[0] = ir.Value(vertex.Viewport)
	}
	names, words, err := chooseVaryings(key.Source.Entry, &key.consumer, outputs)
	if err != nil {
		return nil, err
	}
	v.varyings, v.varyingsKey = names, names.key()
	v.LayerWord, v.ViewportWord = names.findBuiltIn(grammar.BuiltInLayer), names.findBuiltIn(grammar.BuiltInViewportIndex)
	if !key.points {
		vertex.PointSize = ir.Float{}
	}
	if key.negativeOneToOne {
		vertex.Position[2] = vertex.Position[2].Add(vertex.Position[3]).MulConst(0.5)
	}
	v.projector = raster.Project(b, vertex, key.depthClip)
	for len(words) < names.stride() {
		words = append(words, b.Int(0))
	}
	return words, nil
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

// VertexSources are what a vertex program reads.
type VertexSources struct {
	Pipeline *Pipeline
	Bindings *descriptor.Bindings
	Input    *fixed.VertexInput
	Buffers  []fixed.VertexBuffer
}

// Project makes the machine's next run store its positions in to, from the vertex numbered first.
func (v *Vertex) Project(m *interp.Machine, to *raster.Vertices, first int) {
	v.projector.Bind(m, to, first)
}

// Run shades some vertices into records.
func (v *Vertex) Run(ctx context.Context, m *interp.Machine, from VertexSources, run *VertexRun, records []uint32) error {
	v.Listen(m)
	from.Pipeline.Vertex.Interface.Bind(m, v.Slots, from.Bindings)
	v.fetcher.bind(m, run, from.Input, from.Buffers)
	m.Bind(v.records, interp.Bytes(records))
	if err := m.Run(ctx, run.Count); err != nil {
		return v.Explain(err)
	}
	return nil
}
