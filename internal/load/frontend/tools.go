package frontend

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// tool is a compiler, and the way to call it.
type tool struct {
	name      string
	arguments func(*job) []string
	path      string
}

// toolsFor returns a language's compilers, the preferred one first, and what to install for them.
func toolsFor(language Language) ([]tool, string) {
	glslang := []tool{{name: "glslang", arguments: glslangArguments}, {name: "glslangValidator", arguments: glslangArguments}, {name: "glslc", arguments: glslcArguments}}
	switch language {
	case HLSL:
		return append([]tool{{name: "dxc", arguments: dxcArguments}}, glslang...), "the DirectX Shader Compiler or glslang"
	case WGSL:
		return []tool{{name: "tint", arguments: tintArguments}, {name: "naga", arguments: nagaArguments}}, "Tint or naga (cargo install naga-cli)"
	case Slang:
		return []tool{{name: "slangc", arguments: slangArguments}}, "Slang"
	}
	return glslang, "glslang (glslang-tools on Debian and Ubuntu)"
}

// MissingError says that no suitable program is on PATH.
type MissingError struct {
	Programs []string
	Install  string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("this needs %s on PATH; install %s", strings.Join(e.Programs, " or "), e.Install)
}

func findTool(language Language) (tool, error) {
	tools, install := toolsFor(language)
	missing := &MissingError{Install: install}
	for _, t := range tools {
		var err error
		if t.path, err = exec.LookPath(t.name); err == nil {
			return t, nil
		}
		missing.Programs = append(missing.Programs, t.name)
	}
	return tool{}, missing
}

// target pairs a SPIR-V version with a Vulkan version that takes it, by their minor numbers.
type target struct{ vulkan, spirv uint8 }

func parseTarget(env string) (target, error) {
	switch env {
	case "spv1.0", "vulkan1.0":
		return target{0, 0}, nil
	case "spv1.1":
		return target{1, 1}, nil
	case "spv1.2":
		return target{1, 2}, nil
	case "spv1.3", "vulkan1.1":
		return target{1, 3}, nil
	case "spv1.4", "vulkan1.1spv1.4":
		return target{1, 4}, nil
	case "spv1.5", "vulkan1.2":
		return target{2, 5}, nil
	case "spv1.6", "vulkan1.3":
		return target{3, 6}, nil
	case "vulkan1.4":
		return target{4, 6}, nil
	}
	return target{}, fmt.Errorf("unknown target environment %q; use spv1.0 to spv1.6, or vulkan1.0 to vulkan1.4", env)
}

// TargetVersion returns the SPIR-V version of a target environment such as "spv1.4" or "vulkan1.2".
func TargetVersion(env string) (spirv.Version, error) {
	t, err := parseTarget(env)
	return spirv.Version{Major: 1, Minor: t.spirv}, err
}

func (t target) vulkanName() string { return fmt.Sprint("vulkan1.", t.vulkan) }

// byStage picks a tool's word for the job's stage.
func (j *job) byStage(vertex, fragment, compute string) string {
	switch j.Stage {
	case spirv.Vertex:
		return vertex
	case spirv.Fragment:
		return fragment
	}
	return compute
}

func when(condition bool, arguments ...string) []string {
	if condition {
		return arguments
	}
	return nil
}

func glslangArguments(j *job) []string {
	return slices.Concat(
		[]string{"-V", "--target-env", j.target.vulkanName(), "--target-env", fmt.Sprint("spirv1.", j.target.spirv)},
		[]string{"-S", j.byStage("vert", "frag", "comp"), "-I.", "-I" + j.include, "-o", outputName},
		when(j.language == HLSL, "-D", "-e", cmp.Or(j.Entry, "main"), "--auto-map-bindings", "--auto-map-locations"),
		when(j.KeepFunctions, "--keep-uncalled"),
		when(j.Debug, "-g"),
		[]string{j.input})
}

func glslcArguments(j *job) []string {
	return slices.Concat(
		[]string{"--target-env=" + j.target.vulkanName(), fmt.Sprint("--target-spv=spv1.", j.target.spirv)},
		[]string{"-fshader-stage=" + j.byStage("vert", "frag", "comp"), "-I.", "-I" + j.include, "-o", outputName},
		when(j.language == HLSL, "-x", "hlsl", "-fentry-point="+cmp.Or(j.Entry, "main"), "-fauto-bind-uniforms"),
		when(j.Debug, "-g"),
		[]string{j.input})
}

func dxcArguments(j *job) []string {
	return slices.Concat(
		[]string{"-spirv", "-fspv-target-env=" + target{vulkan: min(j.target.vulkan, 3)}.vulkanName()},
		[]string{"-T", j.byStage("vs_6_2", "ps_6_2", "cs_6_2"), "-E", cmp.Or(j.Entry, "main"), "-I", ".", "-I", j.include, "-Fo", outputName},
		when(j.Debug, "-Zi"),
		[]string{j.input})
}

func tintArguments(j *job) []string {
	return slices.Concat([]string{"--format", "spirv", "-o", outputName}, when(j.Entry != "", "--entry-point", j.Entry), []string{j.input})
}

func nagaArguments(j *job) []string {
	// Like Tint, leave clip space as the shader wrote it.
	return slices.Concat([]string{"--keep-coordinate-space"}, when(j.Debug, "-g"), []string{j.input, outputName})
}

func slangArguments(j *job) []string {
	return slices.Concat(
		[]string{j.input, "-target", "spirv", "-fvk-use-entrypoint-name", "-I", j.include, "-o", outputName},
		when(j.Entry != "" && j.Stage != "", "-entry", j.Entry, "-stage", string(j.Stage)),
		when(j.Debug, "-g"))
}
