package spirv

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/spv"
)

// withoutResult returns the grammar of an instruction's Args.
func withoutResult(grammar []spv.Operand) []spv.Operand {
	for len(grammar) > 0 && (grammar[0].Kind == spv.KindIdResultType || grammar[0].Kind == spv.KindIdResult) {
		grammar = grammar[1:]
	}
	return grammar
}

func isID(kind spv.Kind) bool {
	return kind == spv.KindIdRef || kind == spv.KindIdScope || kind == spv.KindIdMemorySemantics
}

// extendedKind returns the enumeration of an extended instruction set, or zero.
func extendedKind(set string) spv.Kind {
	switch {
	case set == SetGLSL:
		return spv.KindGLSL
	case set == SetDebugPrintf:
		return spv.KindPrintf
	case strings.HasPrefix(set, "NonSemantic.Shader.DebugInfo."):
		return spv.KindDebug
	}
	return 0
}

// setKind is extendedKind for the import id, which is decoded only once.
func (m *Module) setKind(id ID) spv.Kind {
	if d := m.def(id); d.inst != nil && d.inst.Op == spv.OpExtInstImport {
		return spv.Kind(d.bits)
	}
	return 0
}

// parameters returns the operands that follow an enumerant, or the bits of a mask.
func parameters(kind spv.Kind, value uint32) ([]spv.Operand, error) {
	if list, known := kind.Parameters(value); known || kind == spv.KindSourceLanguage {
		return list, nil
	}
	if kind.Category() != spv.BitEnum {
		return nil, fmt.Errorf("unknown %v %d", kind, value)
	}
	var all []spv.Operand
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
func specOperands(opcode uint32) ([]spv.Operand, error) {
	op := spv.Op(opcode)
	grammar, known := op.Operands()
	if !known || uint32(op) != opcode || op == spv.OpSpecConstantOp || len(grammar)-len(withoutResult(grammar)) != 2 {
		return nil, fmt.Errorf("%v cannot make a specialization constant", op)
	}
	return grammar[2:], nil
}

// walker steps through the operands of one instruction.
type walker struct {
	m    *Module
	in   *Instruction
	rest []uint32
}

type operandVisitor func(kind spv.Kind, words []uint32)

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

func (w *walker) operands(grammar []spv.Operand, visit operandVisitor) error {
	for _, operand := range grammar {
		if operand.Count == spv.One && len(w.rest) == 0 {
			return fmt.Errorf("too few operands: %v is missing", operand.Kind)
		}
		for len(w.rest) > 0 {
			if operand.Kind == spv.KindIdRef {
				visit(spv.KindIdRef, w.rest[:1])
				w.rest = w.rest[1:]
			} else if err := w.operand(operand.Kind, visit); err != nil {
				return err
			}
			if operand.Count != spv.Many {
				break
			}
		}
	}
	return nil
}

func (w *walker) operand(kind spv.Kind, visit operandVisitor) error {
	if kind == spv.KindPairLiteralIntegerIdRef {
		return w.operands(switchCase, visit)
	}
	if kind.Category() == spv.Composite {
		return w.operands(kind.Bases(), visit)
	}
	size, err := w.size(kind)
	if err != nil {
		return err
	}
	value := w.rest[0]
	visit(kind, w.rest[:size])
	w.rest = w.rest[size:]

	var more []spv.Operand
	switch {
	case kind == spv.KindLiteralSpecConstantOpInteger:
		more, err = specOperands(value)
	case kind == spv.KindLiteralExtInstInteger:
		return w.extended(value, visit)
	case kind.Category() == spv.ValueEnum || kind.Category() == spv.BitEnum:
		more, err = parameters(kind, value)
	}
	if err != nil {
		return err
	}
	return w.operands(more, visit)
}

// switchCase replaces the grammar's pair, whose literal is as wide as the selector.
var switchCase = []spv.Operand{{Kind: spv.KindLiteralContextDependentNumber}, {Kind: spv.KindIdRef}}

// extended takes the operands of GLSL.std.450 by their grammar. Those of a non-semantic set are all IDs,
// which the caller takes; those of any other set have an unknown form.
func (w *walker) extended(number uint32, visit operandVisitor) error {
	switch set := w.in.ID(0); {
	case w.m.setKind(set) == spv.KindGLSL:
		grammar, err := parameters(spv.KindGLSL, number)
		if err != nil {
			return err
		}
		if len(grammar) != len(w.rest) {
			return fmt.Errorf("%v takes %d operands, not %d", spv.GLSL(number), len(grammar), len(w.rest))
		}
	case w.m.setKind(set) == 0:
		for ; len(w.rest) > 0; w.rest = w.rest[1:] {
			visit(spv.KindLiteralInteger, w.rest[:1])
		}
	}
	return nil
}

// size returns the number of words in the next operand.
func (w *walker) size(kind spv.Kind) (int, error) {
	switch kind {
	case spv.KindLiteralString:
		for i, word := range w.rest {
			if word>>24 == 0 {
				return i + 1, nil
			}
		}
		return 0, errors.New("a string has no terminating zero")
	case spv.KindLiteralContextDependentNumber:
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
	if in.Op == spv.OpSwitch {
		return m.TypeOf(in.ID(0))
	}
	return in.Type
}

// EachID calls visit with every ID among the Args of an instruction.
func (m *Module) EachID(in *Instruction, visit func(ID)) {
	// The operands were checked when the module was parsed.
	_ = m.walk(in, func(kind spv.Kind, words []uint32) {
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

func appendString(words []uint32, text string) []uint32 {
	for at := 0; at <= len(text); at += 4 {
		var word uint32
		for i := at; i < min(at+4, len(text)); i++ {
			word |= uint32(text[i]) << (8 * (i - at))
		}
		words = append(words, word)
	}
	return words
}
