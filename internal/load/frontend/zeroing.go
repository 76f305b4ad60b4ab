package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// markerPrefix starts the name of a marker. GLSL has no short way to write the zero of an array or a struct, so
// "S s;" becomes "S s, spvrunZeros = s;". That copy shows, in the compiler's output, where s is declared.
const markerPrefix = "spvrunZero"

// zeroingEdits gives zero to each variable that is declared without a value, as WebGL does.
// Many shaders count on it, most of all in loops such as for (float i; i < 9.; i++).
func (w *webGL) zeroingEdits(list tokens) (edits []edit) {
	code := list.code()
	for i := 0; i < len(code); i++ {
		switch word := code.at(i); word {
		case "struct", "uniform":
			open := code.until(i, ";", "{")
			if code.at(open) != "{" {
				continue
			}
			i = code.until(open + 1)
			if word == "struct" && i < len(code) {
				edits = append(edits, w.zeroVariables(code[i:], 1, "")...)
			}
		case ";", "{", "}", ":":
			edits = append(edits, w.zeroDeclaration(code[i+1:])...)
		}
	}
	for i := range list { // in macros too
		if list.matches(i, "for", "(") {
			edits = append(edits, w.zeroDeclaration(list[i+2:])...)
		}
	}
	return edits
}

// zeroDeclaration returns the edits of the declaration that code starts with, if it starts with one.
func (w *webGL) zeroDeclaration(code tokens) []edit {
	if slices.Contains(precisions, code.at(0)) {
		code = code[1:]
	}
	typ := code.at(0)
	alias := w.macros[typ]
	if len(alias) == 1 {
		typ = alias.at(0)
	}
	first, dimensions := code.skipSizes(1)
	switch {
	case !isIdentifier(code.at(first)) || code.at(first+1) == "(":
		return nil
	case plainType.MatchString(typ) && dimensions == 0:
		return w.zeroVariables(code, first, code.at(0)+"(0)")
	case plainType.MatchString(typ) || w.structs[typ]:
		return w.zeroVariables(code, first, "")
	}
	return nil
}

// zeroVariables returns the edits of a declaration's variables, from the one at i on.
// zero is that of their type, or "" if it cannot be written.
func (w *webGL) zeroVariables(code tokens, i int, zero string) (edits []edit) {
	for isIdentifier(code.at(i)) && code[i].directive == code[0].directive {
		name := code.at(i)
		_, isMacro := w.macros[name]
		next, dimensions := code.skipSizes(i + 1)
		if !isMacro && (code.at(next) == "," || code.at(next) == ";") {
			text := " = " + zero
			if zero == "" || dimensions > 0 {
				text = w.markerOf(name, dimensions)
			}
			edits = append(edits, edit{code[next-1].end(), code[next-1].end(), text})
		}
		end := code.until(i, ",", ";")
		if code.at(end) != "," {
			break
		}
		i = end + 1
	}
	return edits
}

// skipSizes passes the sizes of an array, such as [2][N], that start at i.
func (list tokens) skipSizes(i int) (next, dimensions int) {
	for list.at(i) == "[" && list.at(i+1) != "]" {
		i = list.until(i+1) + 1
		dimensions++
	}
	return i, dimensions
}

func (w *webGL) markerOf(name string, dimensions int) string {
	variable := name
	if w.renamed[name] {
		variable += renamedSuffix
	}
	return fmt.Sprintf(", %s%s%s = %s", markerPrefix, name, strings.Repeat("[]", dimensions), variable)
}

// zeroMarked takes the markers out, and gives their variables zero. Outside a loop they have that already, since a
// call starts with zeros. Saying so would clear them twice, and is only for a check that looks for unwritten values.
func (p *patch) zeroMarked(mayBeChecked bool) {
	markers := p.dropMarkers()
	openLoops := map[spirv.ID]bool{} // by their merge blocks, which glslang puts after their bodies
	for i := range p.Instructions {
		in := &p.Instructions[i]
		switch {
		case in.Op == grammar.OpLoopMerge:
			openLoops[in.ID(0)] = true
		case in.Op == grammar.OpLabel:
			delete(openLoops, in.Result)
		case in.Op == grammar.OpStore && markers[in.ID(0)]:
			load := p.Def(in.ID(1))
			p.replace(load)
			p.replace(in)
			if len(openLoops) > 0 || mayBeChecked {
				zero := p.newID()
				p.declare(encode(grammar.OpConstantNull, uint32(load.Type.ID), zero))
				p.replace(in, encode(grammar.OpStore, load.Args[0], zero))
			}
		}
	}
}

// dropMarkers removes the markers' declarations, and returns their IDs.
func (p *patch) dropMarkers() map[spirv.ID]bool {
	markers := map[spirv.ID]bool{}
	for i := range p.Instructions {
		in := &p.Instructions[i]
		if in.Op == grammar.OpVariable && strings.HasPrefix(p.NameOf(in.Result), markerPrefix) {
			markers[in.Result] = true
			p.replace(in)
		}
	}
	isMarker := func(id uint32) bool { return markers[spirv.ID(id)] }
	for i := range p.Instructions {
		in := &p.Instructions[i]
		switch {
		case (in.Op == grammar.OpName || in.Op == grammar.OpDecorate) && isMarker(in.Args[0]):
			p.replace(in)
		case in.Op == grammar.OpEntryPoint: // since SPIR-V 1.4, it lists all globals after its name
			head := 2 + len(grammar.EncodeString(p.EntryPoints[0].Name))
			globals := slices.DeleteFunc(slices.Clone(in.Args[head:]), isMarker)
			p.replace(in, encode(in.Op, slices.Concat(in.Args[:head], globals)...))
		}
	}
	return markers
}
