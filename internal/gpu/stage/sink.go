package stage

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/spirv"
)

// A recorded is a program that is compiled some time after it is recorded. The stage that follows needs only its
// record's layout, so the two can be compiled at once.
type recorded struct {
	program.Program
	compile    func() error
	isCompiled atomic.Bool
	size       int
}

func (r *recorded) hold(b *program.Builder) {
	r.size = b.Len()
	r.compile = sync.OnceValue(func() error {
		defer r.isCompiled.Store(true)
		return b.Compile(&r.Program)
	})
}

// Size returns the number of instructions, by which a program.Cache bounds its memory.
func (r *recorded) Size() int { return r.size }

// A sinkKey says what becomes of a stage's vertices.
type sinkKey struct {
	consumer consumer
	// captures keeps the words of transform feedback.
	captures bool
	// projects is set if the stage feeds the rasterizer. The fields after it apply only then.
	projects                            bool
	points, depthClip, negativeOneToOne bool
}

// A Sink is the end of a program that makes vertices. It stores a record for each, with what later stages need.
type Sink struct {
	// RecordWords is the size of a record.
	RecordWords int
	// LayerWord and ViewportWord are the places of those built-ins in a record, or -1.
	LayerWord, ViewportWord int
	// Feedback says what transform feedback takes from the records, for each of its buffers.
	Feedback [MaxFeedbackBuffers]FeedbackLayout

	names     varyings
	namesKey  string
	slot      int
	projects  bool
	projector raster.Projector
}

// An Output is where a run of a program puts its vertices.
type Output struct {
	Records []uint32
	// Positions is for a sink that feeds the rasterizer. The run's vertices are stored there from the one numbered
	// First.
	Positions *raster.Vertices
	First     int
}

func (s *Sink) bind(m *interp.Machine, to Output) {
	m.Bind(s.slot, interp.Bytes(to.Records))
	if s.projects {
		s.projector.Bind(m, to.Positions, to.First)
	}
}

// end emits the end of a program that makes one vertex in each lane.
func (s *Sink) end(b *ir.Builder, entry *spirv.EntryPoint, key *sinkKey, outputs *lower.Outputs) error {
	names, words := chooseWords(key, outputs)
	if err := s.layOut(entry, names, outputs.Captured); err != nil {
		return err
	}
	if key.projects {
		if err := s.project(b, entry, key, outputs); err != nil {
			return err
		}
	}
	records := b.NewRegion(ir.RegionInfo{})
	s.slot = records.Slot()
	storeRecord(records, b.LaneIndex(), padded(b, words, s.RecordWords))
	return nil
}

func padded(b *ir.Builder, words []ir.Int, n int) []ir.Int {
	for len(words) < n {
		words = append(words, b.Int(0))
	}
	return words
}

func storeRecord(records ir.Region, number ir.Int, words []ir.Int) {
	for at := 0; at < len(words); at += 4 {
		records.Store(number.MulConst(int32(4*len(words))).AddConst(int32(4*at)), words[at:min(at+4, len(words))]...)
	}
}

// chooseWords picks the outputs that go into a record.
func chooseWords(key *sinkKey, outputs *lower.Outputs) (names varyings, words []ir.Int) {
	add := func(name varying, word ir.Int) { names, words = append(names, name), append(words, word) }
	needs := key.consumer
	if key.projects {
		needs.need(grammar.BuiltInClipDistance, grammar.BuiltInLayer, grammar.BuiltInViewportIndex)
	}
	for _, out := range outputs.Values {
		if uint(out.Location) < maxLocations && needs.locations[out.Location] {
			add(varying{Location: out.Location, Component: out.Component}, bitsOf(out))
		}
	}
	for _, out := range outputs.Unwritten {
		add(varying{Location: out.Location, Component: out.Component}, bitsOf(out))
	}
	for i, which := range passedBuiltIns {
		for component, value := range outputs.BuiltIns[which] {
			name := builtInWord(which, component)
			if needs.builtIns[i] || needs.clipW && name == clipW {
				add(name, builtInBits(which, value))
			}
		}
	}
	for i := 0; key.captures && i < len(outputs.Captured); i++ {
		add(varying{Location: captureLocation, Component: i}, outputs.Captured[i].Value)
	}
	return names, words
}

func bitsOf(out lower.Output) ir.Int { return lower.BitsOf(out.Kind, out.Value) }

func builtInBits(which grammar.BuiltIn, value ir.Value) ir.Int {
	switch which {
	case grammar.BuiltInLayer, grammar.BuiltInViewportIndex, grammar.BuiltInPrimitiveId:
		return ir.Int(value)
	}
	return ir.Float(value).Bits()
}

func (s *Sink) layOut(entry *spirv.EntryPoint, names varyings, captures []lower.Capture) error {
	if len(names) > maxVaryingWords {
		return fmt.Errorf("%s entry point %q passes %d components to the next stage; the limit is %d",
			entry.Stage(), entry.Name, len(names), maxVaryingWords)
	}
	s.names, s.namesKey, s.RecordWords = names, names.key(), names.stride()
	s.LayerWord = names.findBuiltIn(grammar.BuiltInLayer)
	s.ViewportWord = names.findBuiltIn(grammar.BuiltInViewportIndex)
	return s.layOutFeedback(entry, captures)
}

func (s *Sink) project(b *ir.Builder, entry *spirv.EntryPoint, key *sinkKey, outputs *lower.Outputs) error {
	vertex := raster.Vertex{
		Position:      [4]ir.Float(builtInFloats(b, outputs, grammar.BuiltInPosition, 0, 0, 0, 0)),
		CullDistances: builtInFloats(b, outputs, grammar.BuiltInCullDistance),
	}
	n := len(vertex.CullDistances)
	if n > raster.MaxCullDistances {
		return fmt.Errorf("%s entry point %q writes %d cull distances; the limit is %d",
			entry.Stage(), entry.Name, n, raster.MaxCullDistances)
	}
	if key.points {
		vertex.PointSize = builtInFloats(b, outputs, grammar.BuiltInPointSize, 1)[0]
	}
	if index := outputs.BuiltIns[grammar.BuiltInViewportIndex]; index != nil {
		vertex.Viewport = ir.Int(index[0])
	}
	if key.negativeOneToOne {
		vertex.Position[2] = vertex.Position[2].Add(vertex.Position[3]).MulConst(0.5)
	}
	s.projects, s.projector = true, raster.Project(b, vertex, key.depthClip)
	return nil
}

// builtInFloats returns the words of a built-in output, followed by the defaults of those that it lacks.
func builtInFloats(
	b *ir.Builder, outputs *lower.Outputs, which grammar.BuiltIn, defaults ...float32,
) (floats []ir.Float) {
	for _, value := range outputs.BuiltIns[which] {
		floats = append(floats, ir.Float(value))
	}
	for len(floats) < len(defaults) {
		floats = append(floats, b.Float(defaults[len(floats)]))
	}
	return floats
}
