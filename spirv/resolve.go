package spirv

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// resolver checks a module's instructions and builds its types, variables and functions, in one pass.
type resolver struct {
	*Module
	in  *Instruction
	err error // the first fault found among the operands of in

	declaring   bool // a type has been seen, so annotations are over
	memberNotes map[ID][]memberNote
	decorated   int
	entryPoints []*Instruction
	modes       map[ID][]Mode

	function   *Function
	start      int32 // the index of its OpFunction
	block      *Block
	blockStart int32       // the index of the first instruction after its label
	mentioned  []*Function // by definition, the last function to mention a global variable

	position int32
	texts    map[ID]string
	source   *source // what a continuation adds to
}

// memberNote is a name or decorations for a member of a struct that is yet to be declared.
type memberNote struct {
	in          *Instruction
	member      uint32
	decorations Decorations
}

func (m *Module) resolve() error {
	r := resolver{
		Module: m, memberNotes: map[ID][]memberNote{}, modes: map[ID][]Mode{}, texts: map[ID]string{},
		mentioned: make([]*Function, len(m.defs)),
	}
	for i := range m.Instructions {
		r.in = &m.Instructions[i]
		if err := r.instruction(r.in); err != nil {
			return m.Errorf(r.in, "%w", err)
		}
	}
	if r.function != nil {
		return fmt.Errorf("%s: truncated SPIR-V: it ends inside function %s", m.Name, m.Describe(r.function.ID))
	}
	r.nameAll()
	if err := r.checkCalls(); err != nil {
		return err
	}
	return r.resolveEntryPoints()
}

func (r *resolver) instruction(in *Instruction) error {
	if in.typeID != 0 {
		in.Type = r.Type(in.typeID)
		if in.Type == nil {
			return fmt.Errorf("%s is not a type declared before it", r.reference(in.typeID))
		}
	}
	if err := r.walk(in, r.checkOperand); r.err != nil || err != nil {
		return cmp.Or(r.err, err)
	}
	r.noteDebugInfo(in)
	if r.function != nil {
		return r.local(in)
	}
	return r.global(in)
}

func (r *resolver) checkOperand(kind grammar.Kind, words []uint32) {
	if !isID(kind) || r.err != nil {
		return
	}
	id := ID(words[0])
	d := r.def(id)
	switch {
	case d.inst == nil:
		r.err = fmt.Errorf("%s is not defined", r.reference(id))
	case d.inst.Index >= r.in.Index && d.typ == nil && !r.mayLookAhead(d.inst):
		r.err = fmt.Errorf("%s is used before its definition", r.reference(id))
	case r.function == nil || r.isDebugInfo(r.in):
	case d.owner != 0 && int(d.owner) != len(r.Functions):
		r.err = fmt.Errorf("%s belongs to another function", r.reference(id))
	case d.variable != nil && r.mentioned[r.index[id]] != r.function:
		r.mentioned[r.index[id]] = r.function
		r.function.variables = append(r.function.variables, d.variable)
	}
}

// mayLookAhead reports whether the current instruction may use the result of a later one.
func (r *resolver) mayLookAhead(later *Instruction) bool {
	switch {
	case r.isDebugInfo(r.in), r.in.Op == grammar.OpTypeForwardPointer:
		return true
	case r.function != nil:
		return r.in.Op == grammar.OpPhi || later.Op == grammar.OpLabel || later.Op == grammar.OpFunction
	}
	return r.in.Result == 0
}

func (m *Module) isDebugInfo(in *Instruction) bool {
	return (in.Op == grammar.OpExtInst || in.Op == grammar.OpExtInstWithForwardRefsKHR) &&
		m.setKind(in.ID(0)) == grammar.KindDebug
}

