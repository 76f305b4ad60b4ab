package diagnose

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// A Region is a part of a shader: a function, or else a range of lines.
type Region struct {
	// Function names a function. Its region has its own instructions and the calls of it, but not its callees.
	Function string
	// First and Last are lines of the source, or of the assembly text where the module gives no source lines.
	First, Last int
	// File is the file of those lines, of which only the base name counts. If it is empty, any file will do.
	File string
}

func (r Region) String() string {
	if r.Function != "" {
		return r.Function
	}
	return strings.TrimPrefix(fmt.Sprintf("%s:%d-%d", r.File, r.First, r.Last), ":")
}

// IsIn reports whether a module has any code in the region.
func (r Region) IsIn(m *spirv.Module) bool {
	for _, f := range m.Functions {
		for i := m.Def(f.ID).Index; m.Instructions[i].Op != grammar.OpFunctionEnd; i++ {
			if r.holds(Place{m, &m.Instructions[i]}) {
				return true
			}
		}
	}
	return false
}

func (r Region) holds(at Place) bool {
	m, in := at.Module, at.Instruction
	switch {
	case m == nil:
		return false
	case r.Function == "":
		p := m.Position(in)
		if p.Line == 0 {
			p = spirv.Position{File: m.Name, Line: int(in.Line)}
		}
		return p.Line >= r.First && p.Line <= r.Last && (r.File == "" || BaseName(r.File) == BaseName(p.File))
	case in.Op == grammar.OpFunctionCall && m.Function(in.ID(0)).Name == r.Function:
		return true
	}
	next, found := slices.BinarySearchFunc(m.Functions, in.Index, func(f *spirv.Function, index int32) int {
		return int(m.Def(f.ID).Index - index)
	})
	if found {
		next++
	}
	return next > 0 && m.Functions[next-1].Name == r.Function
}

// BaseName returns the last part of a path in debug information, which may have been written on any system.
func BaseName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }

// keeps reports whether a trace has the steps of a place.
func (o *Options) keeps(at Place) bool {
	return len(o.Only) == 0 || slices.ContainsFunc(o.Only, func(r Region) bool { return r.holds(at) })
}
