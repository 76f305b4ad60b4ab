package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/spirv"
)

// A Shader is SPIR-V or source, with a choice of entry point and of specialization constants. It never changes.
type Shader struct {
	modules   []*spirv.Module
	source    *source // nil for SPIR-V
	entry     string
	constants []constant
}

type constant struct {
	name  string
	value any
}

// LoadShader reads a file of binary SPIR-V or of SPIR-V assembly. GLSL, HLSL, WGSL and Slang, told by the
// file's extension, go through a compiler on PATH, and keep the conventions of their language.
func LoadShader(path string) (*Shader, error) {
	return CompileShader(context.Background(), path, SourceOptions{})
}

// ParseShader reads binary SPIR-V or SPIR-V assembly. The name is used in messages.
func ParseShader(name string, data []byte) (*Shader, error) {
	modules, err := spirv.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return NewShader(modules...), nil
}

// NewShader returns the shader whose entry point is in one of the modules.
func NewShader(modules ...*spirv.Module) *Shader {
	return &Shader{modules: slices.DeleteFunc(slices.Clone(modules), func(m *spirv.Module) bool { return m == nil })}
}

// WithEntry returns a shader that starts at the named entry point. That is needed only where a stage has several.
func (s *Shader) WithEntry(name string) *Shader {
	changed := s.clone()
	changed.entry = name
	return changed
}

// WithConstant returns a shader in which a specialization constant, given by its name or its decimal id, has
// the value of a Go number or bool. So it is with WGSL's overrides.
func (s *Shader) WithConstant(name string, value any) *Shader {
	changed := s.clone()
	changed.constants = append(changed.constants, constant{name, value})
	return changed
}

func (s *Shader) clone() *Shader {
	if s == nil {
		return new(Shader)
	}
	return &Shader{s.modules, s.source, s.entry, slices.Clip(s.constants)}
}

// EntryPoint returns the entry point that a pipeline would use for a stage.
func (s *Shader) EntryPoint(stage spirv.Stage) (*spirv.EntryPoint, error) {
	_, entry, err := s.resolve(stage)
	return entry, err
}

// resolve returns the shader as SPIR-V for a stage, and its entry point.
func (s *Shader) resolve(stage spirv.Stage) (*Shader, *spirv.EntryPoint, error) {
	compiled, err := s.compiledFor(stage)
	if err != nil {
		return nil, nil, err
	}
	entry, err := compiled.findEntry(stage)
	return compiled, entry, err
}

func (s *Shader) findEntry(stage spirv.Stage) (*spirv.EntryPoint, error) {
	if s == nil || len(s.modules) == 0 {
		return nil, fmt.Errorf("the %s shader is nil or empty", stage)
	}
	var found []*spirv.EntryPoint
	var all []string
	for _, m := range s.modules {
		for _, e := range m.EntryPoints {
			all = append(all, fmt.Sprintf("%s (%s)", e.Name, e.Stage()))
			if e.Stage() == stage && (s.entry == "" || e.Name == s.entry) {
				found = append(found, e)
			}
		}
	}
	file, list := s.modules[0].Name, strings.Join(all, ", ")
	switch {
	case len(all) == 0:
		return nil, fmt.Errorf("%s has no entry points", file)
	case len(found) == 0 && s.entry != "":
		return nil, fmt.Errorf("%s has no %s entry point named %q; it has %s", file, stage, s.entry, list)
	case len(found) == 0:
		return nil, fmt.Errorf("%s has no %s entry point; it has %s", file, stage, list)
	case len(found) > 1 && s.entry == "":
		return nil, fmt.Errorf("%s has %w for the %s stage: %s", file, ErrSeveralEntryPoints, stage, list)
	}
	return found[0], nil
}

// ErrSeveralEntryPoints is wrapped by the error that asks for [Shader.WithEntry].
var ErrSeveralEntryPoints = frontend.ErrSeveralEntryPoints

func (s *Shader) analyze(stage spirv.Stage) (*lower.Shader, error) {
	compiled, entry, err := s.resolve(stage)
	if err != nil {
		return nil, err
	}
	return compiled.specialize(entry)
}

func (s *Shader) specialize(entry *spirv.EntryPoint) (*lower.Shader, error) {
	spec := lower.Specialization{}
	for _, c := range s.constants {
		declared, err := marshal.FindConstant(entry, c.name)
		if err != nil {
			return nil, err
		}
		if spec[declared.ID], err = marshal.ScalarBits(declared.Type, c.value); err != nil {
			return nil, fmt.Errorf("%s: specialization constant %s: %w", entry.Module.Name, c.name, err)
		}
	}
	return lower.Analyze(entry, spec)
}
