package frontend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/spvrun/spvrun/spirv"
)

// TestMain lets the test binary stand in for a compiler. It writes its arguments and its input as its output,
// unless its name or the input asks for a fault.
func TestMain(m *testing.M) {
	input := os.Getenv("FAKE_COMPILER_INPUT")
	if input == "" {
		os.Exit(m.Run())
	}
	source, _ := os.ReadFile(input)
	text := string(source)
	switch {
	case os.Args[1] == "--help":
		fmt.Println("Usage: glslc [options] file...; compare glslang")
		return
	case strings.Contains(text, "oops"):
		fmt.Printf("%[1]s\nERROR: %[1]s:2: 'oops' : undeclared identifier\n", input)
		os.Exit(2)
	case strings.Contains(text, "flood"):
		for line := []byte(strings.Repeat("warning\n", 1<<13)); ; {
			_, _ = os.Stdout.Write(line)
		}
	case strings.Contains(text, "glslang is broken") && strings.Contains(os.Args[0], "glslang"):
		fmt.Println("cannot open shared object file")
		os.Exit(1)
	case strings.Contains(text, "hang"):
		time.Sleep(time.Minute)
	}
	if os.WriteFile(outputName, fmt.Appendf(nil, "%s\n%s", strings.Join(os.Args[1:], " "), source), 0o600) != nil {
		os.Exit(1)
	}
}

// installFakes makes fakes the only programs on PATH.
func installFakes(t *testing.T, input string, names ...string) {
	t.Helper()
	if runtime.GOARCH == "wasm" {
		t.Skip("wasm runs no programs")
	}
	folder := t.TempDir()
	self, err := os.Executable()
	for _, name := range names {
		if err == nil {
			err = os.Symlink(self, filepath.Join(folder, name+strings.TrimPrefix(filepath.Ext(self), ".test")))
		}
	}
	if err != nil {
		t.Skip("cannot link to the test binary: ", err)
	}
	t.Setenv("PATH", folder)
	t.Setenv("FAKE_COMPILER_INPUT", input)
}

func newSource(t *testing.T, path, text string) *Source {
	t.Helper()
	language, _ := LanguageOf(path)
	s, err := NewSource(path, []byte(text), language, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The flags of dxc, tint and slangc are those of their own references.
func TestCommandLines(t *testing.T) {
	const compute, wgsl = "[numthreads(1, 1, 1)] void main() {}", "@id(3) override k = 1; @fragment fn shade() {}"
	tests := []struct {
		tool, path, text string
		options          Options
		want             string
	}{
		{"glslang", "a b.frag", "#version 450", Options{TargetEnv: "spv1.4"}, "vulkan1.1 --target-env spirv1.4 -S frag"},
		{"glslang", "-x.comp", "", Options{Debug: true, KeepFunctions: true}, "--keep-uncalled -g x.comp"},
		{"glslang", "s.comp", "", Options{Defines: []string{"A", "B=", "C=a b"}}, "-DA=1 -DB= -DC=a b"},
		{"glslc", "s.glsl", "", Options{Stage: spirv.Vertex}, "-fshader-stage=vert"},
		{"glslang", "s.ps.hlsl", "void shade() {}", Options{Entry: "shade"}, "-D -e shade"},
		{"dxc", "s.hlsl", compute, Options{},
			"-fspv-reflect -T cs_6_6 -E main -Fo " + outputName + " -fvk-use-dx-layout s.hlsl"},
		{"dxc", "s.hlsl", "float16_t3 x;" + compute, Options{ForVulkan: true}, outputName + " -enable-16bit-types s.hlsl"},
		{"tint", "s.wgsl", wgsl, Options{Overrides: map[string]string{"k": "0x10"}},
			"--entry-point shade --overrides 3=16 s.wgsl"},
		{"naga", "s.wgsl", wgsl, Options{}, "Restrict --entry-point shade"},
		{"slangc", "s.slang", "void main() {}", Options{Stage: spirv.Compute}, "-entry main -stage compute"},
	}
	for _, tt := range tests {
		j, err := newSource(t, tt.path, tt.text).newJob(tt.options)
		if err != nil {
			t.Errorf("%s: %v", tt.path, err)
			continue
		}
		j.input = j.source.files[0].name
		tool, _ := toolNamedIn(tt.tool)
		if got := strings.Join(tool.arguments(j), " "); !strings.Contains(got, tt.want) {
			t.Errorf("%s %s\nlacks %s", tt.tool, got, tt.want)
		}
	}
}

func TestErrorsArePassedOn(t *testing.T) {
	installFakes(t, "s.comp", "glslang", "glslc")
	_, err := Compile(t.Context(), "dir/s.comp", []byte("oops"), GLSL, Options{})
	want := " failed: ERROR: dir/s.comp:2: 'oops' : undeclared identifier"
	if err == nil || !strings.HasSuffix(err.Error(), want) || !strings.Contains(err.Error(), "glslang") {
		t.Errorf("got %v, want glslang's %q", err, want)
	}
}

func TestBrokenCompilerIsPassedOver(t *testing.T) {
	installFakes(t, "s.comp", "glslang", "glslc")
	got, err := Compile(t.Context(), "s.comp", []byte("\ufeffglslang is broken\r\n"), GLSL, Options{})
	if err != nil || !strings.Contains(string(got), "-fshader-stage") ||
		!strings.HasSuffix(string(got), "\nglslang is broken\n") {
		t.Errorf("got %q, %v; want glslc's run on clean text", got, err)
	}
}

func TestCompilerIsKnownByItsHelp(t *testing.T) {
	installFakes(t, "s.comp", "glslang", "wrapper")
	got, err := Compile(t.Context(), "s.comp", nil, GLSL, Options{Compiler: "wrapper"})
	if err != nil || !strings.Contains(string(got), "-fshader-stage") {
		t.Errorf("got %q, %v; want glslc's flags", got, err)
	}
	_, err = Compile(t.Context(), "s.wgsl", []byte("@compute fn f() {}"), WGSL, Options{Compiler: "glslang"})
	if want := "s.wgsl: the compiler glslang does not take WGSL"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEndlessOutputIsCutOff(t *testing.T) {
	installFakes(t, "s.comp", "glslang")
	_, err := Compile(t.Context(), "s.comp", []byte("flood"), GLSL, Options{})
	if err == nil || !strings.Contains(err.Error(), "more than the limit of 64 MiB") || len(err.Error()) > 2000 {
		t.Errorf("got %.200v", err)
	}
}

func TestStoppedCompilerLeavesNoFiles(t *testing.T) {
	installFakes(t, "s.comp", "glslang")
	temporary := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		t.Setenv(name, temporary)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := Compile(ctx, "s.comp", []byte("hang"), GLSL, Options{})
	if left, _ := os.ReadDir(temporary); !errors.Is(err, context.DeadlineExceeded) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestMissingCompiler(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Compile(t.Context(), "s.comp.slang", []byte("void main() {}"), Slang, Options{})
	_, ok := errors.AsType[*MissingError](err)
	if !ok || err.Error() != "s.comp.slang: this needs slangc on PATH; install Slang" {
		t.Errorf("got %v", err)
	}
}
