package frontend

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/spirv"
	"pgregory.net/rapid"
)

func TestEntries(t *testing.T) {
	for _, tt := range []struct{ path, text, want string }{
		{"a.hlsl", `struct V { float4 p : SV_POSITION; }; V helper(float x) {} V place(float3 p : POSITION) {}
			struct T { float4 c : SV_Target0; }; T shade(V v) {} // float4 gone() : SV_Target {}`,
			"place (vertex), shade (fragment)"},
		{"a.hlsl", `cbuffer C : register(b0) { float x; } [RootSignature(R)] [NumThreads(8, 1, 1)] void fill() {}`,
			"fill (compute)"},
		{"a.hlsl", `void main(uint i : SV_VertexID, out float4 p : SV_Position) {} void depth(float4 p : SV_Position) {}`,
			"main (vertex), depth (fragment)"},
		{"a.slang", `[shader("pixel")] float4 a() {} [shader("miss")] void b() {}`, "a (fragment)"},
		{"a.wgsl", `/* /* @vertex */ fn no() {} */ fn helper() {} @workgroup_size(1) @compute fn c() {}`, "c (compute)"},
		{"a.glsl", `#version 450` + "\nlayout(local_size_x = 1) in; void main() {}", "main (compute)"},
	} {
		if got := listEntries(newSource(t, tt.path, tt.text).Entries(Options{})); got != tt.want {
			t.Errorf("%s\ngot %s, want %s", tt.text, got, tt.want)
		}
	}
}

func TestChooseEntry(t *testing.T) {
	const unmarked = "V VSMain() {} float4 PSMain() {} V place() {} float4 shade() {}"
	const marked = "float4 main() : SV_Position {} float4 first() : SV_Target {} float4 second() : SV_Position {}"
	for _, tt := range []struct{ source, names, vertex, fragment string }{
		{unmarked, "PSMain VSMain", "VSMain", "PSMain"},
		{unmarked, "PSMain", "", "PSMain"},
		{unmarked, "place shade", "place", "shade"},
		{marked, "first", "", "first"},
		{marked, "first second", "second", "first"},
		{"void main() {} // shade", "shade", "", ""},
	} {
		for stage, want := range map[spirv.Stage]string{spirv.Vertex: tt.vertex, spirv.Fragment: tt.fragment} {
			if got := newSource(t, "a.hlsl", tt.source).ChooseEntry(stage, strings.Fields(tt.names)); got != want {
				t.Errorf("%s stage of %q from %q: got %q, want %q", stage, tt.source, tt.names, got, want)
			}
		}
	}
	if _, err := newSource(t, "s.ps.hlsl", unmarked).FindEntry(Options{}); !errors.Is(err, ErrNoMain) {
		t.Errorf("got %v, want ErrNoMain", err)
	}
}

func TestDialects(t *testing.T) {
	const toy = "void mainImage(out vec4 c, vec2 p) {}\n"
	for text, want := range map[string]Dialect{
		toy + "// void main() {}":                                   Shadertoy,
		toy + "#if 0\nvoid main() {}\n#endif":                       Shadertoy,
		toy + "void main() {}":                                      Viewer,
		"#version 450\n" + toy + "void main() {}":                   Plain,
		"#version 300 es\nvoid main() {}":                           Viewer,
		"#version 330\nuniform float t;":                            Viewer,
		"#version 330\nout vec4 color;":                             Viewer,
		"#version 450\nlayout(location = 0) flat in int i;":         Plain,
		"#version 450\nlayout(early_fragment_tests) in; void f();":  Plain,
		"#version 450\n#ifndef VULKAN\nuniform float t;\n#endif":    Plain,
		"#version 450\nlayout(depth_less) out float gl_FragDepth;":  Plain,
		"#version 450\nLOCATION(0) out vec4 c; void f(out float x)": Plain,
	} {
		if got := newSource(t, "a.frag", text).Dialect(Options{}); got != want {
			t.Errorf("%q: got dialect %d, want %d", text, got, want)
		}
	}
}

