package spirv

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// Assemble turns the assembly text of one module into a little-endian binary, as spirv-as does,
// without checking it further. The version applies unless the text's header gives one.
func Assemble(name string, text []byte, version Version) ([]byte, error) {
	if err := checkSize(name, int64(len(text))); err != nil {
		return nil, err
	}
	listings, err := assemble(name, text, version)
	if err != nil {
		return nil, err
	}
	if len(listings) > 1 {
		return nil, fmt.Errorf("%s: the text holds %d modules, not one", name, len(listings))
	}
	return binary.Append(nil, binary.LittleEndian, listings[0].words)
}

func assemble(name string, data []byte, version Version) ([]listing, error) {
	text, err := textfile.Decode(data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s: not SPIR-V: it is neither assembly text nor a binary that starts with %#08x",
			name, magic)
	}
	l := newLexer(string(text))
	if l.next.text == "" {
		return nil, fmt.Errorf("%s: not SPIR-V: the file holds no instructions", name)
	}
	var listings []listing
	for l.next.text != "" {
		a := assembler{lexer: l, ids: map[string]ID{}, facts: []idFacts{{}}}
		a.labels = []string{""}
		if err := a.module(cmp.Or(l.next.version, version)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, a.current.line, err)
		}
		listings = append(listings, a.listing)
	}
	return listings, nil
}

// assembler encodes one module. IDs are numbered in order of first appearance.
type assembler struct {
	*lexer
	listing
	ids   map[string]ID
	facts []idFacts // by ID

	current token
	op      grammar.Op
	start   int    // of the instruction, in words
	result  string // its result, until that is encoded
	raw     bool   // a "!" word has been seen, so the grammar no longer applies
}

// idFacts holds what later literals depend on.
type idFacts struct {
	number numberType   // of a scalar type, or a value of one
	set    grammar.Kind // of an extended instruction set
}

func (a *assembler) module(version Version) error {
	a.words = []uint32{magic, uint32(version.Major)<<16 | uint32(version.Minor)<<8, 0, 0, 0}
	a.next.opens = false
	for count := 0; a.next.text != "" && !a.next.opens; count++ {
		if err := a.instruction(); err != nil {
			return err
		}
		if count == maxInstructions {
			return fmt.Errorf("the module is past the limit of %d instructions", maxInstructions)
		}
	}
	a.words[3] = uint32(len(a.labels))
	return nil
}

func (a *assembler) advance() string {
	a.current = a.take()
	return a.current.text
}

func (a *assembler) instruction() error {
	a.start, a.result, a.raw = len(a.words), "", false
	line := a.next.line
	err := a.encode()
	for len(a.lines) < len(a.words) {
		a.lines = append(a.lines, line)
	}
	return err
}

func (a *assembler) encode() error {
	if a.next.text[0] == '!' {
		return a.rawOperands()
	}
	if a.after.text == "=" {
		a.result = a.advance()
		a.advance()
	}
	var known bool
	name := a.advance()
	if a.op, known = grammar.ParseOp(name); !known {
		return unknownOpcode(name)
	}
	a.words = append(a.words, 0)
	syntax, _ := a.op.Operands()
	if err := a.operands(syntax); err != nil {
		return fmt.Errorf("%v: %w", a.op, err)
	}
	if a.raw {
		if err := a.rawOperands(); err != nil {
			return fmt.Errorf("%v: %w", a.op, err)
		}
	}
	size := len(a.words) - a.start
	switch {
	case a.result != "":
		return fmt.Errorf("%v has no result to call %s", a.op, shorten(a.result))
	case !a.atInstruction() && a.next.text[0] != '!':
		return fmt.Errorf("%v: expected the next instruction, found %q", a.op, shorten(a.advance()))
	case size > math.MaxUint16:
		return fmt.Errorf("%v: its %d words are past the limit of %d", a.op, size, math.MaxUint16)
	}
	a.words[a.start] = uint32(size)<<16 | uint32(a.op)
	a.record(a.words[a.start+1:], len(syntax)-len(withoutResult(syntax)))
	return nil
}

func unknownOpcode(name string) error {
	if strings.HasPrefix(name, "Op") {
		return fmt.Errorf("unknown instruction %q", shorten(name))
	}
	return fmt.Errorf("expected a SPIR-V instruction such as OpCapability, found %q", shorten(name))
}

// record notes the facts about an instruction's result. Its first resultWords operands are result type and result.
func (a *assembler) record(args []uint32, resultWords int) {
	switch {
	case a.raw && len(args) < 3:
	case resultWords == 2:
		a.fact(args[1]).number = a.fact(args[0]).number
	case a.op == grammar.OpExtInstImport:
		a.fact(args[0]).set = extendedKind(decodeString(args[1:]))
	case a.op == grammar.OpTypeInt && args[1] >= 1 && args[1] <= 64:
		a.fact(args[0]).number = numberType{width: int(args[1]), signed: args[2] != 0}
	case a.op == grammar.OpTypeFloat && (args[1] == 16 || args[1] == 32 || args[1] == 64):
		a.fact(args[0]).number = numberType{width: int(args[1]), float: true}
	}
}

