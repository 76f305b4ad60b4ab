package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// need skips a test unless one of some compilers is on PATH.
func need(t *testing.T, compilers ...string) {
	t.Helper()
	for _, name := range compilers {
		if _, err := exec.LookPath(name); err == nil {
			return
		}
	}
	t.Skipf("this needs %s", strings.Join(compilers, " or "))
}

func needGLSL(t *testing.T) { need(t, "glslang", "glslangValidator", "glslc") }

// write makes files, each given as a name and a text, with their folders.
func write(t *testing.T, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		check(t, os.MkdirAll(filepath.Dir(files[i]), 0o777))
		check(t, os.WriteFile(files[i], []byte(files[i+1]), 0o666))
	}
}

// wantPixels draws a target of one column in floats, and wants the given pixels from the top.
func wantPixels(t *testing.T, line string, want ...[4]float32) {
	t.Helper()
	succeed(t, fmt.Sprintf("%s --size 1x%d --format rgba32f -o out.ktx2", line, len(want)))
	for y, got := 0, picture("out.ktx2"); y < len(want); y++ {
		if got.At(0, y) != want[y] {
			t.Errorf("%s: row %d is %v, want %v", line, y, got.At(0, y), want[y])
		}
	}
}

func wantText(t *testing.T, line string, parts ...string) {
	t.Helper()
	got := succeed(t, line)
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), part) {
			t.Errorf("%s prints\n%sand lacks %q", line, got, part)
		}
	}
}

func wantFailure(t *testing.T, line, message string) {
	t.Helper()
	if status, _, stderr := spvrun(t.Context(), line); status == 0 || !strings.Contains(stderr, message) {
		t.Errorf("%s: got status %d and %q, want %q", line, status, stderr, message)
	}
}

func floatBytes(values ...float32) string {
	return string(must(binary.Append(nil, binary.LittleEndian, values)))
}

var white, black = [4]float32{1, 1, 1, 1}, [4]float32{}

// eachHLSLCompiler runs a test with the flag that picks each compiler that is installed.
func eachHLSLCompiler(t *testing.T, test func(t *testing.T, flag string)) {
	for _, name := range []string{"glslang", "glslc", "dxc"} {
		t.Run(name, func(t *testing.T) {
			need(t, name)
			t.Chdir(t.TempDir())
			test(t, " --compiler "+name)
		})
	}
}

func TestHLSLResources(t *testing.T) {
	eachHLSLCompiler(t, func(t *testing.T, compiler string) {
		write(t, "src.bin", floatBytes(1, 2, 3, 4, 5, 6), "a.hlsl", `
			StructuredBuffer<float3> src : register(t0);
			RWStructuredBuffer<float> dst : register(u0);
			cbuffer C : register(b0) { float2x3 m; };
			[numthreads(1, 1, 1)] void Main() {
				float2 product = mul(m, src[1]);
				dst[0] = product.x;
				dst[1] = product.y;
				dst[2] = m[0][1];
			}`)
		// The columns (1, 0), (10, 0) and (0, 100) times (4, 5, 6); then row 1 is replaced.
		run := "--comp a.hlsl --buf t0=src.bin --buf dst=zero:12 --set m=1,0,10,0,0,100" + compiler
		wantText(t, run, "= [54, 600, 10]")
		wantText(t, run+" --set m[1]=1,1,1", "= [54, 15, 10]")
		wantText(t, "inspect a.hlsl"+compiler, "0:0 src", "0:1000 dst", "0:2000 C", "register b0", "mat3x2<f32>")
	})
}

func TestHLSLStages(t *testing.T) {
	eachHLSLCompiler(t, func(t *testing.T, compiler string) {
		write(t, "vs.hlsl", `
			cbuffer Near : register(b0) { float scale; };
			struct Out { float4 p : SV_Position; float a : TEXCOORD; float b[2] : TEXCOORD1; float c : color1; };
			Out place(uint i : SV_VertexID) { // the upper half, clockwise
				Out o = { 2 * float4(3.0 * i - 3, i == 1 ? 3 : 0, 0, 1), 1, { scale, 2 * scale }, 7 };
				return o;
			}`, "ps.hlsl", `
			cbuffer Far : register(b0) { float offset; };
			float4 shade(float c : COLOR1, float b : TEXCOORD2, float4 p : SV_Position) : SV_Target {
				return float4(round(c), round(b), round(p.w), offset);
			}
			float4 lost(float x : FOG) : SV_Target { return x; }`)
		draw := "--vert vs.hlsl --frag ps.hlsl --set scale=3 --cull back" + compiler
		wantPixels(t, draw+" --entry shade --set offset=5", [4]float32{7, 6, 2, 5}, black)
		wantFailure(t, draw+" --entry lost", "(FOG0), but the vertex shader has no output with that semantic")
		wantText(t, "--vert vs.hlsl --set scale=0"+compiler, "vertex 1: Position: vec4<f32> = (0, 6, 0, 2)")
	})
}

