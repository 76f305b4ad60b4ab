package spirv

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// Position is a place in the shader's source.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// source is the text of a source file, split into lines when one is first asked for.
type source struct {
	parts []string
	once  sync.Once
	lines map[int]string
}

// split numbers the lines as a compiler does, obeying #line.
func (s *source) split() {
	s.lines = map[int]string{}
	number := 1
	for line := range strings.Lines(strings.Join(s.parts, "")) {
		fields := strings.Fields(line)
		if len(fields) > 1 && fields[0] == "#line" {
			if next, err := strconv.Atoi(fields[1]); err == nil {
				number = next
				continue
			}
		}
		s.lines[number] = strings.TrimRight(line, "\r\n")
		number++
	}
}

// Position returns where in the source an instruction comes from; Line is zero if the module does not say.
func (m *Module) Position(in *Instruction) Position {
	if in.position == 0 {
		return Position{}
	}
	return m.positions[in.position-1]
}

// SourceLine returns the text of a line of source, or "" if the module does not hold it.
func (m *Module) SourceLine(p Position) string {
	s := m.sources[p.File]
	if s == nil {
		return ""
	}
	s.once.Do(s.split)
	return s.lines[p.Line]
}

// SourceText returns a source file as its lines are numbered, or "" if the module does not hold it.
func (m *Module) SourceText(file string) string {
	s := m.sources[file]
	if s == nil {
		return ""
	}
	s.once.Do(s.split)
	const longestGap = 1 << 20 // a #line can give any number
	var text strings.Builder
	previous := 0
	for _, number := range slices.Sorted(maps.Keys(s.lines)) {
		if number > previous && number < len(s.lines)+longestGap {
			text.WriteString(strings.Repeat("\n", number-previous-1) + s.lines[number] + "\n")
			previous = number
		}
	}
	return text.String()
}

// Runs reports whether an instruction of a block does something, rather than declare or describe it.
func (m *Module) Runs(in *Instruction) bool {
	switch in.Op {
	case grammar.OpNop, grammar.OpLine, grammar.OpNoLine:
		return false
	case grammar.OpVariable:
		return len(in.Args) > 1
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		set := m.Text(in.ID(0))
		return set == SetGLSL || set == SetDebugPrintf
	}
	return true
}

// Locate names the place of an instruction: its source line, else its line of assembly, else its index.
func (m *Module) Locate(in *Instruction) string {
	p := m.Position(in)
	if p.Line > 0 {
		return p.String()
	}
	return m.place(in)
}

// place is where an instruction stands in the module's own file.
func (m *Module) place(in *Instruction) string {
	if in.Line > 0 {
		return Position{File: m.Name, Line: int(in.Line)}.String()
	}
	return fmt.Sprintf("%s: instruction %d", m.Name, in.Index)
}

// Errorf returns an error that names the file, the instruction and the cause.
func (m *Module) Errorf(in *Instruction, format string, args ...any) error {
	place := m.place(in)
	p := m.Position(in)
	if p.Line > 0 {
		place += " (" + p.String() + ")"
	}
	return fmt.Errorf("%s: %s: %w", place, shorten(m.Disassemble(in)), fmt.Errorf(format, args...))
}

func shorten(text string) string {
	const limit = 100
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

// noteDebugInfo takes positions, source text and names from core and non-semantic debug instructions.
func (r *resolver) noteDebugInfo(in *Instruction) {
	switch in.Op {
	case grammar.OpLine:
		r.moveTo(r.fileName(in.ID(0)), uint64(in.Args[1]), uint64(in.Args[2]))
	case grammar.OpNoLine:
		r.position = 0
	case grammar.OpSource:
		if len(in.Args) > 3 {
			r.beginSource(r.fileName(in.ID(2)), decodeString(in.Args[3:]))
		}
	case grammar.OpSourceContinued:
		r.continueSource(decodeString(in.Args))
	case grammar.OpExtInst:
		if r.isDebugInfo(in) {
			r.noteNonSemantic(in)
		}
	}
	in.position = r.position
}

// debugOperand returns operand i of the debug instruction in, or zero if there is none.
func (r *resolver) debugOperand(in *Instruction, i int) ID {
	if in == nil || in.Index > r.in.Index || !r.isDebugInfo(in) || 2+i >= len(in.Args) {
		return 0
	}
	return in.ID(2 + i)
}

func (r *resolver) noteNonSemantic(in *Instruction) {
	operand := func(i int) ID { return r.debugOperand(in, i) }
	// A source's file name, and the name of a variable or function, are its first operand.
	nameOfFirst := func() ID { return r.debugOperand(r.Def(operand(0)), 0) }
	switch grammar.Debug(in.Args[1]) {
	case grammar.DebugSource:
		text := r.cachedText(operand(1))
		if text != "" {
			r.beginSource(r.fileName(operand(0)), text)
		}
	case grammar.DebugSourceContinued:
		r.continueSource(r.cachedText(operand(0)))
	case grammar.DebugLine:
		line, _ := r.Scalar(operand(1))
		column, _ := r.Scalar(operand(3))
		r.moveTo(r.fileName(nameOfFirst()), line, column)
	case grammar.DebugNoLine:
		r.position = 0
	case grammar.DebugDeclare, grammar.DebugFunctionDefinition:
		r.suggestName(operand(1), nameOfFirst())
	case grammar.DebugValue:
		isWhole := operand(3) == 0
		if isWhole && r.def(operand(1)).owner != 0 {
			r.suggestName(operand(1), nameOfFirst())
		}
	case grammar.DebugGlobalVariable:
		if r.Variable(operand(7)) != nil && r.Variable(operand(7)).Type.Kind != Struct {
			r.suggestName(operand(7), operand(0))
		}
	}
}

func (r *resolver) suggestName(id, text ID) {
	d := r.def(id)
	if d.inst != nil && !d.named && r.cachedText(text) != "" {
		d.name, d.named = r.cachedText(text), true
	}
}

// cachedText is Text for strings that many instructions share.
func (r *resolver) cachedText(id ID) string {
	text, ok := r.texts[id]
	if !ok {
		text = r.Text(id)
		r.texts[id] = text
	}
	return text
}

func (r *resolver) fileName(id ID) string {
	name := r.cachedText(id)
	if name != "" {
		return name
	}
	return r.Name
}

func (r *resolver) moveTo(file string, line, column uint64) {
	r.positions = append(r.positions, Position{file, clampSize(line), clampSize(column)})
	r.position = int32(len(r.positions))
}

func (r *resolver) beginSource(file, text string) {
	if r.sources == nil {
		r.sources = map[string]*source{}
	}
	r.source = &source{parts: []string{text}}
	r.sources[file] = r.source
}

func (r *resolver) continueSource(text string) {
	if r.source != nil {
		r.source.parts = append(r.source.parts, text)
	}
}
