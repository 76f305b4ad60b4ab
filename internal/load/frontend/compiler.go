// Package frontend turns shader source into SPIR-V by running the user's own compiler from PATH.
package frontend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/spirv"
)

// Language is a shading language.
type Language string

// The languages that can be compiled.
const (
	GLSL  Language = "GLSL"
	HLSL  Language = "HLSL"
	WGSL  Language = "WGSL"
	Slang Language = "Slang"
)

const maxSourceSize = 16 << 20

// Options say how source is compiled.
type Options struct {
	Stage     spirv.Stage // if empty, the file's name must tell it, except in WGSL and Slang
	Entry     string      // the function to compile; if empty, main, or all that the source marks
	TargetEnv string      // such as "spv1.4" or "vulkan1.2"; if empty, Vulkan 1.2
	Debug     bool        // keep source lines and text
	// KeepFunctions keeps the functions that nothing calls, where the compiler can be told to.
	KeepFunctions bool

	// Channels gives the GLSL types of a Shadertoy's iChannel0 to iChannel3; an empty one is sampler2D.
	Channels [4]string
	// Includes holds files that #include finds before any on disk, by relative path.
	Includes map[string][]byte
}

// LanguageOf tells a source file's language from its name. It reports false for any other file, such as SPIR-V.
func LanguageOf(path string) (Language, bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".glsl", ".vert", ".frag", ".comp", ".vs", ".fs", ".vsh", ".fsh", ".toy", ".shadertoy":
		return GLSL, true
	case ".hlsl", ".fx":
		return HLSL, true
	case ".wgsl":
		return WGSL, true
	case ".slang":
		return Slang, true
	}
	return "", false
}

// stageOf tells the stage from a name such as sky.frag or sky.frag.hlsl.
func stageOf(path string) spirv.Stage {
	for _, part := range strings.Split(strings.ToLower(filepath.Base(path)), ".")[1:] {
		switch part {
		case "vert", "vs", "vsh":
			return spirv.Vertex
		case "frag", "fs", "fsh", "ps":
			return spirv.Fragment
		case "comp", "cs":
			return spirv.Compute
		}
	}
	return ""
}

// Load reads a shader file of any kind: source is compiled, and the rest is taken as SPIR-V.
func Load(ctx context.Context, path string, options Options) ([]*spirv.Module, error) {
	language, isSource := LanguageOf(path)
	if !isSource {
		return spirv.Load(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxSourceSize+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if !spirv.IsBinary(data) {
		if data, err = Compile(ctx, path, data, language, options); err != nil {
			return nil, err
		}
	}
	return spirv.Parse(path, data)
}

// Compile returns the SPIR-V binary of a source text. The path names it in messages, and its folder is searched
// for included files. GLSL that has mainImage and no main is compiled as a Shadertoy.
func Compile(ctx context.Context, path string, source []byte, language Language, options Options) ([]byte, error) {
	if len(source) > maxSourceSize {
		return nil, fmt.Errorf("%s: the source is larger than the limit of %d MiB", path, maxSourceSize>>20)
	}
	text, err := textfile.Decode(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if language == GLSL && IsShadertoy(text) {
		text, options.Stage = wrapShadertoy(text, options.Channels), spirv.Fragment
	}
	if language == HLSL && options.Entry == "" && !mentions(text, "main") && !mentions(text, "include") {
		return nil, fmt.Errorf("%s: %w", path, ErrNoMain)
	}
	j, err := newJob(path, language, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t, err := findTool(language)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return j.run(ctx, t.path, t.arguments(j), text)
}

// Optimize runs spirv-opt's passes, such as "-O" or "--merge-return", on a binary module.
func Optimize(ctx context.Context, name string, module []byte, passes []string) ([]byte, error) {
	for _, pass := range passes {
		if !strings.HasPrefix(pass, "--") && pass != "-O" && pass != "-Os" {
			return nil, fmt.Errorf("%s: %q is not an optimisation pass", name, pass)
		}
	}
	program, err := exec.LookPath("spirv-opt")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, &MissingError{[]string{"spirv-opt"}, "SPIRV-Tools"})
	}
	j := &job{path: name, input: "module.spv"}
	return j.run(ctx, program, append([]string{j.input, "-o", outputName}, passes...), module)
}
