package pipeline

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// A Language is a shading language.
type Language = frontend.Language

// The languages that can be compiled.
const (
	GLSL  = frontend.GLSL
	HLSL  = frontend.HLSL
	WGSL  = frontend.WGSL
	Slang = frontend.Slang
)

// SourceOptions say how a shader's source is compiled. The zero value suits most uses.
type SourceOptions struct {
	// Language is told by the file's extension, if it is empty.
	Language Language
	// Compiler is the name or path of glslang, glslc, dxc, tint, naga or slangc. If it is empty, PATH is searched.
	Compiler string
	// Defines has macros, each NAME or NAME=VALUE.
	Defines []string
	// IncludeFolders are searched after the folder of the file that has the #include.
	IncludeFolders []string
	// Channels has the types of a Shadertoy's iChannel0 to iChannel3. One that is zero is what its lookups need,
	// and a cube where both that and a 3D texture would do.
	Channels [4]texture.Type
}

// CompileShader is [LoadShader] with options. The context can stop the compiler.
//
// It compiles the source's first entry point. Any other, and WGSL whose overrides are set, is compiled when a
// pipeline needs it, from the text that was read here.
func CompileShader(ctx context.Context, path string, options SourceOptions) (*Shader, error) {
	if ctx == nil {
		return nil, errNoContext
	}
	s := &source{compiled: map[string][]*spirv.Module{}, options: frontend.Options{
		Language: options.Language, Compiler: options.Compiler, KeepFunctions: true, Debug: true,
		Defines: slices.Clone(options.Defines), IncludeFolders: slices.Clone(options.IncludeFolders),
		Toy: frontend.ToyOptions{Channels: options.Channels},
	}}
	modules, text, err := frontend.Open(path, s.options)
	if err != nil {
		return nil, err
	}
	if text == nil {
		return NewShader(modules...), nil
	}
	s.Source = text
	modules, err = s.modules(ctx, text.Entries(s.options)[0], nil)
	if err != nil && !frontend.NeedsChoice(err) {
		return nil, err
	}
	return &Shader{modules: modules, source: s}, nil
}

// A source compiles each entry point once for each set of overrides.
type source struct {
	*frontend.Source
	options frontend.Options

	mu       sync.Mutex
	compiled map[string][]*spirv.Module
}

func (s *source) modules(
	ctx context.Context, entry frontend.Entry, overrides map[string]string,
) ([]*spirv.Module, error) {
	options := s.options
	options.Stage = entry.Stage
	options.Entry = entry.Name
	options.Overrides = maps.Clone(overrides)
	entry, err := s.FindEntry(options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := fmt.Sprint(entry, overrides)
	if s.compiled[key] == nil {
		s.compiled[key], err = s.Modules(ctx, options)
	}
	return s.compiled[key], err
}

// compiledFor returns the shader as SPIR-V for a stage. WGSL's overrides go into that, and are constants no more.
func (s *Shader) compiledFor(stage spirv.Stage) (*Shader, error) {
	if s == nil || s.source == nil {
		return s, nil
	}
	compiled := &Shader{entry: s.entry, constants: s.constants}
	overrides := map[string]string{}
	if s.source.Language == WGSL {
		for _, c := range s.constants {
			o, err := s.source.FindOverride(c.name)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.source.Path, err)
			}
			overrides[o.Name] = fmt.Sprint(c.value)
		}
		compiled.constants = nil
	}
	var err error
	compiled.modules, err = s.source.modules(context.Background(), frontend.Entry{Name: s.entry, Stage: stage},
		overrides)
	return compiled, err
}

// withFunctions returns the shader as SPIR-V for a caller of its functions, to whom any entry point will do.
func (s *Shader) withFunctions() (*Shader, error) {
	if s == nil || s.source == nil {
		return s, nil
	}
	options := s.source.options
	options.Entry = s.entry
	entry := s.source.Entries(options)[0]
	return s.WithEntry(entry.Name).compiledFor(entry.Stage)
}
