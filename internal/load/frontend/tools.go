package frontend

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// A tool is a compiler, and the way to call it.
type tool struct {
	name      string
	languages []Language
	arguments func(*job) []string
	path      string
}

// isGlslang reports whether the tool is glslang, or glslc, which is built on it.
func (t tool) isGlslang() bool { return strings.HasPrefix(t.name, "glsl") }

// knownTools returns the compilers, each before those that it is preferred to.
func knownTools() []tool {
	return []tool{
		{name: "dxc", languages: []Language{HLSL}, arguments: dxcArguments},
		{name: "glslang", languages: []Language{GLSL, HLSL}, arguments: glslangArguments},
		{name: "glslangValidator", languages: []Language{GLSL, HLSL}, arguments: glslangArguments},
		{name: "glslc", languages: []Language{GLSL, HLSL}, arguments: glslcArguments},
		{name: "tint", languages: []Language{WGSL}, arguments: tintArguments},
		{name: "naga", languages: []Language{WGSL}, arguments: nagaArguments},
		{name: "slangc", languages: []Language{Slang, HLSL}, arguments: slangArguments},
	}
}

// MissingError says that no suitable program is on PATH.
type MissingError struct {
	Programs []string
	Install  string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("this needs %s on PATH; install %s", strings.Join(e.Programs, " or "), e.Install)
}

// findTools returns the given compiler, or else all of a language's that are on PATH.
func findTools(ctx context.Context, language Language, compiler string) (found []tool, err error) {
	if compiler != "" {
		t, err := identify(ctx, compiler, language)
		return []tool{t}, err
	}
	missing := &MissingError{Install: map[Language]string{
		GLSL:  "glslang (glslang-tools on Debian and Ubuntu)",
		HLSL:  "the DirectX Shader Compiler or glslang",
		WGSL:  "Tint or naga (cargo install naga-cli)",
		Slang: "Slang",
	}[language]}
	for _, t := range knownTools() {
		if !slices.Contains(t.languages, language) {
			continue
		}
		missing.Programs = append(missing.Programs, t.name)
		if t.path, err = exec.LookPath(t.name); err == nil {
			found = append(found, t)
		}
	}
	if len(found) == 0 {
		return nil, missing
	}
	return found, nil
}

// identify tells which compiler a program is: by its name, or else by the first one that its help names.
func identify(ctx context.Context, program string, language Language) (tool, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return tool{}, fmt.Errorf("cannot run the compiler: %w", err)
	}
	path = absolute(path) // it runs in another folder
	t, known := toolNamedIn(filepath.Base(path))
	if !known {
		help, _ := runProgram(ctx, "", path, []string{"--help"}) // some give help with a status of failure
		t, known = toolNamedIn(help)
	}
	switch {
	case !known:
		return t, fmt.Errorf("the compiler %s is none of glslang, glslc, dxc, tint, naga and slangc", program)
	case !slices.Contains(t.languages, language):
		return t, fmt.Errorf("the compiler %s does not take %s", program, language)
	}
	t.path = path
	return t, nil
}

func toolNamedIn(text string) (first tool, found bool) {
	text = strings.ToLower(text)
	for _, t := range knownTools() {
		if before, _, ok := strings.Cut(text, t.name); ok {
			first, found, text = t, true, before
		}
	}
	return first, found
}

// stageWords has what the compilers call each stage.
var stageWords = map[spirv.Stage]struct{ glslang, dxc, slangc string }{
	spirv.Vertex:                 {"vert", "vs", "vertex"},
	spirv.TessellationControl:    {"tesc", "hs", "hull"},
	spirv.TessellationEvaluation: {"tese", "ds", "domain"},
	spirv.Geometry:               {"geom", "gs", "geometry"},
	spirv.Fragment:               {"frag", "ps", "fragment"},
	spirv.Compute:                {"comp", "cs", "compute"},
}

func when(condition bool, arguments ...string) []string {
	if condition {
		return arguments
	}
	return nil
}

func prefixed(prefix string, values []string) (arguments []string) {
	for _, value := range values {
		arguments = append(arguments, prefix+value)
	}
	return arguments
}

// has16BitTypes reports whether HLSL names a type that needs a flag. That flag also narrows half and min16float,
// so it is not given to every source.
func (j *job) has16BitTypes() bool {
	return j.Language == HLSL && slices.ContainsFunc(j.source.code(), func(t token) bool {
		return strings.HasPrefix(t.text, "float16_t") || strings.HasPrefix(strings.TrimPrefix(t.text, "u"), "int16_t")
	})
}

