package frontend

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// An hlslScanner finds the entry points of HLSL or Slang, by their attributes and their semantics.
type hlslScanner struct {
	structs map[string][]string // the semantics of each struct's members
	entries []Entry
}

func hlslEntries(code tokens) []Entry {
	s := hlslScanner{structs: map[string][]string{}}
	for start := 0; start < len(code); {
		open := code.until(start, "{", ";")
		end := open
		if code.at(open) == "{" {
			end = code.until(open + 1)
			s.definition(code[start:open], code[open:end])
		}
		start = end + 1
	}
	return s.entries
}

func (s *hlslScanner) definition(head, body tokens) {
	if i := head.index("struct"); i >= 0 {
		s.structs[head.at(i+1)] = s.semantics(body)
		return
	}
	open := head.until(0, "(")
	if open < 2 || open == len(head) || !isIdentifier(head.at(open-1)) || head.at(open-2) == ":" {
		return
	}
	end := head.until(open + 1)
	inputs, outputs := s.parameters(head[open+1 : end])
	outputs = slices.Concat(outputs, s.structs[head.at(open-2)], s.semantics(head[end:]))
	entry := Entry{head.at(open - 1), cmp.Or(markedStage(head[:open]), stageOfSemantics(inputs, outputs))}
	// Helpers, too, pass such structs around. What no one marks is an entry point if every parameter has a semantic.
	isEntry := markedStage(head[:open]) != "" || entry.Stage != "" && s.hasOnlySemantics(head[open+1:end])
	if (isEntry || isMain(entry)) && !slices.Contains(s.entries, entry) {
		s.entries = append(s.entries, entry)
	}
}

// semantics returns, in capitals, those that some declarations have or that the members of their types have.
func (s *hlslScanner) semantics(declarations tokens) (all []string) {
	for i, t := range declarations {
		found := s.structs[t.text]
		if t.text == ":" && declarations.at(i-1) != ":" && isIdentifier(declarations.at(i+1)) {
			found = []string{strings.ToUpper(declarations.at(i + 1))}
		}
		for _, semantic := range found {
			if len(all) < maxSemantics {
				all = append(all, semantic)
			}
		}
	}
	return all
}

// maxSemantics is more than a stage can have. Structs of structs could otherwise multiply without bound.
const maxSemantics = 256

func (s *hlslScanner) parameters(list tokens) (inputs, outputs []string) {
	for _, parameter := range list.splitAtCommas() {
		if parameter.has("out") || parameter.has("inout") {
			outputs = append(outputs, s.semantics(parameter)...)
		} else {
			inputs = append(inputs, s.semantics(parameter)...)
		}
	}
	return inputs, outputs
}

func (s *hlslScanner) hasOnlySemantics(list tokens) bool {
	return !slices.ContainsFunc(list.splitAtCommas(), func(parameter tokens) bool {
		return len(s.semantics(parameter)) == 0 && !parameter.has("uniform") && !parameter.has("void")
	})
}

// markedStage returns the stage that a function's attributes give it.
func markedStage(head tokens) spirv.Stage {
	if i := head.index("[", "shader", "("); i >= 0 {
		name := strings.Trim(head.at(i+3), `"`)
		return cmp.Or(stageNamedIn(name), spirv.Stage(name))
	}
	has := func(attribute string) bool {
		return slices.ContainsFunc(head, func(t token) bool { return strings.EqualFold(t.text, attribute) })
	}
	switch {
	case has("numthreads"):
		return spirv.Compute
	case has("maxvertexcount"):
		return spirv.Geometry
	case has("outputcontrolpoints"):
		return spirv.TessellationControl
	case has("domain"):
		return spirv.TessellationEvaluation
	}
	return ""
}

func stageOfSemantics(inputs, outputs []string) spirv.Stage {
	has := func(semantics []string, prefixes ...string) bool {
		return slices.ContainsFunc(semantics, func(semantic string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool {
				return strings.HasPrefix(semantic, prefix)
			})
		})
	}
	switch {
	case has(outputs, "SV_TARGET", "SV_DEPTH", "SV_COVERAGE"):
		return spirv.Fragment
	case has(outputs, "SV_POSITION"), has(inputs, "SV_VERTEXID"):
		return spirv.Vertex
	case has(inputs, "SV_POSITION", "SV_ISFRONTFACE"):
		return spirv.Fragment
	}
	return ""
}

// A semantic is a name in capitals and an index: TEXCOORD is TEXCOORD0.
type semantic struct {
	name  string
	index int
}

func parseSemantic(text string) semantic {
	name := strings.TrimRight(text, "0123456789")
	index, _ := strconv.Atoi(text[len(name):]) // none is 0
	return semantic{strings.ToUpper(name), index}
}

func (s semantic) String() string { return s.name + strconv.Itoa(s.index) }

// controlPointSemantic returns that of a member of the struct that an entry point's patch is made of, or "".
func controlPointSemantic(code tokens, entry, member string) string {
	var parameters tokens
	if i := code.index(entry, "("); i >= 0 {
		parameters = code[i:code.until(i+2)]
	}
	patch := max(parameters.index("InputPatch", "<"), parameters.index("OutputPatch", "<"))
	start := code.index("struct", parameters.at(patch+2), "{")
	if patch < 0 || start < 0 {
		return ""
	}
	members := code[start:code.until(start+3)]
	if i := members.index(member, ":"); i >= 0 {
		return members.at(i + 2)
	}
	return ""
}

// pinnedSemantics returns the locations that [[vk::location(N)]] gives, by the semantic of its declaration.
func pinnedSemantics(code tokens) map[semantic][]int {
	pinned := map[semantic][]int{}
	for i := range code {
		if !code.matches(i, "vk", ":", ":", "location", "(") || !code.matches(i+6, ")", "]", "]") {
			continue
		}
		location, err := strconv.Atoi(code.at(i + 5))
		colon := code.until(i+9, ":", ";", ",", "{")
		if err == nil && code.at(colon) == ":" {
			found := parseSemantic(code.at(colon + 1))
			pinned[found] = append(pinned[found], location)
		}
	}
	return pinned
}
