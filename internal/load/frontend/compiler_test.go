package frontend

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/spirv"
)

// TestMain lets the test binary stand in for a compiler, which writes its arguments and input as its output.
func TestMain(m *testing.M) {
	input := os.Getenv("FAKE_COMPILER_INPUT")
	if input == "" {
		os.Exit(m.Run())
	}
	source, err := os.ReadFile(input)
	if err != nil || strings.Contains(string(source), "oops") {
		fmt.Printf("%[1]s\nERROR: %[1]s:2: 'oops' : undeclared identifier\n", input)
		os.Exit(2)
	}
	if os.WriteFile(outputName, fmt.Appendf(nil, "%s\n%s", strings.Join(os.Args[1:], " "), source), 0o600) != nil {
		os.Exit(1)
	}
}

func installFake(t *testing.T, name, input string) {
	t.Helper()
	if runtime.GOARCH == "wasm" {
		t.Skip("wasm runs no programs")
	}
	folder := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(folder, name+strings.TrimPrefix(filepath.Ext(self), ".test")))
	}
	if err != nil {
		t.Skip("cannot link to the test binary: ", err)
	}
	t.Setenv("PATH", folder)
	t.Setenv("FAKE_COMPILER_INPUT", input)
}

func TestCommandLines(t *testing.T) {
	tests := []struct {
		tool, path, input string
		options           Options
		want              string
	}{
		{"glslang", "a b.frag", "a b.frag", Options{TargetEnv: "spv1.4"}, "-V --target-env vulkan1.1 --target-env spirv1.4 -S frag"},
		{"glslangValidator", "-x.comp", "x.comp", Options{Debug: true, KeepFunctions: true}, "--keep-uncalled -g x.comp"},
		{"glslc", "s.glsl", "s.glsl", Options{Stage: spirv.Vertex}, "-fshader-stage=vert"},
		{"glslang", "s.ps.hlsl", "s.ps.hlsl", Options{Entry: "shade"}, "-D -e shade"},
		{"dxc", "s.comp.hlsl", "s.comp.hlsl", Options{}, "-T cs_6_2 -E main"},
		{"tint", "s.wgsl", "s.wgsl", Options{Entry: "shade"}, "--entry-point shade s.wgsl"},
		{"naga", "s.wgsl", "s.wgsl", Options{}, "s.wgsl " + outputName},
		{"slangc", "s.slang", "s.slang", Options{}, "s.slang -target spirv"},
	}
	for _, tt := range tests {
		t.Run(tt.tool+" "+tt.path, func(t *testing.T) {
			installFake(t, tt.tool, tt.input)
			language, _ := LanguageOf(tt.path)
			got, err := Compile(t.Context(), tt.path, []byte("\ufeffmain"), language, tt.options)
			if err != nil || !strings.Contains(string(got), tt.want) || !strings.HasSuffix(string(got), "\nmain") {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestErrorsArePassedOn(t *testing.T) {
	installFake(t, "glslang", "s.frag")
	_, err := Compile(t.Context(), "dir/s.frag", []byte("oops"), GLSL, Options{})
	if want := " failed: ERROR: dir/s.frag:2: 'oops' : undeclared identifier"; err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestMissingCompiler(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Compile(t.Context(), "s.slang", nil, Slang, Options{})
	if _, ok := errors.AsType[*MissingError](err); !ok || err.Error() != "s.slang: this needs slangc on PATH; install Slang" {
		t.Errorf("got %v", err)
	}
}

func TestIsShadertoy(t *testing.T) {
	for text, want := range map[string]bool{
		"void mainImage(out vec4 c, vec2 p) {}":                          true,
		"// the main idea\n/* main */ void mainImage() { float x=1/2; }": true,
		"void mainImage() {} void main() {}":                             false,
		"// mainImage\n":                                                 false,
	} {
		if IsShadertoy([]byte(text)) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestShadertoyKeepsItsLineNumbers(t *testing.T) {
	installFake(t, "glslang", "toy.glsl")
	const toy = "void mainImage(out vec4 c, vec2 p) {}"
	got, err := Compile(t.Context(), "toy.glsl", []byte(toy), GLSL, Options{Channels: [4]string{1: "samplerCube"}})
	for _, want := range []string{"-S frag", "sampler2D iChannel0", "samplerCube iChannel1", "#line 1\n" + toy} {
		if err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%q is missing; %v", want, err)
		}
	}
}

func TestShadertoyMayDefineNewerFunctions(t *testing.T) {
	got := string(wrapShadertoy([]byte("const int n=1;vec3 fma (vec3 a) { return ldexp(a, ivec3(bitCount(n))); }"), [4]string{}))
	for name, want := range map[string]bool{"fma": true, "ldexp": false, "bitCount": false} {
		if strings.Contains(got, "#define "+name+" ") != want {
			t.Errorf("%s: want it renamed: %t", name, want)
		}
	}
}

func TestChooseEntry(t *testing.T) {
	const both = "V VSMain() {} float4 PSMain() {} V place() {} float4 shade() {}"
	for _, tt := range []struct{ source, names, vertex, fragment string }{
		{both, "VSMain PSMain", "VSMain", "PSMain"},
		{both, "PSMain VSMain", "VSMain", "PSMain"},
		{both, "place shade", "place", "shade"},
		{both, "elsewhere shade", "shade", "shade"},
		{"void main() {} // shade", "shade", "", ""},
		{`#include "all.hlsl"`, "place shade", "place", "shade"},
		{both, "", "", ""},
	} {
		for stage, want := range map[spirv.Stage]string{spirv.Vertex: tt.vertex, spirv.Fragment: tt.fragment} {
			if got := ChooseEntry([]byte(tt.source), stage, strings.Fields(tt.names)); got != want {
				t.Errorf("%s stage of %q from %q: got %q, want %q", stage, tt.source, tt.names, got, want)
			}
		}
	}
	if _, err := Compile(t.Context(), "s.ps.hlsl", []byte(both), HLSL, Options{}); !errors.Is(err, ErrNoMain) {
		t.Errorf("got %v, want ErrNoMain", err)
	}
}