// missingIntrinsics returns macros for the functions of HLSL that the source calls and glslang lacks or
// cannot translate.
func (j *job) missingIntrinsics() (macros []string) {
	if j.Language != HLSL {
		return nil
	}
	code := j.source.code()
	for _, macro := range []string{
		"select(c,a,b)=((c)?(a):(b))", "and(a,b)=((a)&&(b))", "or(a,b)=((a)||(b))", "ldexp(x,e)=((x)*exp2(e))",
	} {
		name, _, _ := strings.Cut(macro, "(")
		isDeclared := j.source.Mentions("define", name)
		for i := range code {
			isDeclared = isDeclared || code.at(i) == name && isIdentifier(code.at(i-1)) && code.at(i-1) != "return"
		}
		if !isDeclared && j.source.Mentions(name, "(") {
			macros = append(macros, macro)
		}
	}
	return macros
}

func glslangArguments(j *job) []string {
	return slices.Concat(
		[]string{"-V", "--target-env", j.target.vulkanName(), "--target-env", fmt.Sprint("spirv1.", j.target.spirv)},
		[]string{"-S", stageWords[j.Stage].glslang, "-o", outputName},
		prefixed("-D", slices.Concat(j.missingIntrinsics(), j.Defines)),
		when(j.Language == HLSL, "-D", "-e", j.Entry, "--auto-map-bindings", "--auto-map-locations",
			"-fhlsl_functionality1"),
		when(j.has16BitTypes(), "--hlsl-enable-16bit-types"),
		when(j.KeepFunctions, "--keep-uncalled"),
		when(j.Debug, "-g"),
		[]string{j.input})
}

func glslcArguments(j *job) []string {
	env := j.target
	if j.Language == HLSL && j.TargetEnv == "" {
		// For later targets, older releases make structured buffers that they then refuse.
		env = target{vulkan: 1, spirv: 3}
	}
	return slices.Concat(
		[]string{"--target-env=" + env.vulkanName(), fmt.Sprint("--target-spv=spv1.", env.spirv)},
		[]string{"-fshader-stage=" + stageWords[j.Stage].glslang, "-o", outputName},
		prefixed("-D", slices.Concat(j.missingIntrinsics(), j.Defines)),
		when(j.Language == HLSL, "-x", "hlsl", "-fentry-point="+j.Entry, "-fauto-bind-uniforms",
			"-fauto-map-locations", "-fhlsl-functionality1"),
		when(j.has16BitTypes(), "-fhlsl-16bit-types"),
		when(j.Debug, "-g"),
		[]string{j.input})
}

func dxcArguments(j *job) []string {
	return slices.Concat(
		[]string{"-spirv", "-fspv-target-env=" + target{vulkan: min(j.target.vulkan, 3)}.vulkanName(), "-fspv-reflect"},
		[]string{"-T", stageWords[j.Stage].dxc + "_6_6", "-E", j.Entry, "-Fo", outputName},
		prefixed("-D", j.Defines),
		when(!j.ForVulkan, "-fvk-use-dx-layout"),
		when(j.has16BitTypes(), "-enable-16bit-types"),
		when(j.Debug, "-Zi"),
		[]string{j.input})
}

func tintArguments(j *job) []string {
	return slices.Concat(
		[]string{"--format", "spirv", "-o", outputName},
		when(j.Entry != "", "--entry-point", j.Entry),
		when(len(j.overrides) > 0, "--overrides", strings.Join(j.overrides, ",")),
		[]string{j.input})
}

// nagaArguments always has -g, without which there are no names. Clip space is left as Tint leaves it, and
// indices are clamped as WebGPU has them.
func nagaArguments(j *job) []string {
	return slices.Concat(
		[]string{"--keep-coordinate-space", "-g", "--index-bounds-check-policy", "Restrict"},
		when(j.Entry != "", "--entry-point", j.Entry),
		when(len(j.overrides) > 0, "--override", strings.Join(j.overrides, ",")),
		[]string{j.input, outputName})
}

func slangArguments(j *job) []string {
	var folders []string
	for _, folder := range j.IncludeFolders {
		folders = append(folders, absolute(folder))
	}
	return slices.Concat(
		[]string{"-lang", strings.ToLower(string(j.Language)), j.input, "-target", "spirv", "-o", outputName},
		[]string{"-entry", j.Entry, "-stage", stageWords[j.Stage].slangc, "-fvk-use-entrypoint-name", "-fspv-reflect"},
		prefixed("-D", j.Defines),
		when(j.Language == Slang, prefixed("-I", folders)...),
		when(j.Language == HLSL && !j.ForVulkan, "-fvk-use-dx-layout"),
		when(j.Debug, "-g"))
}
