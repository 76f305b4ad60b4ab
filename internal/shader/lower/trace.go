package lower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Instrumented returns the shader to lower with a probe of log, which may be nil. Checking can make it need more
// workgroup memory. others are the rest of a graphics pipeline's stages, with whose stores its loads could race.
func (s *Shader) Instrumented(log *diagnose.Log, others ...*Shader) *Shader {
	if s == nil || !log.Checks() {
		return s
	}
	log.Expect(s.Entry)
	checked := *s
	checked.planWatching()
	for _, other := range others {
		checked.othersWrite = checked.othersWrite || other != nil && other.SideEffects
	}
	return &checked
}

// NewProbe returns the Config.Probe that reports to log, or nil if log is. inputs and helper are as in Config.
func (s *Shader) NewProbe(log *diagnose.Log, b *ir.Builder, inputs Inputs, helper ir.Bool) *diagnose.Probe {
	if log == nil {
		return nil
	}
	zero, inputs := b.Int(0), s.arrange(inputs)
	word := func(which grammar.BuiltIn, component int) ir.Int {
		return cmp.Or(ir.Int(inputs.BuiltIn(which, component, Interpolation{})), zero)
	}
	who := diagnose.Identity{
		Stage: s.Entry.Stage(), ID: [3]ir.Int{zero, zero, zero}, Primitive: zero, Real: b.Bool(true),
	}
	switch who.Stage {
	case spirv.Vertex:
		who.ID[0], who.ID[1] = word(grammar.BuiltInVertexIndex, 0), word(grammar.BuiltInInstanceIndex, 0)
	case spirv.TessellationControl, spirv.Geometry:
		who.ID[0], who.ID[1] = word(grammar.BuiltInPrimitiveId, 0), word(grammar.BuiltInInvocationId, 0)
		who.ID[2] = word(grammar.BuiltInInstanceIndex, 0)
	case spirv.TessellationEvaluation: // the caller numbers the patch's vertices, as VertexIndex
		who.ID[0], who.ID[1] = word(grammar.BuiltInPrimitiveId, 0), word(grammar.BuiltInVertexIndex, 0)
		who.ID[2] = word(grammar.BuiltInInstanceIndex, 0)
	case spirv.Fragment:
		for axis := range 2 {
			who.ID[axis] = word(grammar.BuiltInFragCoord, axis).AsFloat().ToInt()
		}
		who.Primitive = word(grammar.BuiltInPrimitiveId, 0)
		if s.PerSample {
			who.ID[2] = word(grammar.BuiltInSampleId, 0)
		}
	default:
		for axis := range who.ID {
			who.ID[axis] = word(grammar.BuiltInGlobalInvocationId, axis)
		}
	}
	if ir.Value(helper).Valid() {
		who.Real = helper.Not()
	}
	return log.NewProbe(b, who)
}

func (l *lowerer) place() diagnose.Place { return diagnose.Place{Module: l.module, Instruction: l.in} }

// spell returns a value as text: vectors, matrices, arrays and structs are lists of their parts.
func (l *lowerer) spell(t *shape, cells []cell) diagnose.Text {
	const maxParts = 16
	if t.count == 0 && len(cells) == 1 {
		return diagnose.Text{}.Scalar(cells[0].Scalar, t.Signed)
	}
	var parts []diagnose.Text
	for i := range min(t.count, maxParts) {
		part, start := t.part(i)
		parts = append(parts, l.spell(part, cells[start:][:len(part.leaves)]))
	}
	if t.count > maxParts {
		parts = append(parts, diagnose.Say("..."))
	}
	return diagnose.Text{}.List(parts...)
}

// path names what a pointer points to, such as lights[2].color.
func (l *lowerer) path(id spirv.ID) diagnose.Text {
	const maxLinks = 16
	var chains []*spirv.Instruction
	for range maxLinks {
		in := l.module.Def(id)
		if in.Op != grammar.OpAccessChain && in.Op != grammar.OpInBoundsAccessChain {
			break
		}
		chains, id = append(chains, in), in.ID(0)
	}
	text, t := diagnose.Say(l.nameOf(id)), l.value(id).at.shape
	for _, chain := range slices.Backward(chains) {
		for _, operand := range chain.Args[1:] {
			index := l.value(spirv.ID(operand)).cells[0]
			n, known := index.Constant()
			switch {
			case t.Kind == spirv.Struct:
				text, t = text.Say("."+cmp.Or(t.Members[n].Name, fmt.Sprint("_", n))), t.members[n]
			case t.Kind == spirv.Vector && known && n < 4:
				text, t = text.Say("."+"xyzw"[n:n+1]), t.elem
			default:
				text, t = text.Say("[").Scalar(index.Scalar, true).Say("]"), t.elem
			}
		}
	}
	return text
}