func (r *resolver) global(in *Instruction) error {
	switch in.Op {
	case grammar.OpCapability:
		r.Capabilities = append(r.Capabilities, grammar.Capability(in.Args[0]))
	case grammar.OpExtension:
		r.Extensions = append(r.Extensions, decodeString(in.Args))
	case grammar.OpExtInstImport:
		r.def(in.Result).bits = uint64(extendedKind(decodeString(in.Args)))
	case grammar.OpEntryPoint:
		r.entryPoints = append(r.entryPoints, in)
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		r.modes[in.ID(0)] = append(r.modes[in.ID(0)], Mode{grammar.ExecutionMode(in.Args[1]), in.Args[2:]})
	case grammar.OpName:
		d := r.def(in.ID(0))
		d.name, d.named = decodeString(in.Args[1:]), true
	case grammar.OpMemberName, grammar.OpDecorate, grammar.OpDecorateId, grammar.OpDecorateString,
		grammar.OpMemberDecorate, grammar.OpMemberDecorateString, grammar.OpGroupDecorate,
		grammar.OpGroupMemberDecorate:
		return r.annotate(in)
	case grammar.OpVariable:
		return r.declareVariable(in)
	case grammar.OpFunction:
		return r.beginFunction(in)
	case grammar.OpNop, grammar.OpMemoryModel, grammar.OpString, grammar.OpSource, grammar.OpSourceContinued,
		grammar.OpSourceExtension, grammar.OpModuleProcessed, grammar.OpLine, grammar.OpNoLine,
		grammar.OpDecorationGroup, grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
	default:
		return r.declare(in)
	}
	return nil
}

func (r *resolver) declare(in *Instruction) error {
	name := in.Op.String()
	switch {
	case strings.HasPrefix(name, "OpType"):
		r.declaring = true
		return r.declareType(in)
	case in.Type != nil && (in.Op == grammar.OpUndef || in.Op == grammar.OpPoisonKHR ||
		strings.Contains(name, "Constant")):
		return r.declareConstant(in)
	}
	return unsupported.Feature("outside a function, this instruction")
}

func (r *resolver) annotate(in *Instruction) error {
	if r.declaring {
		return errors.New("decorations and member names must come before all types")
	}
	note := func(id ID, member uint32, list Decorations) {
		r.memberNotes[id] = append(r.memberNotes[id], memberNote{in, member, list})
	}
	target := r.def(in.ID(0))
	r.decorated += len(in.Args) * (1 + len(target.decorations))
	if r.decorated > maxDecorations {
		return fmt.Errorf("the module is past the limit of %d words of decoration", maxDecorations)
	}
	switch in.Op {
	case grammar.OpMemberName:
		note(in.ID(0), in.Args[1], nil)
	case grammar.OpMemberDecorate, grammar.OpMemberDecorateString:
		note(in.ID(0), in.Args[1], Decorations{{grammar.Decoration(in.Args[2]), in.Args[3:]}})
	case grammar.OpGroupDecorate:
		group := target.decorations
		for _, id := range in.Args[1:] {
			d := r.def(ID(id))
			d.decorations = append(d.decorations, group...)
		}
	case grammar.OpGroupMemberDecorate:
		for pair := in.Args[1:]; len(pair) > 0; pair = pair[2:] {
			note(ID(pair[0]), pair[1], target.decorations)
		}
	default:
		target.decorations = append(target.decorations, Decoration{grammar.Decoration(in.Args[1]), in.Args[2:]})
	}
	return nil
}

func checkVariable(in *Instruction) error {
	storage := grammar.StorageClass(in.Args[0])
	if in.Type.Kind != Pointer || in.Type.Storage != storage || in.Type.Elem == nil {
		return fmt.Errorf("its type is not a pointer to %v storage", storage)
	}
	return nil
}

func (r *resolver) declareVariable(in *Instruction) error {
	if err := checkVariable(in); err != nil {
		return err
	}
	if in.Type.Storage == grammar.StorageClassFunction {
		return errors.New("a variable outside a function cannot have Function storage")
	}
	d := r.def(in.Result)
	d.variable = &Variable{ID: in.Result, Storage: in.Type.Storage, Type: in.Type.Elem, Decorations: d.decorations}
	if len(in.Args) > 1 {
		d.variable.Initializer = in.ID(1)
	}
	r.Variables = append(r.Variables, d.variable)
	return nil
}

// nameAll comes last, because debug information follows what it names.
func (r *resolver) nameAll() {
	for _, v := range r.Variables {
		v.Name = r.Describe(v.ID)
		block := v.Type.Innermost()
		if r.NameOf(v.ID) == "" && block.Name != "" {
			v.Name = block.Name
		}
	}
	for _, f := range r.Functions {
		f.Name, _, _ = strings.Cut(r.Describe(f.ID), "(")
	}
}
