package lower

import (
	"cmp"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A port is where one scalar of an input or output variable meets the stage's interface.
type port struct {
	Input
	index     int
	builtIn   grammar.BuiltIn
	isBuiltIn bool // Component then counts all its scalars
	vertex    int  // of a per-vertex input, or -1
}

// A portMap lists the scalars of a variable with their ports.
type portMap struct {
	leaves []leaf
	ports  []port
	size   uint32
}

func (p *port) decorate(d spirv.Decorations) {
	if location, ok := d.Value(grammar.DecorationLocation); ok {
		p.Location = int(min(location, maxLocations))
	}
	if builtIn, ok := d.BuiltIn(); ok {
		p.builtIn, p.isBuiltIn = builtIn, true
	}
	component, _ := d.Value(grammar.DecorationComponent)
	index, _ := d.Value(grammar.DecorationIndex)
	p.Component = int(component % 4)
	p.index = int(min(index, 1))
	p.Flat = p.Flat || d.Has(grammar.DecorationFlat)
	p.NoPerspective = p.NoPerspective || d.Has(grammar.DecorationNoPerspective)
	p.Centroid = p.Centroid || d.Has(grammar.DecorationCentroid)
	p.Patch = p.Patch || isOfPatch(d)
	p.Sample = p.Sample || d.Has(grammar.DecorationSample)
}

// mapPorts follows Vulkan's "Location Assignment". Of an arrayed variable, it maps one vertex.
func (s *Shader) mapPorts(v *spirv.Variable) *portMap {
	t := s.shape(v.Type)
	m := &portMap{}
	next := port{vertex: -1}
	if s.isArrayed(v) {
		t = t.elem
	}
	if max(t.size/4, t.parts) > maxInterfaceWords {
		s.refuse(s.module.Def(v.ID), "an input or output is past the limit of %d words", maxInterfaceWords)
	}
	next.decorate(v.Decorations)
	if v.Decorations.Has(grammar.DecorationPerVertexKHR) && t.isArray() {
		for next.vertex = 0; next.vertex < t.count; next.vertex++ {
			m.add(t.elem, next)
		}
	} else {
		m.add(t, next)
	}
	for _, p := range m.ports {
		if !p.isBuiltIn && p.Location >= maxLocations {
			s.refuse(s.module.Def(v.ID), "it is past the limit of %d locations", maxLocations)
		}
	}
	return m
}

// add maps a value that starts at a port, and returns where the next would.
func (m *portMap) add(t *shape, at port) port {
	switch {
	case t.Kind == spirv.Struct:
		for i, member := range t.members {
			inner := at
			inner.decorate(t.Members[i].Decorations)
			at.Location = m.add(member, inner).Location
		}
	case t.Kind == spirv.Matrix || t.isArray():
		for range t.count {
			at = m.add(t.elem, at)
		}
	default:
		at = m.addVector(t, at)
	}
	return at
}

func (m *portMap) addVector(t *shape, at port) port {
	p := at
	for _, f := range t.leaves {
		if p.Component >= 4 && !p.isBuiltIn {
			p.Location, p.Component = p.Location+1, 0
		}
		switch {
		case f.typ.Wide():
			p.Kind = Bits
		case f.typ.IsFloat():
			p.Kind = Float
		case t.Scalar().Signed:
			p.Kind = Signed
		default:
			p.Kind = Unsigned
		}
		p.Flat = p.Flat || p.Kind != Float
		m.leaves = append(m.leaves, leaf{m.size, f.typ})
		m.ports = append(m.ports, p)
		m.size += uint32(packedSize(f.typ))
		p.Component += packedSize(f.typ) / 4
	}
	at.Location = p.Location + 1
	if at.isBuiltIn {
		at.Component = p.Component
	}
	return at
}

// An input is the storage of an input variable.
type input struct {
	*portMap
	name  string
	known []cell // asked for where all lanes were active
}

func (l *lowerer) declareInput(v *spirv.Variable) *pointer {
	in := &input{portMap: l.mapPorts(v), name: v.Name}
	in.known = l.newCells(len(in.ports))
	l.inputs = append(l.inputs, in)
	return &pointer{storage: in, shape: l.shape(v.Type)}
}

// prefetchInputs asks for every input now, so that no loop interpolates one again and again.
func (l *lowerer) prefetchInputs() {
	for _, in := range l.inputs {
		for i := range in.ports {
			if !in.ports[i].isBuiltIn {
				in.get(l, i)
			}
		}
	}
	l.inputs = nil
}

func (in *input) get(l *lowerer, i int) cell {
	if in.known[i].Type != 0 {
		return in.known[i]
	}
	p := in.ports[i]
	c := l.fetch(p, in.leaves[i].typ)
	if l.depth == 0 && (!p.isBuiltIn || p.builtIn != grammar.BuiltInHelperInvocation) {
		in.known[i] = c
	}
	return c
}

func (in *input) load(l *lowerer, p *pointer, leaves []leaf) []cell {
	return l.pick(p, leaves, func(f leaf) cell {
		i := l.findLeaf(in.leaves, f)
		return cell{in.get(l, i).Scalar, l.inputFlaw(in.name, in.ports[i])}
	})
}

func (*input) store(l *lowerer, _ *pointer, _ []leaf, _ []cell) { l.fail("it writes to an input") }

// fetch asks the caller for one scalar.
func (l *lowerer) fetch(p port, typ numeric.Type) cell {
	if p.vertex >= 0 {
		p.Interpolation = Interpolation{Vertex: l.b.Int(int32(min(p.vertex, 2)))}
	}
	return l.fetchFrom(l.inputWord, p, typ)
}

func (l *lowerer) fetchFrom(source func(port) ir.Value, p port, typ numeric.Type) cell {
	word := source(p)
	switch {
	case word.IsBool() && typ == numeric.Bool:
		return boolCell(ir.Bool(word))
	case word.IsBool():
		word = ir.Value(ir.Bool(word).ToInt())
	}
	switch {
	case typ.Wide():
		p.Component++
		return cell{Scalar: numeric.FromBits(typ, ir.Int(word), ir.Int(source(p)))}
	case typ.IsFloat():
		return cell{Scalar: numeric.NarrowFloat(typ, ir.Float(word))}
	}
	return cell{Scalar: numeric.FromBits(typ, ir.Int(word), ir.Int{})}
}

func (l *lowerer) inputWord(p port) ir.Value {
	if !p.isBuiltIn {
		if l.Entry.Model == grammar.ExecutionModelGLCompute {
			l.fail("a compute shader has no inputs but built-ins")
		}
		return l.config.Inputs.Input(p.Input)
	}
	word := l.builtIn(p)
	if !word.Valid() {
		l.refuseFeature(l.in, "word %d of the built-in %v as an input of a %s shader", p.Component, p.builtIn,
			l.Entry.Stage())
	}
	return word
}

func (l *lowerer) builtIn(p port) ir.Value {
	size := int32(l.group.Size)
	switch p.builtIn {
	case grammar.BuiltInHelperInvocation:
		return ir.Value(l.helper())
	case grammar.BuiltInWorkgroupSize:
		return ir.Value(l.b.Int(int32(l.WorkgroupSize[p.Component%3])))
	case grammar.BuiltInSubgroupSize:
		return ir.Value(l.b.Int(size))
	case grammar.BuiltInNumSubgroups:
		return ir.Value(l.b.Int((int32(l.workgroupLanes()) + size - 1) / size))
	case grammar.BuiltInSubgroupId:
		index := l.config.Inputs.BuiltIn(grammar.BuiltInLocalInvocationIndex, 0, Interpolation{})
		if !index.Valid() {
			return index
		}
		return ir.Value(ir.Int(index).DivU(l.b.Int(size)))
	case grammar.BuiltInSubgroupLocalInvocationId:
		return ir.Value(l.group.Invocation())
	case grammar.BuiltInSubgroupEqMask, grammar.BuiltInSubgroupGeMask, grammar.BuiltInSubgroupGtMask,
		grammar.BuiltInSubgroupLeMask, grammar.BuiltInSubgroupLtMask:
		return ir.Value(l.group.Mask(p.builtIn)[p.Component%4])
	}
	return l.inputsSeen.BuiltIn(p.builtIn, p.Component, p.Interpolation)
}

// interpolateAt lowers InterpolateAtCentroid, InterpolateAtSample and InterpolateAtOffset.
func (l *lowerer) interpolateAt(in *spirv.Instruction) {
	p := l.pointerOperand(extOperand)
	source, ok := p.storage.(*input)
	if !ok || l.Entry.Model != grammar.ExecutionModelFragment {
		l.fail("it needs an input of a fragment shader")
	}
	var where Interpolation
	switch grammar.GLSL(in.Args[1]) {
	case grammar.GLSLInterpolateAtCentroid:
		where.Centroid = true
	case grammar.GLSLInterpolateAtSample:
		where.AtSample = l.scalar(extOperand+1, spirv.Int).Index()
	default:
		where.AtOffset = [2]ir.Float(floats(l.vector(extOperand+1, spirv.Float, 2)))
	}
	l.defineCells(l.pick(p, p.shape.leaves, func(f leaf) cell {
		at := source.ports[l.findLeaf(source.leaves, f)]
		where.NoPerspective = at.NoPerspective
		if !at.Flat {
			at.Interpolation = where
		}
		return cell{l.fetch(at, f.typ).Scalar, l.inputFlaw(source.name, at).With(l.operandFlaw())}
	})...)
}

// outputs collects the output variables when the shader has ended.
func (l *lowerer) outputs() *Outputs {
	if l.config.Emitter != nil || l.config.Patch != nil { // they have gone there
		return new(Outputs)
	}
	return l.outputsOf(0)
}

// outputsOf collects all output variables as they are now. Only those of one stream need to have been written.
func (l *lowerer) outputsOf(stream int) *Outputs {
	out := &Outputs{BuiltIns: map[grammar.BuiltIn][]ir.Value{}, Discarded: l.discarded(), probe: l.probe}
	for _, v := range l.variables() {
		if v.Storage != grammar.StorageClassOutput {
			continue
		}
		l.in = l.module.Def(v.ID)
		m, p := l.mapPorts(v), l.value(v.ID).at
		cells := p.storage.load(l, p, m.leaves)
		for i, c := range cells {
			at := m.ports[i]
			if !at.isBuiltIn || l.writesBuiltIn(v, at.builtIn) {
				if streamOf(v) != stream {
					c.flaw = diagnose.Flaw{}
				}
				c.flaw = l.checkOutput(at, c)
				out.add(at, c, l.place())
			}
		}
		out.Captured = append(out.Captured, l.capture(v, cells)...)
	}
	slices.SortStableFunc(out.Values, func(a, b Output) int {
		return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.Location, b.Location),
			cmp.Compare(a.Component, b.Component))
	})
	return out
}

// wordsOf returns the one or two words as which a scalar passes to the next stage.
func wordsOf(kind Kind, c cell) (words []ir.Value) {
	switch kind {
	case Bits:
		low, high := c.Bits()
		words = append(words, ir.Value(low), ir.Value(high))
	case Float:
		words = append(words, ir.Value(c.Float()))
	case Signed:
		words = append(words, ir.Value(c.Int()))
	default:
		low, _ := c.Bits()
		words = append(words, ir.Value(low))
	}
	return words
}

func (o *Outputs) add(at port, c cell, place diagnose.Place) {
	words := wordsOf(at.Kind, c)
	if at.isBuiltIn {
		o.BuiltIns[at.builtIn] = append(o.BuiltIns[at.builtIn], words...)
		return
	}
	for i, word := range words {
		o.Values = append(o.Values, Output{at.Location, at.Component + i, at.index, at.Kind, word, c.flaw, place})
	}
}
