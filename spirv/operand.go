package spirv

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// withoutResult returns the grammar of an instruction's Args.
func withoutResult(syntax []grammar.Operand) []grammar.Operand {
	for len(syntax) > 0 && (syntax[0].Kind == grammar.KindIdResultType || syntax[0].Kind == grammar.KindIdResult) {
		syntax = syntax[1:]
	}
	return syntax
}

func isID(kind grammar.Kind) bool {
	return kind == grammar.KindIdRef || kind == grammar.KindIdScope || kind == grammar.KindIdMemorySemantics
}

// extendedKind returns the enumeration of an extended instruction set, or zero.
func extendedKind(set string) grammar.Kind {
	switch {
	case set == SetGLSL:
		return grammar.KindGLSL
	case set == SetDebugPrintf:
		return grammar.KindPrintf
	case strings.HasPrefix(set, "NonSemantic.Shader.DebugInfo."):
		return grammar.KindDebug
	}
	return 0
}

// setKind is extendedKind for the import id, which is decoded only once.
func (m *Module) setKind(id ID) grammar.Kind {
	d := m.def(id)
	if d.inst != nil && d.inst.Op == grammar.OpExtInstImport {
		return grammar.Kind(d.bits)
	}
	return 0
}

// parameters returns the operands that follow an enumerant, or the bits of a mask.
func parameters(kind grammar.Kind, value uint32) ([]grammar.Operand, error) {
	if list, known := kind.Parameters(value); known || kind == grammar.KindSourceLanguage {
		return list, nil
	}
	if kind.Category() != grammar.BitEnum {
		return nil, fmt.Errorf("unknown %v %d", kind, value)
	}
	var all []grammar.Operand
	for ; value != 0; value &= value - 1 {
		list, known := kind.Parameters(value & -value)
		if !known {
			return nil, fmt.Errorf("unknown %v bit %#x", kind, value&-value)
		}
		all = append(all, list...)
	}
	return all, nil
}

// specOperands returns the operands that follow the opcode in an OpSpecConstantOp.
func specOperands(opcode uint32) ([]grammar.Operand, error) {
	op := grammar.Op(opcode)
	syntax, known := op.Operands()
	if !known || uint32(op) != opcode || op == grammar.OpSpecConstantOp || len(syntax)-len(withoutResult(syntax)) != 2 {
		return nil, fmt.Errorf("%v cannot make a specialization constant", op)
	}
	return syntax[2:], nil
}

// walker steps through the operands of one instruction.
type walker struct {
	m    *Module
	in   *Instruction
	rest []uint32
}

type operandVisitor func(kind grammar.Kind, words []uint32)

// walk calls visit for each operand among the Args, or reports how they depart from the grammar.
func (m *Module) walk(in *Instruction, visit operandVisitor) error {
	grammar, _ := in.Op.Operands()
	w := walker{m, in, in.Args}
	if err := w.operands(withoutResult(grammar), visit); err != nil {
		return err
	}
	if len(w.rest) > 0 {
		return fmt.Errorf("too many operands: %d words are left over", len(w.rest))
	}
	return nil
}

func (w *walker) operands(syntax []grammar.Operand, visit operandVisitor) error {
	for _, operand := range syntax {
		if operand.Count == grammar.One && len(w.rest) == 0 {
			return fmt.Errorf("too few operands: %v is missing", operand.Kind)
		}
		for len(w.rest) > 0 {
			if operand.Kind == grammar.KindIdRef {
				visit(grammar.KindIdRef, w.rest[:1])
				w.rest = w.rest[1:]
			} else if err := w.operand(operand.Kind, visit); err != nil {
				return err
			}
			if operand.Count != grammar.Many {
				break
			}
		}
	}
	return nil
}

