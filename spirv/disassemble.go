package spirv

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// Disassemble returns one instruction as assembly text, for people to read.
func (m *Module) Disassemble(in *Instruction) string {
	var parts []string
	if in.Result != 0 {
		parts = append(parts, m.friendly(in.Result), "=")
	}
	parts = append(parts, in.Op.String())
	if in.typeID != 0 {
		parts = append(parts, m.friendly(in.typeID))
	}
	// A malformed instruction is shown up to its fault.
	_ = m.walk(in, func(kind grammar.Kind, words []uint32) {
		parts = append(parts, m.formatOperand(in, kind, words))
	})
	return strings.Join(parts, " ")
}

// friendly spells an ID as the assembly text did, or else by what a binary module says of it.
func (m *Module) friendly(id ID) string {
	d := m.def(id)
	switch {
	case m.labels != nil:
	case d.name != "":
		name, _, _ := strings.Cut(d.name, "(")
		return "%" + name
	case d.typ != nil && d.typ.Kind >= Void && d.typ.Kind <= Matrix:
		return "%" + d.typ.String()
	case d.known && d.inst.Op == grammar.OpConstant:
		return "%" + d.inst.Type.String() + "_" + formatScalar(d.inst.Type, d.bits)
	}
	return m.reference(id)
}

func (m *Module) formatOperand(in *Instruction, kind grammar.Kind, words []uint32) string {
	switch {
	case isID(kind):
		return m.friendly(ID(words[0]))
	case kind == grammar.KindLiteralString:
		return strconv.Quote(decodeString(words))
	case kind == grammar.KindLiteralFloat:
		return fmt.Sprint(math.Float32frombits(words[0]))
	case kind == grammar.KindLiteralContextDependentNumber:
		t := m.literalType(in)
		return formatScalar(t, literalBits(t, words))
	case kind == grammar.KindLiteralExtInstInteger:
		return m.setKind(in.ID(0)).Format(words[0])
	case kind == grammar.KindLiteralSpecConstantOpInteger:
		return strings.TrimPrefix(grammar.Op(words[0]).String(), "Op")
	}
	return kind.Format(words[0])
}
