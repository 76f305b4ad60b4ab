package debugger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// A view is one frame, as it is before a step.
type view struct {
	*frame
	in   *spirv.Instruction // that the frame is at
	step int
}

// A binding is a name that a view has.
type binding struct {
	name string
	node *node
}

// A span is the first and last instruction that mention a variable.
type span struct {
	first, last *spirv.Instruction
	isArgument  bool
}

func mentionsOf(m *spirv.Module) map[spirv.ID]span {
	mentions := map[spirv.ID]span{}
	eachRunning(m, func(in *spirv.Instruction) {
		note := func(id spirv.ID) {
			old := mentions[id]
			mentions[id] = span{cmp.Or(old.first, in), in, old.isArgument || in.Op == grammar.OpFunctionCall}
		}
		note(in.Result)
		m.EachID(in, note)
	})
	return mentions
}

// stack returns the views of a step, the innermost first.
func (t *timeline) stack(at int) (views []view) {
	in := t.steps[at].in
	for f := t.steps[at].frame; f != nil; f = f.caller {
		views = append(views, view{f, in, at})
		in = f.call
	}
	return views
}

// ids returns what has a value in the frame and is wanted, in the module's order.
func (v view) ids(wanted func(spirv.ID) bool) (ids []spirv.ID) {
	m := v.entry.Module
	for id, n := range v.values {
		if wanted(id) && (n.isSet(v.step) || m.Def(id).Op == grammar.OpFunctionParameter) {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b spirv.ID) int { return cmp.Compare(m.Def(a).Index, m.Def(b).Index) })
	return ids
}

// isLocal reports whether the source would call something a parameter or a local variable.
func (v view) isLocal(id spirv.ID) bool {
	m := v.entry.Module
	op, name := m.Def(id).Op, m.NameOf(id)
	switch {
	case op == grammar.OpFunctionParameter:
		return true
	case !v.listing.hasSource:
		return op == grammar.OpVariable
	case name == "param" && v.listing.mentions[id].isArgument: // glslang's copy of an argument
		return false
	}
	return name != "" || op == grammar.OpVariable && !v.hasNames()
}

func (v view) hasNames() bool { return v.entry.Module.NameOf(v.function.ID) != "" }

// locals names the variables that have values. Of several with one name, those out of scope are given their lines.
func (v view) locals() (locals []binding) {
	m, ids := v.entry.Module, v.ids(v.isLocal)
	byName := map[string][]spirv.ID{}
	for _, id := range ids {
		byName[m.Describe(id)] = append(byName[m.Describe(id)], id)
	}
	for _, id := range ids {
		name := m.Describe(id)
		first := v.listing.mentions[id].first
		if v.inScope(byName[name]) != id {
			name = fmt.Sprintf("%s (line %d)", name, v.listing.locate(cmp.Or(first, m.Def(id))).line)
		}
		locals = append(locals, binding{name, v.values[id]})
	}
	return locals
}

// inScope picks among variables of one name. SPIR-V has no scopes, but a variable is in scope from its first
// mention to its last, and the innermost is the one that was mentioned first most recently.
func (v view) inScope(ids []spirv.ID) spirv.ID {
	rank := func(id spirv.ID) (liveness int, first int32) {
		s := v.listing.mentions[id]
		switch {
		case s.first == nil, s.first.Index > v.in.Index:
			return 0, 0
		case s.last.Index < v.in.Index:
			return 1, s.last.Index
		}
		return 2, s.first.Index
	}
	return slices.MaxFunc(ids, func(a, b spirv.ID) int {
		aLiveness, aIndex := rank(a)
		bLiveness, bIndex := rank(b)
		return cmp.Or(cmp.Compare(aLiveness, bLiveness), cmp.Compare(aIndex, bIndex))
	})
}

// results names the values of instructions as the disassembly does.
func (v view) results() (results []binding) {
	for _, id := range v.ids(func(id spirv.ID) bool { return !v.isLocal(id) }) {
		results = append(results, binding{v.entry.Module.Describe(id), v.values[id]})
	}
	return results
}

// globalBindings names the variables outside functions, but for images and samplers.
func (v view) globalBindings() (globals []binding) {
	for _, variable := range v.entry.Used {
		if variable.Storage != grammar.StorageClassUniformConstant {
			globals = append(globals, binding{variable.Name, v.target(variable.ID)})
		}
	}
	return globals
}

// lookUp finds a name as the source would. It also finds %name and %number, as in the disassembly.
func (v view) lookUp(name string) (*node, error) {
	m := v.entry.Module
	isNamed := func(id spirv.ID) bool {
		if name[0] == '%' {
			return strings.HasPrefix(m.Disassemble(m.Def(id)), name+" = ")
		}
		return m.NameOf(id) == name
	}
	ids := v.ids(isNamed)
	if len(ids) > 0 {
		return v.values[v.inScope(ids)], nil
	}
	for _, variable := range v.entry.Used {
		if (variable.Name == name || isNamed(variable.ID)) && variable.Storage != grammar.StorageClassUniformConstant {
			return v.target(variable.ID), nil
		}
	}
	for _, variable := range v.entry.Used { // the members of a block that has no name are global
		if m.NameOf(variable.ID) == "" && v.target(variable.ID).member(name) != nil {
			return v.target(variable.ID).member(name), nil
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(v.values)), isNamed) {
		return nil, noValueError(name)
	}
	return nil, fmt.Errorf("%s has no variable %s", v.function.Name, name)
}

// A noValueError names a variable that exists, but is not known at some step.
type noValueError string

func (e noValueError) Error() string { return string(e) + " has no value here" }

// recentSamples returns the latest run of each sampling instruction in a frame, counting those that the line
// is about to take.
func (t *timeline) recentSamples(v view) []sample {
	end := v.step + 1
	for end < len(t.steps) && t.steps[end].frame == v.frame && !t.steps[end].startsLine {
		end++
	}
	latest := map[*spirv.Instruction]sample{}
	for _, s := range v.samples {
		if s.step < end {
			latest[t.steps[s.step].in] = s
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b sample) int { return b.step - a.step })
}
