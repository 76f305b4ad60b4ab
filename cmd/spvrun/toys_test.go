package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/texture"
)

// writeColumn makes a picture of one column, with red values from the top.
func writeColumn(t *testing.T, path string, reds ...byte) {
	column := must(texture.New(texture.RGBA8, texture.Shape{Width: 1, Height: len(reds)}))
	var texels []byte
	for _, red := range reds {
		texels = append(texels, red, 0, 0, 255)
	}
	check(t, column.SetBytes(0, texels))
	check(t, column.Save(path))
}

func TestShadertoyRunsAsOnItsSite(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	writeColumn(t, "column.png", 200, 0)
	write(t, "toy.glsl", `
		#define sample 255.
		struct Shadertoy { float buffer, shared; };
		const float min3 = 0.;
		float mid3(float a, float b, float c) { return a + b + c; }
		#ifdef ELSEWHERE
		void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }
		#endif
		void mainImage(out vec4 color, vec2 pixel) {
			Shadertoy main = Shadertoy(texture(iChannel0, pixel / iResolution.xy).r, textureLod(iChannel0, pixel, 1.).r);
			float patch;
			for (float i; i++ < 2.;) for (int j; j < 3; j++) patch++;
			color = vec4(round(sample * vec2(main.buffer, main.shared)), gl_FragCoord.y, mid3(patch, min3, 1.));
		}`)
	wantPixels(t, "--frag toy.glsl --tex column.png", [4]float32{200, 100, 1.5, 7}, [4]float32{0, 100, 0.5, 7})

	write(t, "clear.glsl", "#define mainImage(color, pixel) color = vec4(0)", "bad.glsl",
		"\nvoid mainImage() { float sample = x; }")
	succeed(t, "--frag clear.glsl --size 1x1 -o out.png")
	if got := picture("out.png").At(0, 0); got != [4]float32{0, 0, 0, 1} {
		t.Errorf("an 8-bit picture has %v, and should be opaque", got)
	}
	wantFailure(t, "--frag bad.glsl", "bad.glsl:2:")

	write(t, "sky.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + texture(iChannel1, p.xyy); }")
	wantText(t, "inspect sky.glsl", "iChannel0 sampler2D", "iChannel1 samplerCube")
}

// exportOf returns the site's JSON. Each pass is a type, a name, an output's id, code and inputs.
func exportOf(passes ...[5]string) string {
	var list []string
	for _, p := range passes {
		list = append(list, fmt.Sprintf(`{"type": %q, "name": %q, "outputs": [{"id": %q}], "code": %s, "inputs": [%s]}`,
			p[0], p[1], p[2], must(json.Marshal(p[3])), p[4]))
	}
	return `{"renderpass": [` + strings.Join(list, ",") + `]}`
}

func inputOf(channel int, kind, id, path string) string {
	return fmt.Sprintf(`{"channel": %d, "type": %q, "id": %q, "filepath": %q,
		"sampler": {"filter": "nearest", "wrap": "clamp", "vflip": "true"}}`, channel, kind, id, path)
}

func TestShadertoyExport(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	const head, a, b = "void mainImage(out vec4 c, vec2 p) { ", "4dXGR8", "XsXGR8"
	write(t, "toy.json", exportOf(
		[5]string{"image", "Image", "4dfGRr", head + "c = vec4(AT(iChannel0).xw, AT(iChannel1).x, AT(iChannel2).x); }",
			inputOf(0, "buffer", a, "") + "," + inputOf(1, "buffer", b, "") + "," + inputOf(2, "texture", "x",
				"/media/a/x.png")},
		[5]string{"buffer", "Buffer B", b, head + "c = 10. * AT(iChannel3); }", inputOf(3, "buffer", a, "")},
		[5]string{"buffer", "Buffer A", a, head + "c = AT(iChannel0) + vec4(1, 0, 0, p.y); }", inputOf(0, "buffer", a, "")},
		[5]string{"common", "Common", "", "#define AT(channel) texelFetch(channel, ivec2(p), 0)", ""},
	))
	wantFailure(t, "--frag toy.json", "iChannel2 of Image is the site's texture /media/a/x.png, which is not here")
	writeColumn(t, "x.png", 255, 0)
	// After three frames A has counted to 3, and B has seen this frame's A.
	wantPixels(t, "--frag toy.json --skip 2 --save A=a.ktx2", [4]float32{3, 4.5, 30, 1}, [4]float32{3, 1.5, 30, 0})
	if got := picture("a.ktx2").At(0, 0); got != [4]float32{3, 0, 0, 4.5} {
		t.Errorf("the top of the saved buffer is %v", got)
	}
}

func TestCubePassAndDirectives(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	write(t, "toy/Cube A.glsl", "void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 to) { c = vec4(round(to), 2); }",
		"toy/image.frag", `#iChannel1 "self"
		void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec3(0, -1, 0)) + texture(iChannel1, p); }`)
	wantPixels(t, "--frag toy --tex Self.iChannel0=CubeA --skip 1", [4]float32{0, -2, 0, 4})
}

// A disturbance moves one texel in a step of the example's wave equation, and so cannot have gone further.
func TestRipplesExample(t *testing.T) {
	needGLSL(t)
	scratch(t)
	succeed(t, "--frag examples/ripples --size 64x64 --skip 10 -o pond.png --save A=height.exr")
	height, pond := picture("height.exr"), picture("pond.png")
	const dropRow = 48 // from the top
	if height.At(32, dropRow-8)[0] == 0 || height.At(32, dropRow-17)[0] != 0 {
		t.Errorf("after 10 steps the heights are %v at 8 texels and %v at 17",
			height.At(32, dropRow-8), height.At(32, dropRow-17))
	}
	if still := [4]float32{0.2, 0.4, 0.6, 1}; pond.At(32, 0) != still || pond.At(32, dropRow-8) == still {
		t.Errorf("the picture has %v far from the drop and %v near it", pond.At(32, 0), pond.At(32, dropRow-8))
	}
}

func TestGlslViewerDialect(t *testing.T) {
	needGLSL(t)
	t.Chdir(t.TempDir())
	writeColumn(t, "column.png", 255, 0)
	write(t, "a.frag", `#ifdef GL_ES
		precision mediump float;
		#endif
		uniform sampler2D u_doubleBuffer0, u_tex0;
		uniform vec2 u_resolution, u_tex0Resolution, u_mouse;
		uniform float u_time, gain;
		varying vec2 v_texcoord;
		float round(float x) { return 100.0; }
		void main() {
		#ifdef DOUBLE_BUFFER_0
			gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) + gain * gl_FragCoord.y;
		#else
			gl_FragColor = vec4(texture2D(u_tex0, v_texcoord).r, texture2D(u_doubleBuffer0, v_texcoord).r,
				u_time + u_mouse.x, round(0.0) + 10.0 * u_resolution.y + u_tex0Resolution.y);
		#endif
		}`)
	wantPixels(t, "--frag a.frag --tex column.png --set gain=2 --skip 1 --fps 4", [4]float32{1, 6, 0.25, 122},
		[4]float32{0, 2, 0.25, 122})
	wantPixels(t, "--frag a.frag", [4]float32{0, 0, 0, 110})
}
