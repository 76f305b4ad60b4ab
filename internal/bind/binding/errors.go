package binding

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/spirv"
)

// A MissingError says that a shader uses a variable to which nothing is bound.
type MissingError struct {
	Entry    *spirv.EntryPoint
	Variable *spirv.Binding
	Element  int // of an array of descriptors

	unsuited bool // its slot has a texture, but for another variable
}

func (e *MissingError) Error() string {
	what, where := describeKind(e.Variable), "there"
	if e.Variable.Arrayed {
		where = fmt.Sprint("to its element ", e.Element)
	}
	cause := "nothing is bound " + where
	if e.unsuited {
		cause = "the texture there is of another kind"
	}
	return fmt.Sprintf("%s: entry point %q uses %s, but %s; bind %s",
		e.Entry.Module.Name, e.Entry.Name, describe(e.Variable), cause, what)
}

func (f *Interface) missing(v *variable, element int) error {
	return &MissingError{Entry: f.stages[v.stage].shader.Entry, Variable: v.Binding, Element: element}
}

// Explain turns the error of a run that reached a gap among the interface's descriptors into a [*MissingError].
// It returns any other as it is.
func (f *Interface) Explain(err error) error {
	unbound, ok := errors.AsType[*program.UnboundError](err)
	if !ok {
		return err
	}
	v := f.variableOf(unbound.Entry, unbound.Variable)
	if v == nil {
		return err
	}
	return &MissingError{unbound.Entry, v.Binding, unbound.Element, !v.Arrayed}
}

func (v *variable) String() string { return describe(v.Binding) }

func describe(b *spirv.Binding) string {
	if isPush(b) {
		return fmt.Sprintf("%q (push constants)", b.Name)
	}
	return fmt.Sprintf("%q (set %d, binding %d)", b.Name, b.Set, b.Binding)
}

func describeKind(b *spirv.Binding) string {
	switch {
	case isPush(b):
		return "the push constants"
	case TakesTexture(b):
		return fmt.Sprintf("a %v texture", ViewType(b.Type.Image))
	}
	return "a " + string(b.Kind)
}

// errorf returns an error about a variable, whose name comes before the text.
func (f *Interface) errorf(v *variable, format string, args ...any) error {
	return fmt.Errorf("%s: %v %s", f.stages[v.stage].shader.Entry.Module.Name, v, fmt.Sprintf(format, args...))
}

func (f *Interface) undeclared(name string) error {
	var known []string
	for _, s := range f.slots {
		if s != f.push {
			known = append(known, fmt.Sprintf("%s (%s)", s.variables[0].Name, s.label))
		}
	}
	return fmt.Errorf("no shader declares %q; %s", name, listOf("bindings", known))
}

func (f *Interface) unknownMember(name string) error {
	var known []string
	for _, s := range f.slots {
		for _, v := range s.variables {
			if v.isBlock() {
				known = append(known, marshal.Root(v.Layout).Members()...)
			}
		}
	}
	slices.Sort(known)
	return fmt.Errorf("no block has a member %q; %s", name, listOf("members", slices.Compact(known)))
}

func listOf(what string, names []string) string {
	const most = 40
	switch {
	case len(names) == 0:
		return "there are no " + what
	case len(names) > most:
		names = append(names[:most], "...")
	}
	return "the " + what + " are " + strings.Join(names, ", ")
}
