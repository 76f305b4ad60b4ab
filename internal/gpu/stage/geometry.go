package stage

import (
	"context"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
)

type geometryKey struct {
	program.Key
	inputs string
	sink   sinkKey
}

// Geometry is the two programs of a geometry shader. The first runs an invocation in each lane, and emits into
// slots of that lane's own. The second takes a used slot in each lane, and makes it a vertex for the rasterizer.
type Geometry struct {
	recorded
	Collector Collector
	// Each primitive has Invocations lanes, and each lane has SlotsEach slots of SlotWords.
	Invocations, SlotsEach, SlotWords int

	stream               streamSlots
	slots, marks, counts int
}

// A Mark describes an emitted primitive. From the lowest bit up, it has the stream, whether the primitive is an odd
// one of its strip, and the slot of its last vertex. Its other vertices are in the slots just before.
type Mark uint32

const (
	markOdd  = MaxStreams
	markSlot = 2 * markOdd
)

// Stream returns the primitive's stream.
func (m Mark) Stream() int { return int(m % markOdd) }

// Parity is 1 for the odd primitives of a strip, and 0 for the even ones.
func (m Mark) Parity() int { return int(m / markOdd % 2) }

// LastSlot returns the slot of the vertex that ended the primitive.
func (m Mark) LastSlot() uint32 { return uint32(m / markSlot) }

// Emitted is what a run of a geometry shader leaves.
type Emitted struct {
	Slots  []uint32
	Marks  []Mark   // each lane has room for as many as it has slots
	Counts []uint32 // of the marks that each lane has left
}

// A Collector makes the vertices of listed slots.
type Collector struct {
	recorded
	Sink
	slots, list int
}

// Size returns the number of instructions, by which a program.Cache bounds its memory.
func (g *Geometry) Size() int { return g.size + g.Collector.size }

func geometryKind(modes *lower.Modes) raster.Kind {
	switch modes.Output {
	case grammar.ExecutionModeOutputPoints:
		return raster.Point
	case grammar.ExecutionModeOutputLineStrip:
		return raster.Line
	}
	return raster.Triangle
}

func recordGeometry(cache *program.Cache, key geometryKey, inputs varyings) (*Geometry, error) {
	return program.Get(cache, key, func() (*Geometry, error) {
		b := newBuilder(cache, key.Key)
		modes := &b.Shader.Modes
		g := &Geometry{Invocations: max(modes.Invocations, 1), SlotsEach: max(modes.Vertices, 1)}
		reader := newStreamReader(b.Builder, inputs, g.Invocations)
		e := newEmitter(reader, modes, key.sink)
		if _, err := lowerWith(b, lower.Config{Inputs: reader, Emitter: e}); err != nil {
			return nil, err
		}
		counts := b.NewRegion(ir.RegionInfo{})
		counts.Store(b.LaneIndex().ShlConst(2), e.primitives.Get())
		g.stream = reader.slots()
		g.slots = e.slots.Slot()
		g.marks = e.marks.Slot()
		g.counts = counts.Slot()
		g.SlotWords = e.names.stride()
		g.hold(b)
		return g, g.Collector.record(cache, key, e.names)
	})
}

// record turns a slot back into the outputs that it was made of, and ends as any other last stage does.
func (c *Collector) record(cache *program.Cache, key geometryKey, names varyings) error {
	shader := key.Source
	b := cache.NewBuilder(program.Key{Source: &program.Shader{Options: shader.Options}})
	slots := b.NewRegion(ir.RegionInfo{ReadOnly: true})
	list := b.NewRegion(ir.RegionInfo{ReadOnly: true})
	slot := list.Load(b.LaneIndex().ShlConst(2)).MulConst(int32(4 * names.stride()))
	outputs := &lower.Outputs{BuiltIns: map[grammar.BuiltIn][]ir.Value{}}
	for _, name := range names {
		word := loadWord(slots, slot, names, name)
		switch {
		case name.IsBuiltIn:
			outputs.BuiltIns[name.BuiltIn] = append(outputs.BuiltIns[name.BuiltIn], ir.Value(word))
		case name.Location == captureLocation:
			outputs.Captured = append(outputs.Captured, shader.Captures[name.Component])
			outputs.Captured[name.Component].Value = word
		default:
			out := lower.Output{
				Location:  name.Location,
				Component: name.Component,
				Kind:      lower.Bits,
				Value:     ir.Value(word),
			}
			outputs.Values = append(outputs.Values, out)
		}
	}
	c.slots, c.list = slots.Slot(), list.Slot()
	err := c.end(b.Builder, shader.Entry, &key.sink, outputs)
	c.hold(b)
	return err
}

// Run runs some lanes of the shader, from the stream's FirstLane on.
func (g *Geometry) Run(
	ctx context.Context, m *interp.Machine, from Sources, stream *Stream, lanes int, to *Emitted,
) error {
	to.Slots = resized(to.Slots, lanes*g.SlotsEach*g.SlotWords)
	to.Marks = resized(to.Marks, lanes*g.SlotsEach)
	to.Counts = resized(to.Counts, lanes)
	g.stream.bind(m, stream)
	m.Bind(g.slots, interp.Bytes(to.Slots))
	m.Bind(g.marks, interp.Bytes(to.Marks))
	m.Bind(g.counts, interp.Bytes(to.Counts))
	return g.run(ctx, m, from.Pipeline.Geometry, from.Bindings, lanes)
}

// resized returns a slice of n elements, which are arbitrary.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Run makes a vertex of each slot in list.
func (c *Collector) Run(ctx context.Context, m *interp.Machine, from *Emitted, list []uint32, to Output) error {
	m.Bind(c.slots, interp.Bytes(from.Slots))
	m.Bind(c.list, interp.Bytes(list))
	c.bind(m, to)
	return m.Run(ctx, len(list))
}