func (a *assembler) fact(id uint32) *idFacts {
	if id >= uint32(len(a.facts)) {
		return new(idFacts)
	}
	return &a.facts[id]
}

func (a *assembler) operands(syntax []grammar.Operand) error {
	for _, operand := range syntax {
		if operand.Kind == grammar.KindIdResult {
			if a.result == "" {
				return errors.New("it needs `%name =` in front, for its result")
			}
			if err := a.id(a.result); err != nil {
				return err
			}
			a.result = ""
			continue
		}
		if operand.Count == grammar.One && !a.raw && a.atInstruction() {
			return fmt.Errorf("too few operands: %v is missing", operand.Kind)
		}
		for !a.raw && !a.atInstruction() {
			if err := a.operand(operand.Kind); err != nil {
				return err
			}
			if operand.Count != grammar.Many {
				break
			}
		}
	}
	return nil
}

func (a *assembler) operand(kind grammar.Kind) error {
	switch {
	case a.next.text[0] == '!':
		a.raw = true
		return a.number(a.advance()[1:], uint32Literal)
	case kind == grammar.KindPairLiteralIntegerIdRef:
		return a.operands(switchCase)
	case kind.Category() == grammar.Composite:
		return a.operands(kind.Bases())
	case kind.Category() == grammar.Id:
		return a.id(a.advance())
	case kind.Category() == grammar.Literal:
		return a.literal(kind, a.advance())
	}
	return a.enumerant(kind, a.advance())
}

// rawOperands takes IDs, strings and numbers up to the next instruction, with no regard to the grammar.
func (a *assembler) rawOperands() (err error) {
	for err == nil && !a.atInstruction() {
		text := a.advance()
		switch text[0] {
		case '!':
			err = a.number(text[1:], uint32Literal)
		case '%':
			err = a.id(text)
		case '"':
			err = a.literal(grammar.KindLiteralString, text)
		default:
			err = a.number(text, numberType{width: 32, float: strings.Contains(text, "."), signed: text[0] == '-'})
		}
	}
	if err == nil && len(a.words) == a.start {
		return unknownOpcode(a.advance())
	}
	return err
}

func (a *assembler) id(text string) error {
	label, ok := strings.CutPrefix(text, "%")
	if !ok || label == "" {
		return fmt.Errorf("expected an ID such as %%name, found %q", shorten(text))
	}
	id, seen := a.ids[label]
	if !seen {
		id = ID(len(a.labels))
		if id >= maxBound {
			return fmt.Errorf("the module is past the limit of %d IDs", maxBound)
		}
		a.ids[label] = id
		a.labels = append(a.labels, label)
		a.facts = append(a.facts, idFacts{})
	}
	a.words = append(a.words, uint32(id))
	return nil
}

func (a *assembler) number(text string, t numberType) (err error) {
	a.words, err = appendNumber(a.words, text, t)
	return err
}

func (a *assembler) literal(kind grammar.Kind, text string) error {
	switch kind {
	case grammar.KindLiteralString:
		contents, ok := unquote(text)
		if !ok {
			return fmt.Errorf("expected a string in double quotes, found %q", shorten(text))
		}
		a.words = append(a.words, grammar.EncodeString(contents)...)
		return nil
	case grammar.KindLiteralFloat:
		return a.number(text, float32Literal)
	case grammar.KindLiteralContextDependentNumber:
		// The first operand is a constant's type, or a switch's selector.
		t := a.fact(a.words[a.start+1]).number
		if t.width == 0 {
			return errors.New("a literal number needs a scalar integer or floating-point type, declared before it")
		}
		return a.number(text, t)
	case grammar.KindLiteralExtInstInteger:
		number, known := a.fact(a.words[len(a.words)-1]).set.Parse(text)
		if known {
			a.words = append(a.words, number)
			return nil
		}
		if !isNumber(text) {
			return fmt.Errorf("unknown extended instruction %q", shorten(text))
		}
	case grammar.KindLiteralSpecConstantOpInteger:
		return a.specOperation(text)
	}
	return a.number(text, uint32Literal)
}

func (a *assembler) specOperation(name string) error {
	op, known := grammar.ParseOp("Op" + name)
	if !known {
		return fmt.Errorf("unknown operation %q", shorten(name))
	}
	syntax, err := specOperands(uint32(op))
	if err != nil {
		return err
	}
	a.words = append(a.words, uint32(op))
	return a.operands(syntax)
}

func (a *assembler) enumerant(kind grammar.Kind, text string) error {
	var value uint32
	for name := range strings.SplitSeq(text, "|") {
		bits, known := kind.Parse(name)
		if !known || name != text && kind.Category() != grammar.BitEnum {
			return fmt.Errorf("unknown %v %q", kind, shorten(text))
		}
		value |= bits
	}
	syntax, err := parameters(kind, value)
	if err != nil {
		return err
	}
	a.words = append(a.words, value)
	return a.operands(syntax)
}
