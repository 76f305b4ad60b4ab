package frontend

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A global is a declaration of uniforms, inputs or outputs.
type global struct {
	qualifiers tokens // up to the storage word, such as uniform
	typ        tokens
	variables  []tokens // each a name and what follows it; none for a block
	end        token    // the ; or the { of a block
	isBare     bool     // it has no layout, which Vulkan needs
}

var precisions = []string{"lowp", "mediump", "highp"}

// globalsOf needs no braces to match, which they seldom do where there are conditions.
func globalsOf(code tokens) (all []global) {
	for i := 0; i < len(code); i++ {
		switch code.at(i) {
		case "(":
			i = min(code.until(i+1, ";"), len(code)-1)
		case "uniform", "varying", "in", "out":
			end := code.until(i, ";", "{")
			if end < len(code) && end >= i+2 && !code[i:end].has("gl_FragDepth") && !code[i:end].has("gl_FragCoord") {
				all = append(all, newGlobal(code, i, end))
			}
			i = max(i, end-1)
		}
	}
	return all
}

func newGlobal(code tokens, storage, end int) global {
	start := storage
	for slices.Contains([]string{"flat", "smooth", "noperspective", "centroid", "invariant"}, code.at(start-1)) {
		start--
	}
	isBlock := code.at(end) == "{"
	isBare := !isBlock && slices.Contains([]string{"", ";", "}"}, code.at(start-1))
	for open := start - 2; code.at(start-1) == ")" && open > 0 && code.at(open) != ")"; open-- {
		if code.matches(open-1, "layout", "(") {
			isBare = !isBlock && code.at(storage) == "uniform"
			start = open - 1
		}
	}
	name := storage + 2
	if slices.Contains(precisions, code.at(storage+1)) {
		name++
	}
	g := global{
		qualifiers: code[start : storage+1],
		typ:        code[storage+1 : min(name, end)],
		end:        code[end],
		isBare:     isBare,
	}
	if !isBlock && name < end {
		g.variables = slices.DeleteFunc(code[name:end].splitAtCommas(), func(v tokens) bool { return len(v) == 0 })
	}
	return g
}

func (g global) storage() string  { return g.qualifiers[len(g.qualifiers)-1].text }
func (g global) typeName() string { return g.typ[len(g.typ)-1].text }

// globalEdits gives each uniform a slot, each output a location and each input a value.
func (w *webGL) globalEdits(code tokens) (edits []edit, err error) {
	for _, g := range globalsOf(code) {
		switch {
		case g.storage() == "uniform":
			edits = append(edits, w.uniformEdits(g)...)
		case len(g.variables) == 0:
		case g.storage() == "out" && w.dialect == Shadertoy:
			edits = append(edits, g.qualifiers.replacing(""))
		case g.storage() == "out" && g.isBare:
			name := g.variables[0].at(0)
			if _, known := w.outputs[name]; !known {
				w.outputs[name] = len(w.outputs)
			}
			edits = append(edits, g.qualifiers.replacing(fmt.Sprintf("layout(location = %d) out", w.outputs[name])))
		case g.storage() == "out":
		case w.Toy.HasVertexStage:
			return nil, fmt.Errorf("a shader for OpenGL or WebGL covers the target, "+
				"and cannot take %s from a vertex stage; "+
				"write Vulkan's GLSL, with locations and blocks", g.variables[0].at(0))
		default:
			edits = append(edits, inputEdits(g)...)
		}
	}
	return edits, nil
}

func (w *webGL) uniformEdits(g global) (edits []edit) {
	slot := func() string {
		w.binding++
		return fmt.Sprintf("layout(set = 0, binding = %d) uniform", w.binding)
	}
	hasValue := slices.ContainsFunc(g.variables, func(v tokens) bool { return v.has("=") })
	switch {
	case len(g.variables) == 0:
		return []edit{g.qualifiers.replacing(slot())}
	case w.dialect == Shadertoy && isToyInput(g.variables[0].at(0)): // as in a copy that was made for another host
		return []edit{{g.qualifiers[0].start, g.end.end(), ""}}
	case hasValue:
		return []edit{g.qualifiers.replacing("")}
	case strings.Contains(strings.ToLower(g.typeName()), "sampler"):
		edits = []edit{g.qualifiers.replacing(slot())}
		for i, v := range g.variables[1:] {
			previous := g.variables[i]
			anew := fmt.Sprintf("; %s %s ", slot(), g.typeName()) // in place of the comma
			edits = append(edits, edit{previous[len(previous)-1].end(), v[0].start, anew})
		}
		return edits
	}
	head := slot()
	return []edit{
		g.qualifiers.replacing(fmt.Sprint(head, " ", LooseBlockPrefix, w.binding, " {")),
		{g.end.start, g.end.end(), "; };"},
	}
}

// inputEdits makes inputs variables, with the values that they have on a square that covers the target.
func inputEdits(g global) []edit {
	const texCoord = "spvrunCoord.xy / spvrunSize"
	edits := []edit{g.qualifiers.replacing("")}
	for _, v := range g.variables {
		name, value := strings.ToLower(v.at(0)), "vec4(0.0)"
		switch {
		case len(v) > 1 || !strings.HasPrefix(g.typeName(), "vec"):
			continue
		case strings.Contains(name, "pos"):
			value = "vec4(2.0 * " + texCoord + " - 1.0, 0.0, 1.0)"
		case strings.Contains(name, "col"):
			value = "vec4(1.0)"
		case strings.Contains(name, "normal"):
			value = "vec4(0.0, 0.0, 1.0, 0.0)"
		case g.typeName() == "vec2", strings.Contains(name, "texcoord"):
			value = "vec4(" + texCoord + ", 0.0, 1.0)"
		}
		edits = append(edits, edit{v[0].end(), v[0].end(), fmt.Sprintf(" = %s(%s)", g.typeName(), value)})
	}
	return edits
}

var plainType = regexp.MustCompile(`^(float|int|uint|bool|[iub]?vec[234]|mat[234](x[234])?)$`)