func TestHLSLTextureAndSamplerShareANumber(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	write(t, "a.hlsl", `Texture2D image : register(t0); SamplerState s : register(s0); cbuffer C : register(b0) { float u; };
		float4 main() : SV_Target { return select(u > 1, image.Sample(s, u), 0); }`, "u.json", `{"u": 9}`)
	wantPixels(t, "--frag a.hlsl --tex 0:0=blank:1x1 --sampler 0:0=wrap=border,border=white --buf 0:0=u.json", white)
}

func TestWGSL(t *testing.T) {
	need(t, "naga")
	t.Chdir(t.TempDir())
	write(t, "a.wgsl", `
		override red: f32; @id(7) override on = false; override unused: u32;
		struct P { tint: vec4f }
		@group(0) @binding(0) var<uniform> params: P;
		@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
			return vec4f(array(vec2f(-3, 0), vec2f(3, 0), vec2f(0, 3))[i], 0, 1); // the upper half, counter-clockwise
		}
		@fragment fn fs() -> @location(0) vec4f { return vec4f(red, f32(on), params.tint.zw); }`)
	const draw = "--vert a.wgsl --frag a.wgsl --cull back --set params.tint=0,0,3,4 "
	wantPixels(t, draw+"--spec red=0.5 --spec 7=true", [4]float32{0.5, 1, 3, 4}, black)
	wantFailure(t, draw, "override red has no value; give it one with --spec")
	wantFailure(t, draw+"--spec red=1 --spec unused=-1", "override unused: -1 is out of range for u32")
	wantText(t, "inspect a.wgsl", `vertex entry point "vs"`, `fragment entry point "fs"`, "spec 7 on", "params", "tint")
}

func TestIncludesAndMacros(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	write(t, "shaders/a.txt", "#version 450\r\n#include \"..\\Lib\\One.glsl\"\r\n#include <two.glsl>\r\n"+`
		#if 0
		#include "absent.glsl"
		#endif
		layout(location = 0) out vec4 color;
		void main() { color = vec4(one, two, THREE, FLAG); }`,
		"lib/one.glsl", "\ufeff#pragma once\nconst float one = 1;",
		"more/two.glsl", "#define ONE \"../lib/one.glsl\"\n#include ONE\nconst float two = 2 * one;",
		"bad.frag", "#version 450\n#include \"more/bad.glsl\"", "more/bad.glsl", "\n\nfloat x = y;")
	const draw = "--frag shaders/a.txt --lang glsl -D THREE=3 -D FLAG"
	wantPixels(t, draw+" -I more", [4]float32{1, 2, 3, 1})
	wantFailure(t, draw, "shaders/a.txt:3:")
	wantFailure(t, "--frag bad.frag", filepath.Join("more", "bad.glsl")+":3:")
}

func TestSpecializedLengths(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	write(t, "a.comp", `#version 450
		layout(constant_id = 0) const int pairs = 2;
		const int count = pairs > 0 ? 2 * pairs : 1;
		layout(binding = 0) buffer B { int items[count]; };
		void main() { for (int i = 0; i < count; i++) items[i] += i; }`, "six.json", "[5, 5, 5, 5, 5, 5]")
	wantText(t, "--comp a.comp --spec pairs=3 --buf B=six.json", "array<i32, 6> = [5, 6, 7, 8, 9, 10]")
	wantText(t, "inspect a.comp", "array<i32, 4>")
}

