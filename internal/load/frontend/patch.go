package frontend

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// A patch is a set of changes to a module, from which it writes a new one.
type patch struct {
	*spirv.Module
	bound    uint32
	before   map[int32][]uint32 // the code to add, by the index of the instruction that follows it
	replaced map[int32][]uint32
	// decorated finds a decoration's instruction.
	decorated map[decoration]*spirv.Instruction
}

// whole stands in place of the index of a member or a component.
const whole = -1

// A decoration is of a whole ID, or of a struct's member.
type decoration struct {
	target spirv.ID
	member int
	kind   grammar.Decoration
}

func newPatch(m *spirv.Module) *patch {
	p := &patch{m, uint32(m.Bound), map[int32][]uint32{}, map[int32][]uint32{}, map[decoration]*spirv.Instruction{}}
	for i := range m.Instructions {
		in := &m.Instructions[i]
		switch in.Op {
		case grammar.OpDecorate, grammar.OpDecorateString:
			p.decorated[decoration{in.ID(0), whole, grammar.Decoration(in.Args[1])}] = in
		case grammar.OpMemberDecorate:
			p.decorated[decoration{in.ID(0), int(in.Args[1]), grammar.Decoration(in.Args[2])}] = in
		}
	}
	return p
}

func encode(op grammar.Op, operands ...uint32) []uint32 {
	return append([]uint32{uint32(len(operands)+1)<<16 | uint32(op)}, operands...)
}

func (p *patch) newID() uint32 {
	p.bound++
	return p.bound - 1
}

func (p *patch) replace(in *spirv.Instruction, code ...[]uint32) {
	p.replaced[in.Index] = slices.Concat(code...)
}

func (p *patch) insertBefore(in *spirv.Instruction, code ...[]uint32) {
	p.before[in.Index] = append(p.before[in.Index], slices.Concat(code...)...)
}

// first returns the first instruction that is wanted. Every section that is asked for has one.
func (p *patch) first(wanted func(*spirv.Instruction) bool) *spirv.Instruction {
	for i := range p.Instructions {
		if wanted(&p.Instructions[i]) {
			return &p.Instructions[i]
		}
	}
	return &p.Instructions[len(p.Instructions)-1]
}

func isNot(ops ...grammar.Op) func(*spirv.Instruction) bool {
	return func(in *spirv.Instruction) bool { return !slices.Contains(ops, in.Op) }
}

func (p *patch) addCapability(c grammar.Capability) {
	if !slices.Contains(p.Capabilities, c) {
		p.insertBefore(&p.Instructions[0], encode(grammar.OpCapability, uint32(c)))
	}
}

func (p *patch) addExtension(name string) {
	if !slices.Contains(p.Extensions, name) {
		p.insertBefore(p.first(isNot(grammar.OpCapability)), encode(grammar.OpExtension, grammar.EncodeString(name)...))
	}
}

func (p *patch) note(c spirv.Convention) {
	debug := p.first(isNot(grammar.OpCapability, grammar.OpExtension, grammar.OpExtInstImport, grammar.OpMemoryModel,
		grammar.OpEntryPoint, grammar.OpExecutionMode, grammar.OpExecutionModeId))
	p.insertBefore(debug, encode(grammar.OpSourceExtension, grammar.EncodeString(string(c))...))
}

// declare adds a type, a constant or a variable after the module's own.
func (p *patch) declare(code []uint32) {
	p.insertBefore(p.first(func(in *spirv.Instruction) bool { return in.Op == grammar.OpFunction }), code)
}

func (p *patch) newFloat(t *spirv.Type, x float32) uint32 {
	id := p.newID()
	p.declare(encode(grammar.OpConstant, uint32(t.ID), id, math.Float32bits(x)))
	return id
}

// decorate adds a decoration, or replaces the one of its kind.
func (p *patch) decorate(d decoration, operands ...uint32) {
	op, head := grammar.OpDecorate, []uint32{uint32(d.target), uint32(d.kind)}
	if d.member != whole {
		op = grammar.OpMemberDecorate
		head = []uint32{uint32(d.target), uint32(d.member), uint32(d.kind)}
	} else if d.kind == grammar.DecorationUserSemantic {
		op = grammar.OpDecorateString
	}
	code := encode(op, append(head, operands...)...)
	if old := p.decorated[d]; old != nil {
		p.replace(old, code)
		return
	}
	p.insertBefore(p.first(func(in *spirv.Instruction) bool { return p.Type(in.Result) != nil }), code)
}

func (p *patch) undecorate(d decoration) {
	if old := p.decorated[d]; old != nil {
		p.replace(old)
	}
}

// loads calls visit with each load of a variable, and with the constant index of the part that it loads, or whole.
func (p *patch) loads(v *spirv.Variable, visit func(load *spirv.Instruction, part int)) {
	for i := range p.Instructions {
		load := &p.Instructions[i]
		if load.Op != grammar.OpLoad {
			continue
		}
		pointer := p.Def(load.ID(0))
		isChain := pointer.Op == grammar.OpAccessChain || pointer.Op == grammar.OpInBoundsAccessChain
		if pointer.Result == v.ID {
			visit(load, whole)
		} else if isChain && pointer.ID(0) == v.ID && len(pointer.Args) == 2 {
			if index, isConstant := p.Scalar(pointer.ID(1)); isConstant {
				visit(load, int(index))
			}
		}
	}
}

// loadAs returns a load that gives its value a new ID, which leaves its own for what is made of the value.
func (p *patch) loadAs(load *spirv.Instruction) (code []uint32, id uint32) {
	id = p.newID()
	return encode(grammar.OpLoad, append([]uint32{uint32(load.Type.ID), id}, load.Args...)...), id
}

// binary returns the changed module.
func (p *patch) binary() []byte {
	const magic = 0x07230203
	words := []uint32{magic, uint32(p.Version.Major)<<16 | uint32(p.Version.Minor)<<8, 0, p.bound, 0}
	for i := range p.Instructions {
		in := &p.Instructions[i]
		words = append(words, p.before[in.Index]...)
		if code, isReplaced := p.replaced[in.Index]; isReplaced {
			words = append(words, code...)
			continue
		}
		var operands []uint32
		if in.Type != nil {
			operands = append(operands, uint32(in.Type.ID))
		}
		if in.Result != 0 {
			operands = append(operands, uint32(in.Result))
		}
		words = append(words, encode(in.Op, append(operands, in.Args...)...)...)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, words) // words always encode
	return data
}