func (l *lowerer) nameOf(id spirv.ID) string {
	v := l.module.Variable(id)
	if v != nil {
		return v.Name
	}
	return l.module.Describe(id)
}

func (l *lowerer) traceValue(name diagnose.Text, v value) {
	switch {
	case v.shape == nil || v.shape.handles || v.shape.Kind == spirv.Void:
	case v.shape.bulky():
		l.probe.Step(l.place(), name, diagnose.Say(v.shape.String()))
	default:
		l.probe.Step(l.place(), name, l.spell(v.shape, l.split(v)))
	}
}

// trace adds the step of an instruction that has just been lowered.
func (l *lowerer) trace(in *spirv.Instruction) {
	isNamed := l.module.NameOf(in.Result) != ""
	switch {
	case in.Op == grammar.OpStore:
		l.traceValue(l.path(in.ID(0)), l.operand(1))
	case in.Op == grammar.OpVariable && len(in.Args) > 1:
		l.traceValue(diagnose.Say(l.nameOf(in.Result)), l.operand(1))
	case in.Op == grammar.OpLoad && !isNamed:
		// What a local variable holds was shown when it was stored.
		if l.operand(0).shape.Storage != grammar.StorageClassFunction {
			l.traceValue(l.path(in.ID(0)), l.values[in.Index])
		}
	case in.Result != 0 && !isConstant(in.Op):
		l.traceValue(diagnose.Say(l.nameOf(in.Result)), l.values[in.Index])
	}
}

func (l *lowerer) remark(text string) { l.probe.Step(l.place(), diagnose.Say(text), diagnose.Text{}) }

func (l *lowerer) traceCall(f *spirv.Function) {
	if l.probe.Records() {
		for _, param := range f.Params {
			l.recordResult(param)
		}
		return
	}
	l.remark("call " + f.Name)
	for _, param := range f.Params {
		v := l.values[param.Index]
		if v.shape.Kind == spirv.Pointer && v.shape.Storage == grammar.StorageClassFunction && !v.at.shape.bulky() {
			v = l.view(v.at)
		}
		l.traceValue(diagnose.Say(l.nameOf(param.Result)), v)
	}
}

func (l *lowerer) traceTap(tap filter.Tap) {
	name := diagnose.Say("texel ").Then(intList(tap.Position))
	if ir.Value(tap.Face).Valid() {
		name = name.Say(" face ").Name(tap.Face, "+X", "-X", "+Y", "-Y", "+Z", "-Z")
	}
	name = name.Say(" layer ").Int(tap.Layer).Say(" level ").Int(tap.Level)
	if ir.Value(tap.Lod).Valid() {
		name = name.Say(" (lod ").Float(tap.Lod).Say(")")
	}
	var channels []diagnose.Text
	for _, word := range tap.Texel {
		switch {
		case !word.Valid():
		case tap.Integer:
			channels = append(channels, diagnose.Text{}.Scalar(numeric.OfInt(ir.Int(word)), l.in.Type.Scalar().Signed))
		default:
			channels = append(channels, diagnose.Text{}.Float(ir.Float(word)))
		}
	}
	l.probe.Step(l.place(), name.Say(" weight ").Float(tap.Weight), diagnose.Text{}.List(channels...))
}

func intList(words []ir.Int) diagnose.Text {
	items := make([]diagnose.Text, len(words))
	for i, word := range words {
		items[i] = diagnose.Text{}.Int(word)
	}
	return diagnose.Text{}.List(items...)
}

func (l *lowerer) debugPrintf(in *spirv.Instruction) {
	if !l.probe.Prints() || len(in.Args) <= extOperand {
		return
	}
	var args [][]numeric.Scalar
	for i := extOperand + 1; i < len(in.Args); i++ {
		args = append(args, scalarsOf(l.split(l.operand(i))))
	}
	text, err := diagnose.Printf(l.module.Text(in.ID(extOperand)), args)
	l.failOn(err)
	l.unlessHelper(func() { l.probe.Print(l.place(), text) })
}