func (w *walker) operand(kind grammar.Kind, visit operandVisitor) error {
	if kind == grammar.KindPairLiteralIntegerIdRef {
		return w.operands(switchCase, visit)
	}
	if kind.Category() == grammar.Composite {
		return w.operands(kind.Bases(), visit)
	}
	size, err := w.size(kind)
	if err != nil {
		return err
	}
	value := w.rest[0]
	visit(kind, w.rest[:size])
	w.rest = w.rest[size:]

	var more []grammar.Operand
	switch {
	case kind == grammar.KindLiteralSpecConstantOpInteger:
		more, err = specOperands(value)
	case kind == grammar.KindLiteralExtInstInteger:
		return w.extended(value, visit)
	case kind.Category() == grammar.ValueEnum || kind.Category() == grammar.BitEnum:
		more, err = parameters(kind, value)
	}
	if err != nil {
		return err
	}
	return w.operands(more, visit)
}

// switchCase replaces the grammar's pair, whose literal is as wide as the selector.
var switchCase = []grammar.Operand{{Kind: grammar.KindLiteralContextDependentNumber}, {Kind: grammar.KindIdRef}}

// extended takes the operands of GLSL.std.450 by their grammar. Those of a non-semantic set are all IDs,
// which the caller takes; those of any other set have an unknown form.
func (w *walker) extended(number uint32, visit operandVisitor) error {
	set := w.in.ID(0)
	switch {
	case w.m.setKind(set) == grammar.KindGLSL:
		syntax, err := parameters(grammar.KindGLSL, number)
		if err != nil {
			return err
		}
		if len(syntax) != len(w.rest) {
			return fmt.Errorf("%v takes %d operands, not %d", grammar.GLSL(number), len(syntax), len(w.rest))
		}
	case w.m.setKind(set) == 0:
		for ; len(w.rest) > 0; w.rest = w.rest[1:] {
			visit(grammar.KindLiteralInteger, w.rest[:1])
		}
	}
	return nil
}

// size returns the number of words in the next operand.
func (w *walker) size(kind grammar.Kind) (int, error) {
	switch kind {
	case grammar.KindLiteralString:
		for i, word := range w.rest {
			if word>>24 == 0 {
				return i + 1, nil
			}
		}
		return 0, errors.New("a string has no terminating zero")
	case grammar.KindLiteralContextDependentNumber:
		t := w.m.literalType(w.in)
		if t == nil || t.Width == 0 {
			return 0, errors.New("a literal number needs a scalar integer or floating-point type")
		}
		size := (t.Width + 31) / 32
		if size > len(w.rest) {
			return 0, fmt.Errorf("too few operands: a literal of type %v takes %d words", t, size)
		}
		return size, nil
	}
	return 1, nil
}

// literalType returns the type of the numbers in a constant or a switch.
func (m *Module) literalType(in *Instruction) *Type {
	if in.Op == grammar.OpSwitch {
		return m.TypeOf(in.ID(0))
	}
	return in.Type
}

// EachID calls visit with every ID among the Args of an instruction.
func (m *Module) EachID(in *Instruction, visit func(ID)) {
	// The operands were checked when the module was parsed.
	_ = m.walk(in, func(kind grammar.Kind, words []uint32) {
		if isID(kind) {
			visit(ID(words[0]))
		}
	})
}

// Case is one case of an OpSwitch.
type Case struct {
	Value  uint64 // zero-extended from the selector's width
	Target ID
}

// Cases returns the cases of an OpSwitch, without its default.
func (m *Module) Cases(in *Instruction) []Case {
	var cases []Case
	selector := m.literalType(in)
	for rest := in.Args[2:]; len(rest) > 0; {
		size := (selector.Width + 31) / 32
		cases = append(cases, Case{literalBits(selector, rest), ID(rest[size])})
		rest = rest[size+1:]
	}
	return cases
}

func literalBits(t *Type, words []uint32) uint64 {
	if t.Width > 32 {
		return uint64(words[0]) | uint64(words[1])<<32
	}
	return truncate(uint64(words[0]), t.Width)
}

func truncate(bits uint64, width int) uint64 { return bits & (1<<width - 1) }

func signExtend(bits uint64, width int) int64 { return int64(bits) << (64 - width) >> (64 - width) }

func decodeString(words []uint32) string {
	text := make([]byte, 0, 64)
	for _, word := range words {
		for range 4 {
			if byte(word) == 0 {
				return string(text)
			}
			text, word = append(text, byte(word)), word>>8
		}
	}
	return string(text)
}