func TestHLSLGeometryStage(t *testing.T) {
	eachHLSLCompiler(t, func(t *testing.T, compiler string) {
		write(t, "a.hlsl", `
			struct In { float4 p : SV_Position; float a : A; float b : B; };
			struct Out { float4 p : SV_Position; float x : X; float y : Y; };
			struct Seen { float4 p : SV_Position; float b : B; };
			In vs() { In v = { float4(0, 3, 0, 1), 1, 2 }; return v; }
			[maxvertexcount(3)] void gs(point Seen v[1], inout TriangleStream<Out> stream) { // the upper half, clockwise
				for (int i = 0; i < 3; i++) {
					Out o = { i == 1 ? v[0].p : float4(3.0 * i - 3, 0, 0, 1), 0, v[0].b * v[0].p.y };
					stream.Append(o);
				}
			}
			float4 ps(nointerpolation float y : Y) : SV_Target { return y; }`)
		wantPixels(t, "--vert a.hlsl --geom a.hlsl --frag a.hlsl --cull back"+compiler, [4]float32{6, 6, 6, 6}, black)
	})
}

func TestHLSLTessellation(t *testing.T) {
	eachHLSLCompiler(t, func(t *testing.T, compiler string) {
		write(t, "a.hlsl", `
			struct AB { float4 p : SV_Position; float a : A; float b : B; };
			struct BA { float4 p : SV_Position; float b : B; float a : A; };
			struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
			AB vs(uint i : SV_VertexID) { AB v = { float4(3.0 * i - 3, i == 1 ? 3 : 0, 0, 1), 1, 2 }; return v; }
			Levels levels() { Levels l = { { 1, 1, 1 }, 1 }; return l; }
			[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
			[outputcontrolpoints(3)] [patchconstantfunc("levels")]
			BA hs(InputPatch<BA, 3> points, uint i : SV_OutputControlPointID) { return points[i]; }
			[domain("tri")] AB ds(float3 at : SV_DomainLocation, const OutputPatch<AB, 3> points) {
				AB v = { at.x * points[0].p + at.y * points[1].p + at.z * points[2].p, 10 * points[0].a, points[0].b };
				return v;
			}
			float4 ps(nointerpolation float b : B, nointerpolation float a : A) : SV_Target { return float4(a, b, 0, 0); }`)
		wantPixels(t, "--vert a.hlsl --tesc a.hlsl --tese a.hlsl --frag a.hlsl --cull back"+compiler,
			[4]float32{10, 2}, black)
	})
}

func TestHLSLArithmetic(t *testing.T) {
	eachHLSLCompiler(t, func(t *testing.T, compiler string) {
		write(t, "one.json", "[5]", "a.hlsl", `
			RWStructuredBuffer<float> dst; StructuredBuffer<float> src;
			cbuffer C { float x, nan; int n; };
			[numthreads(1, 1, 1)] void main() {
				dst[0] = fmod(x, 3); dst[1] = n % 3; dst[2] = min(1, nan); dst[3] = ldexp(x, 2); dst[4] = src[-n];
			}`)
		const values = " --set x=-1 --set n=-2 --set nan=NaN"
		wantText(t, "--comp a.hlsl --buf dst=zero:20 --buf src=one.json"+values+compiler, "= [-1, -2, 1, -4, 0]")
	})
}

func TestHLSLStageBehindACondition(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	write(t, "a.hlsl", `#ifdef VERTEX
		float4 main(uint i : SV_VertexID) : SV_Position {
		#else
		float4 main() : SV_Target {
		#endif
			return 1;
		}`)
	wantPixels(t, "--frag a.hlsl", white)
	wantText(t, "inspect a.hlsl", "fragment entry point")
	wantFailure(t, "--vert a.hlsl", "and so is for another stage than the vertex stage")
	wantFailure(t, "--frag a.hlsl --entry mian", `it has no fragment entry point named "mian"`)
}

func TestHLSLInAmberScript(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	write(t, "seven.h", "#define SEVEN 7", "a.amber", `#!amber
SHADER compute s HLSL
#include "seven.h"
Texture2D image : register(t0); SamplerState state : register(s0); RWStructuredBuffer<float> dst : register(u0);
[numthreads(1, 1, 1)] void main() { dst[0] = SEVEN + image.SampleLevel(state, 0.5, 0).x; }
END
IMAGE image FORMAT R32_SFLOAT DIM_2D WIDTH 1 HEIGHT 1 FILL 2.0
SAMPLER state
BUFFER dst DATA_TYPE float DATA 0.0 END
PIPELINE compute p
ATTACH s
BIND BUFFER image AS combined_image_sampler SAMPLER state DESCRIPTOR_SET 0 BINDING 0
BIND BUFFER dst AS storage DESCRIPTOR_SET 0 BINDING 1000
END
RUN p 1 1 1
EXPECT dst IDX 0 EQ 9.0`)
	succeed(t, "test a.amber")
}
