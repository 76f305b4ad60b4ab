package lower

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Limits of geometry and tessellation shaders.
const (
	MaxEmittedVertices     = 1024
	MaxGeometryInvocations = 32
	MaxPatchVertices       = 32
	MaxStreams             = 4
)

// Modes are the execution modes of a geometry or tessellation shader. Those that it lacks are zero, which is the
// mode Invocations and so never a value of these fields.
type Modes struct {
	// Input is a geometry shader's kind of primitive, or the tessellator's domain.
	Input grammar.ExecutionMode
	// Output is the topology of what a geometry shader emits.
	Output grammar.ExecutionMode
	// Vertices is the most that a geometry invocation emits, or the size of the patch that tessellation control makes.
	Vertices    int
	Invocations int

	Spacing, Order grammar.ExecutionMode
	Points         bool
}

// note takes a mode, and reports whether it is one of these.
func (m *Modes) note(mode spirv.Mode) bool {
	switch mode.Kind {
	case grammar.ExecutionModeInputPoints, grammar.ExecutionModeInputLines, grammar.ExecutionModeInputLinesAdjacency,
		grammar.ExecutionModeTriangles, grammar.ExecutionModeInputTrianglesAdjacency, grammar.ExecutionModeQuads,
		grammar.ExecutionModeIsolines:
		m.Input = mode.Kind
	case grammar.ExecutionModeOutputPoints, grammar.ExecutionModeOutputLineStrip,
		grammar.ExecutionModeOutputTriangleStrip:
		m.Output = mode.Kind
	case grammar.ExecutionModeOutputVertices:
		m.Vertices = int(min(mode.Args[0], hugeSize))
	case grammar.ExecutionModeInvocations:
		m.Invocations = int(min(mode.Args[0], hugeSize))
	case grammar.ExecutionModeSpacingEqual, grammar.ExecutionModeSpacingFractionalEven,
		grammar.ExecutionModeSpacingFractionalOdd:
		m.Spacing = mode.Kind
	case grammar.ExecutionModeVertexOrderCw, grammar.ExecutionModeVertexOrderCcw:
		m.Order = mode.Kind
	case grammar.ExecutionModePointMode:
		m.Points = true
	default:
		return false
	}
	return true
}

func (s *Shader) validateModes() {
	m := &s.Modes
	stage := s.Entry.Stage()
	switch {
	case stage == spirv.Geometry && (m.Input == 0 || m.Output == 0):
		s.refuse(nil, "it does not state which primitives it takes and emits")
	case stage == spirv.Geometry && m.Vertices > MaxEmittedVertices:
		s.refuse(nil, "it emits up to %d vertices; the limit is %d", m.Vertices, MaxEmittedVertices)
	case m.Invocations > MaxGeometryInvocations:
		s.refuse(nil, "it has %d invocations; the limit is %d", m.Invocations, MaxGeometryInvocations)
	case stage != spirv.Geometry && m.Vertices > MaxPatchVertices:
		s.refuse(nil, "its patch has %d vertices; the limit is %d", m.Vertices, MaxPatchVertices)
	}
}

// An Emitter takes what a geometry shader makes, in the active lanes.
type Emitter interface {
	Vertex(stream int, outputs *Outputs)
	EndPrimitive(stream int)
}

func (l *lowerer) stream(in *spirv.Instruction) int {
	if l.config.Emitter == nil {
		l.fail("only geometry shaders can emit")
	}
	if len(in.Args) == 0 {
		return 0
	}
	stream := l.constantOperand(0)
	if stream >= MaxStreams {
		l.fail("it uses stream %d; the limit is %d streams", stream, MaxStreams)
	}
	return int(stream)
}

func (l *lowerer) emitVertex(in *spirv.Instruction) {
	stream := l.stream(in)
	l.remark("emit")
	outputs := l.outputsOf(stream)
	l.in = in
	l.config.Emitter.Vertex(stream, outputs)
}

func (l *lowerer) endPrimitive(in *spirv.Instruction) { l.config.Emitter.EndPrimitive(l.stream(in)) }

// streamOf returns the stream that an output of a geometry shader goes to.
func streamOf(v *spirv.Variable) int {
	stream, ok := v.Decorations.Value(grammar.DecorationStream)
	members := v.Type.Innermost().Members
	if !ok && len(members) > 0 {
		stream, _ = members[0].Decorations.Value(grammar.DecorationStream)
	}
	return int(min(stream, MaxStreams))
}

// A Word names one word of a stage's outputs.
type Word struct {
	IsBuiltIn bool
	BuiltIn   grammar.BuiltIn
	// Location is 0 for a built-in, whose Component counts all its scalars.
	Location, Component int
	// Patch is set if a patch has one of it, and not one for each vertex.
	Patch bool
}

func (p port) word() Word {
	if p.isBuiltIn {
		return Word{IsBuiltIn: true, BuiltIn: p.builtIn, Component: p.Component, Patch: p.Patch}
	}
	return Word{Location: p.Location, Component: p.Component, Patch: p.Patch}
}

