package stage

import (
	"context"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/gpu/tessellate"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

type evaluationKey struct {
	program.Key
	// patchOwn, patchEach and patchVertices are the layout of a patch.
	patchOwn, patchEach string
	patchVertices       int
	hasW                bool // the domain is a triangle
	sink                sinkKey
}

// Evaluation is the program of a tessellation evaluation shader, with a vertex of the tessellator's in each lane.
type Evaluation struct {
	recorded
	Sink
	stream       streamSlots
	u, v, places int
}

// A Domain is the vertices that a run evaluates.
type Domain struct {
	Mesh tessellate.Mesh
	// Places has one for each of the mesh's vertices.
	Places []Place
}

// A Place is a patch in its high half, and in its low half the number of one of that patch's vertices.
type Place uint32

// PlaceOf returns the place of a patch's vertex.
func PlaceOf(patch, vertex int) Place { return Place(patch<<16 | vertex) }

// domainReader gives the shader its inputs. The stream's Records are the patches.
type domainReader struct {
	*streamReader
	layout *patchLayout
	coord  [3]ir.Float
	vertex ir.Int
}

func recordEvaluation(cache *program.Cache, key evaluationKey, layout *patchLayout) (*Evaluation, error) {
	return program.Get(cache, key, func() (*Evaluation, error) {
		b, readOnly := newBuilder(cache, key.Key), ir.RegionInfo{ReadOnly: true}
		u, v, places := b.NewRegion(readOnly), b.NewRegion(readOnly), b.NewRegion(readOnly)
		lane := b.LaneIndex().ShlConst(2)
		r := domainReader{streamReader: newStreamReader(b.Builder, nil, 1), layout: layout}
		r.primitive = places.Load(lane).ShrConst(16)
		r.vertex = places.Load(lane).Field(0, 16)
		r.coord = [3]ir.Float{u.Load(lane).AsFloat(), v.Load(lane).AsFloat(), b.Float(0)}
		if key.hasW {
			r.coord[2] = b.Float(1).Sub(r.coord[0]).Sub(r.coord[1])
		}
		outputs, err := lowerWith(b, lower.Config{Inputs: r})
		if err != nil {
			return nil, err
		}
		e := &Evaluation{stream: r.slots(), u: u.Slot(), v: v.Slot(), places: places.Slot()}
		err = e.end(b.Builder, b.Shader.Entry, &key.sink, outputs)
		e.hold(b)
		return e, err
	})
}

func (r domainReader) read(name varying, vertex ir.Int) ir.Value {
	names, record := r.layout.record(r.primitive, vertex)
	return ir.Value(loadWord(r.records, record, names, name))
}

func (r domainReader) Input(which lower.Input) ir.Value {
	return r.read(inputWord(which), which.Vertex)
}

func (r domainReader) BuiltIn(which grammar.BuiltIn, component int, at lower.Interpolation) ir.Value {
	switch {
	case ir.Value(at.Vertex).Valid():
		return r.read(builtInWord(which, component), at.Vertex)
	case which == grammar.BuiltInTessLevelOuter || which == grammar.BuiltInTessLevelInner:
		return r.read(varying{IsBuiltIn: true, BuiltIn: which, Component: component, Patch: true}, ir.Int{})
	case which == grammar.BuiltInTessCoord:
		return ir.Value(r.coord[component%3])
	case which == grammar.BuiltInPatchVertices:
		return ir.Value(r.b.Int(int32(r.layout.vertices)))
	case which == grammar.BuiltInVertexIndex:
		return ir.Value(r.vertex)
	}
	return r.streamReader.BuiltIn(which, component, at)
}

// Run evaluates a domain's vertices. The stream's Records are the patches that control has left.
func (e *Evaluation) Run(
	ctx context.Context, m *interp.Machine, from Sources, patches *Stream, domain *Domain, to Output,
) error {
	e.stream.bind(m, patches)
	m.Bind(e.u, interp.Bytes(domain.Mesh.U))
	m.Bind(e.v, interp.Bytes(domain.Mesh.V))
	m.Bind(e.places, interp.Bytes(domain.Places))
	e.bind(m, to)
	return e.run(ctx, m, from.Pipeline.Evaluation, from.Bindings, len(domain.Places))
}
