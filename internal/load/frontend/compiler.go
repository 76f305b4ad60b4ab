// Package frontend turns shader source into SPIR-V by running the user's own compiler.
//
// A source keeps the meaning that it has in its own language. What the compilers would lose of that is put right
// in the text before they run, as for WebGL's dialects, or in the module afterwards, as for HLSL's registers.
package frontend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// Options say how source is compiled.
type Options struct {
	Language Language // if empty, the file's name tells it
	Compiler string   // a program's name or path; if empty, the first on PATH that suits the language

	Defines        []string // each NAME or NAME=VALUE
	IncludeFolders []string // searched after the folder of the file that has the #include
	// Includes holds files that #include finds before any on disk, by relative path.
	Includes map[string][]byte
	// OnRead, if set, is told of each included file before it is read, and of each place where one is missing.
	OnRead func(path string)

	Stage spirv.Stage // if empty, the source or its name must tell it
	Entry string      // the function to compile; if empty, main, or the stage's only entry point
	// Overrides gives values to the overrides of WGSL, by name or id.
	Overrides map[string]string
	// Survey compiles only to see what the shader declares, and so needs no value for any override.
	Survey bool

	TargetEnv string // such as "spv1.4" or "vulkan1.2"; if empty, Vulkan 1.2
	Debug     bool   // keep source lines and text
	// KeepFunctions keeps the functions that nothing calls, where the compiler can be told to.
	KeepFunctions bool
	// ForVulkan says that the source was written for Vulkan's coordinates and layouts, as AmberScript's are.
	ForVulkan bool

	Toy ToyOptions
}

// Survey compiles each entry point, to see what it declares. A source that does not show its stage is tried as each.
func (s *Source) Survey(ctx context.Context, options Options) (all []*spirv.Module, err error) {
	options.Survey = true
	for _, entry := range s.Entries(options) {
		options.Stage, options.Entry = entry.Stage, entry.Name
		modules, err := s.Modules(ctx, options)
		if errors.Is(err, ErrNoStage) || errors.Is(err, errWrongStage) {
			modules, err = s.asAnyStage(ctx, options)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, modules...)
	}
	return all, nil
}

func (s *Source) asAnyStage(ctx context.Context, options Options) (_ []*spirv.Module, first error) {
	for _, options.Stage = range []spirv.Stage{spirv.Fragment, spirv.Vertex, spirv.Compute} {
		modules, err := s.Modules(ctx, options)
		if err == nil {
			return modules, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// Open reads a shader file. It returns the modules of SPIR-V, or else a source that is yet to be compiled.
func Open(path string, options Options) ([]*spirv.Module, *Source, error) {
	language, isSource := options.LanguageOf(path)
	if !isSource {
		modules, err := spirv.Load(path)
		return modules, nil, err
	}
	data, err := readAtMost(path, maxSourceSize)
	if err != nil {
		return nil, nil, err
	}
	if spirv.IsBinary(data) {
		modules, err := spirv.Parse(path, data)
		return modules, nil, err
	}
	source, err := NewSource(path, data, language, options)
	return nil, source, err
}

// Compile returns the SPIR-V binary of a source text. The path names it in messages, and its folder is searched
// for included files.
func Compile(ctx context.Context, path string, text []byte, language Language, options Options) ([]byte, error) {
	source, err := NewSource(path, text, language, options)
	if err != nil {
		return nil, err
	}
	return source.Compile(ctx, options)
}

// Modules is [Source.Compile] with its result parsed.
func (s *Source) Modules(ctx context.Context, options Options) ([]*spirv.Module, error) {
	binary, err := s.Compile(ctx, options)
	if err != nil {
		return nil, err
	}
	return spirv.Parse(s.Path, binary)
}

// Compile returns the SPIR-V binary of one entry point.
func (s *Source) Compile(ctx context.Context, options Options) ([]byte, error) {
	binary, err := s.compile(ctx, options)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	}
	return binary, nil
}

func (s *Source) compile(ctx context.Context, options Options) ([]byte, error) {
	j, err := s.newJob(options)
	if err != nil {
		return nil, err
	}
	var binary []byte
	if j.dialect == Plain {
		binary, err = j.compile(ctx, s.plainTexts())
	} else {
		binary, err = j.compileWebGL(ctx)
	}
	if err != nil {
		return nil, err
	}
	return j.finish(binary)
}

// A job is the compilation of one entry point.
type job struct {
	Options
	source  *Source
	dialect Dialect
	target  target
	tools   []tool // those to try, in order
	used    tool
	input   string // the path that the tool is given
	// overrides has the values of WGSL's overrides, each ID=NUMBER or NAME=NUMBER.
	overrides []string
}

func (s *Source) newJob(options Options) (*job, error) {
	j := &job{Options: options, source: s, dialect: s.Dialect(options)}
	j.Language = s.Language
	entry, err := s.FindEntry(options)
	if err != nil {
		return nil, err
	}
	j.Stage, j.Entry = entry.Stage, entry.Name
	if j.target, err = parseTarget(cmp.Or(j.TargetEnv, "vulkan1.2")); err != nil {
		return nil, err
	}
	if j.Defines, err = completeDefines(j.Defines); err != nil {
		return nil, err
	}
	if j.overrides, err = j.overrideValues(); err != nil {
		return nil, err
	}
	return j, nil
}

// compile runs the tools on the texts of the source's files. A tool that fails without a word about the source is
// broken, or was built without SPIR-V, so the next one is tried.
func (j *job) compile(ctx context.Context, texts []string) ([]byte, error) {
	if j.tools == nil {
		var err error
		if j.tools, err = findTools(ctx, j.Language, j.Compiler); err != nil {
			return nil, err
		}
	}
	var failures []error
	for _, j.used = range j.tools {
		binary, err := j.run(ctx, texts)
		failure, failed := errors.AsType[*toolError](err)
		if !failed || failure.aboutSource || ctx.Err() != nil {
			return binary, err
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

// completeDefines gives 1 to each macro that has no value, as C compilers do and glslang does not.
func completeDefines(defines []string) (complete []string, err error) {
	for _, define := range defines {
		head, value, hasValue := strings.Cut(define, "=")
		name, _, _ := strings.Cut(head, "(")
		if !isIdentifier(name) || strings.ContainsAny(define, "\r\n") {
			return nil, fmt.Errorf("cannot define %q: a macro is NAME or NAME=VALUE, on one line", define)
		}
		if !hasValue {
			value = "1"
		}
		complete = append(complete, head+"="+value)
	}
	return complete, nil
}