func TestIncludesStayOutOfTheTemporaryFolder(t *testing.T) {
	installFakes(t, "a.comp", "glslang")
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	if err := os.WriteFile(filepath.Join(temporary, "lib.glsl"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	const text = "#version 450\n#include \"../lib.glsl\"\n#include NAME\n/*\n#include \"a\"\n*/"
	got, err := Compile(t.Context(), filepath.Join(t.TempDir(), "shaders", "a.comp"), []byte(text), GLSL, Options{})
	want := "#version 450\n#error cannot find the included file \"../lib.glsl\"\n#error an include must name its " +
		"file in quotes"
	if err != nil || !strings.Contains(string(got), want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

// The module has the shape that Tint gives to a shader that writes frag_depth.
func TestTintNeedsNoDepthRange(t *testing.T) {
	binary, err := spirv.Assemble("tint", []byte(`OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint Fragment %main "main" %depth
		OpDecorate %depth BuiltIn FragDepth
		%void = OpTypeVoid
		%function = OpTypeFunction %void
		%float = OpTypeFloat 32
		%uint = OpTypeInt 32 0
		%range = OpTypeStruct %float %float
		%toRange = OpTypePointer PushConstant %range
		%toBound = OpTypePointer PushConstant %float
		%toDepth = OpTypePointer Output %float
		%last = OpConstant %uint 1
		%push = OpVariable %toRange PushConstant
		%depth = OpVariable %toDepth Output
		%main = OpFunction %void None %function
		%start = OpLabel
		%pointer = OpAccessChain %toBound %push %last
		%max = OpLoad %float %pointer
		OpStore %depth %max
		OpReturn
		OpFunctionEnd`), spirv.Version{Major: 1, Minor: 3})
	if err != nil {
		t.Fatal(err)
	}
	j := &job{
		Options: Options{Language: WGSL, Entry: "main"},
		source:  newSource(t, "a.wgsl", ""),
		used:    tool{name: "tint"},
	}
	if binary, err = j.finish(binary); err != nil {
		t.Fatal(err)
	}
	modules, err := spirv.Parse("tint", binary)
	if err != nil {
		t.Fatal(err)
	}
	entry := modules[0].EntryPoints[0]
	bits, _ := modules[0].Scalar(entry.Function.Blocks[0].Body[0].ID(0))
	if entry.Reflect().PushConstants.Used || bits != 0x3f800000 {
		t.Errorf("the push constants are still used, or the greatest depth is %#x", bits)
	}
}

// FuzzSource wants no text to crash what reads it, or to move a line of it.
func FuzzSource(f *testing.F) {
	f.Add("#version 100\n#define V vec2\nuniform sampler2D a, b; varying V uv; void main() { for (float i; " +
		";) { V p, q; } }")
	f.Add("#pragma once\n#include \"x\"\nlayout(location = 0) out vec4 c; struct S { float a; }; void mainImage() {}")
	f.Add("struct V { float4 p : SV_Position; }; [shader(\"vertex\")] V f([[vk::location(0)]] out float x : A) {}")
	f.Add("@id(1) override a: u32 = 2; var<private> b = a; @compute fn f() { /* */ }")
	f.Fuzz(func(t *testing.T, text string) { checkReading(t, text) })
}

func TestAnyWordsCanBeRead(t *testing.T) {
	words := strings.Fields(`( ) { } [ ] ; , : = < > @ # "a" /* */ // uniform varying in out layout float vec2 highp sampler2D
		struct for void main mainImage define version pragma once if endif override id fn fragment var a SV_Target vk location`)
	word := rapid.SampledFrom(append(words, "\n", "\n#", "\\\n"))
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			checkReading(t, strings.Join(rapid.SliceOfN(word, 0, 30).Draw(t, "words"), " "))
		}
	})
}

func checkReading(t interface{ Errorf(string, ...any) }, text string) {
	text = strings.ReplaceAll(text, "include", "inc") // which would read files
	for _, language := range []Language{GLSL, HLSL, WGSL} {
		s, err := NewSource("a", []byte(text), language, Options{})
		if err != nil {
			return
		}
		code := s.code()
		_ = fmt.Sprint(s.Entries(Options{}), s.Overrides(), reachableNames(code, "a"))
		_ = fmt.Sprint(pinnedSemantics(code), controlPointSemantic(code, "a", "a"))
		j, err := s.newJob(Options{Stage: spirv.Fragment, Survey: true})
		if err != nil || j.dialect == Plain {
			continue
		}
		texts, _ := newWebGL(j).texts()
		before, after := j.surroundings()
		added := strings.Count(texts[0], "\n") - strings.Count(before+s.files[0].text+after, "\n")
		if added < 1 || added > 2 {
			t.Errorf("%d lines were added to\n%s", added, texts[0])
		}
	}
}