// A Patch is the outputs of a tessellation control shader, which all invocations for one patch share.
// vertex is unset for a word that belongs to the patch.
type Patch interface {
	Load(word Word, vertex ir.Int) ir.Int
	Store(word Word, vertex, bits ir.Int)
}

// isArrayed reports whether an input or output has an element for each vertex of a primitive or patch.
func (s *Shader) isArrayed(v *spirv.Variable) bool {
	switch s.Entry.Stage() {
	case spirv.TessellationControl:
	case spirv.TessellationEvaluation, spirv.Geometry:
		if v.Storage != grammar.StorageClassInput {
			return false
		}
	default:
		return false
	}
	members := v.Type.Innermost().Members
	isPatch := isOfPatch(v.Decorations) || len(members) > 0 && isOfPatch(members[0].Decorations)
	return s.shape(v.Type).isArray() && !isPatch
}

func isOfPatch(d spirv.Decorations) bool {
	builtIn, ok := d.BuiltIn()
	return d.Has(grammar.DecorationPatch) ||
		ok && (builtIn == grammar.BuiltInTessLevelOuter || builtIn == grammar.BuiltInTessLevelInner)
}

// A linked is the storage of an input or output that the caller keeps in memory: one that is arrayed, or any output
// of a tessellation control shader.
type linked struct {
	*portMap // of one vertex
	whole    *shape
	arrayed  bool
	isOutput bool
}

func (l *lowerer) isLinked(v *spirv.Variable) bool {
	return v.Storage == grammar.StorageClassInput && l.isArrayed(v) ||
		v.Storage == grammar.StorageClassOutput && l.config.Patch != nil
}

func (l *lowerer) declareLinked(v *spirv.Variable) *pointer {
	s := &linked{l.mapPorts(v), l.shape(v.Type), l.isArrayed(v), v.Storage == grammar.StorageClassOutput}
	p := &pointer{storage: s, shape: l.shape(v.Type)}
	if v.Initializer != 0 {
		l.write(p, l.value(v.Initializer))
	}
	return p
}

// patchVertices returns the size of the output patch if p points to all its vertices, and otherwise 0. Drivers let an
// index reach each of them, even where the array was declared shorter, and Vulkan's conformance tests count on it.
func (l *lowerer) patchVertices(p *pointer) int {
	s, ok := p.storage.(*linked)
	if !ok || !s.arrayed || !s.isOutput || p.shape != s.whole {
		return 0
	}
	return l.Modes.Vertices
}

// within returns p without the terms that pick a vertex, and the sum of those.
func (s *linked) within(l *lowerer, p *pointer) (inner *pointer, vertex ir.Int) {
	inner, vertex = new(*p), l.zero()
	inner.terms = nil
	for _, t := range p.terms {
		if s.arrayed && t.stride >= s.size {
			vertex = vertex.Add(t.index)
		} else {
			inner.terms = append(inner.terms, t)
		}
	}
	return inner, vertex
}

// portAt returns the port of a leaf, with its Vertex set if the variable is arrayed.
func (s *linked) portAt(l *lowerer, f leaf, vertex ir.Int) port {
	if !s.arrayed {
		return s.ports[l.findLeaf(s.leaves, f)]
	}
	at := s.ports[l.findLeaf(s.leaves, leaf{f.offset % s.size, f.typ})]
	at.Vertex = displace(vertex, f.offset/s.size)
	return at
}

func (s *linked) load(l *lowerer, p *pointer, leaves []leaf) []cell {
	inner, vertex := s.within(l, p)
	return l.pick(inner, leaves, func(f leaf) cell {
		source := l.inputWord
		if s.isOutput {
			source = func(at port) ir.Value { return ir.Value(l.config.Patch.Load(at.word(), at.Vertex)) }
		}
		return l.fetchFrom(source, s.portAt(l, f, vertex), f.typ)
	})
}

func (s *linked) store(l *lowerer, p *pointer, leaves []leaf, cells []cell) {
	if !s.isOutput {
		l.fail("it writes to an input")
	}
	l.sinkCells(cells...)
	inner, vertex := s.within(l, p)
	l.eachPlace(inner.offset, inner.terms, l.b.Bool(true), func(offset uint32, here ir.Bool) {
		l.b.If(here, func() {
			for k, c := range cells {
				at := s.portAt(l, leaf{offset + leaves[k].offset, c.Type}, vertex)
				for _, word := range wordsOf(at.Kind, c) {
					l.config.Patch.Store(at.word(), at.Vertex, BitsOf(at.Kind, word))
					at.Component++
				}
			}
		})
	})
}

// BitsOf returns the bits of an output's word, in which a NaN is canonical.
func BitsOf(kind Kind, word ir.Value) ir.Int {
	if kind == Float {
		return ir.Float(word).Bits()
	}
	return ir.Int(word)
}
