package stage

import (
	"context"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// A vertexKey is all that a vertex program depends on.
type vertexKey struct {
	program.Key
	attributes string
	// keepsAll stores every output, in place of what sink says.
	keepsAll bool
	sink     sinkKey
}

// A Vertex is a program that fetches and shades a vertex in each lane.
type Vertex struct {
	recorded
	Sink
	// Outputs names the words of a record after the first BuiltInWords, if the program keeps all. They have no Values.
	Outputs []lower.Output

	fetcher fetcher
}

// BuiltInWords is the number of words that a record with all outputs starts with: Position, and PointSize.
const BuiltInWords = 5

// VertexAlone returns the program that keeps every output of the vertex stage, and feeds no other.
func (p *Pipeline) VertexAlone(r *Request) (*Vertex, error) {
	cache := p.cacheFor(r)
	resources := p.Vertex.Interface.AppendKey(nil, r.Bindings)
	key := vertexKey{Key: p.keyOf(p.Vertex, string(resources), cache), attributes: r.Input.Key, keepsAll: true}
	v, err := recordVertex(cache, key, r.Input)
	if err != nil {
		return nil, err
	}
	return v, v.compile()
}

func recordVertex(cache *program.Cache, key vertexKey, input *fixed.VertexInput) (*Vertex, error) {
	return program.Get(cache, key, func() (*Vertex, error) {
		b, v := newBuilder(cache, key.Key), new(Vertex)
		var inputs *vertexInputs
		inputs, v.fetcher = fetchVertex(b, input.Attributes)
		outputs, err := lowerWith(b, lower.Config{Inputs: inputs})
		if err != nil {
			return nil, err
		}
		if key.keepsAll {
			v.keepAll(b.Builder, outputs)
		} else {
			err = v.end(b.Builder, b.Shader.Entry, &key.sink, outputs)
		}
		v.hold(b)
		return v, err
	})
}

// lowerWith emits a shader that has no helper invocations.
func lowerWith(b *program.Builder, config lower.Config) (*lower.Outputs, error) {
	config.Probe = b.Shader.NewProbe(b.Log, b.Builder, config.Inputs, ir.Bool{})
	return b.Lower(config)
}

func (v *Vertex) keepAll(b *ir.Builder, outputs *lower.Outputs) {
	var words []ir.Int
	position := builtInFloats(b, outputs, grammar.BuiltInPosition, 0, 0, 0, 0)[:4]
	for _, x := range append(position, builtInFloats(b, outputs, grammar.BuiltInPointSize, 1)[0]) {
		words = append(words, x.Bits())
	}
	for _, out := range outputs.Values {
		outputs.Require(out)
		words = append(words, bitsOf(out))
		v.Outputs = append(v.Outputs, lower.Output{Location: out.Location, Component: out.Component, Kind: out.Kind})
	}
	records := b.NewRegion(ir.RegionInfo{})
	v.slot, v.RecordWords = records.Slot(), len(words)
	storeRecord(records, b.LaneIndex(), words)
}

// Sources are what the programs of a draw read, besides what the stage before them made.
type Sources struct {
	Pipeline *Pipeline
	Bindings *descriptor.Bindings
	Input    *fixed.VertexInput
	Buffers  []fixed.VertexBuffer
}

// Run shades some vertices.
func (v *Vertex) Run(ctx context.Context, m *interp.Machine, from Sources, run *VertexRun, to Output) error {
	v.fetcher.bind(m, run, from.Input, from.Buffers)
	v.bind(m, to)
	return v.run(ctx, m, from.Pipeline.Vertex, from.Bindings, run.Count)
}

// run gives a machine the resources of a stage, and runs it.
func (r *recorded) run(
	ctx context.Context, m *interp.Machine, stage *program.Stage, b *descriptor.Bindings, lanes int,
) error {
	r.Listen(m)
	stage.Interface.Bind(m, r.Slots, b)
	if err := m.Run(ctx, lanes); err != nil {
		return r.Explain(err)
	}
	return nil
}
