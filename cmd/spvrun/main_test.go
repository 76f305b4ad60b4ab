package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/texture"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scratch moves to a new folder that has the test shaders, the folder examples, and files given as name and text.
func scratch(t *testing.T, files ...string) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("../../pipeline/testdata")))
	check(t, os.CopyFS(dir+"/examples", os.DirFS("../../examples")))
	t.Chdir(dir)
	for file := range slices.Chunk(files, 2) {
		check(t, os.WriteFile(file[0], []byte(file[1]), 0o666))
	}
}

func spvrun(ctx context.Context, line string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = execute(ctx, append([]string{}, strings.Fields(line)...), &out, &errs)
	return status, out.String(), errs.String()
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	status, stdout, stderr := spvrun(t.Context(), line)
	if status != 0 {
		t.Fatalf("%s: status %d: %s", line, status, stderr)
	}
	return stdout
}

func picture(path string) *texture.Texture { return must(texture.Load(path, texture.Options{})) }

const (
	step = "--comp examples/compute/step.comp.spv "
	box  = "--vert box.vert.spv --frag paint.frag.spv --topology triangle-strip --vertices 4 "
)

func TestErrors(t *testing.T) {
	scratch(t, "short.spv", "\x03\x02\x23\x07\x00\x00\x01\x00", "comma.json", "[\n1,\n]", "typo.json",
		`[{"positoin": [1, 2, 3]}]`, "old.png", "old")
	tests := []struct {
		line   string
		status int
		want   string
	}{
		{"", 2, "nothing to run: give --frag, --vert, --comp or --mesh"},
		{"uv.frag.spv", 2, `unexpected argument "uv.frag.spv"; a shader goes after --frag, --vert or --comp`},
		{"inspcet x", 2, `unknown command "inspcet"; did you mean "inspect"?`},
		{"inspect", 2, "inspect takes one shader, texture or model: spvrun inspect FILE"},
		{"--frag uv.frag.spv --save color01=old.png", 1,
			`--save color01: no shader declares "color01"; there are no bindings`},
		{"--frag uv.frag.spv --json", 1, "--json has nothing to print without --trace, " +
			"--check or a shader that calls debugPrintfEXT"},
		{"--frag uv.frag.spv --colour", 2, "unknown flag: --colour"},
		{"--frag uv.frag.spv --size 0x5", 2,
			`invalid argument "0x5" for "--size" flag: in WxH, want a whole number from 1 to 16384`},
		{"--frag uv.frag.spv --cull up", 2, `invalid argument "up" for "--cull" flag: want one of none, front, back`},
		{"--frag uv.frag.spv --comp spin.comp.spv", 2, "--comp cannot be combined with --vert, --frag or --mesh"},
		{"--frag uv.frag.spv --save depth=d.ktx2", 2, "--save depth=FILE needs --depth"},
		{"--frag uv.frag.spv -o old.png --save color1=./old.png", 2, "old.png is named as an output twice"},
		{"--vert box.vert.spv -o old.png", 2, "old.png needs --frag: a vertex shader alone makes no picture"},
		{"--vert box.vert.spv --depth less --load old.png", 2,
			"--load without depth= needs --frag: a vertex shader alone makes no picture"},
		{"--frag uv.frag.spv --trace 1,1 --bench 1", 2, "--trace cannot be combined with --bench"},
		{"--frag uv.frag.spv --trace 1,1 --printf 2,2", 2,
			"--trace and --printf both choose the invocation; --trace alone shows what it prints"},
		{"--frag uv.frag.spv --timeout -1s", 2,
			`invalid argument "-1s" for "--timeout" flag: want a duration such as 30s or 500ms`},
		{"--comp spin.comp.spv -o old.png", 2, "a compute shader has no colour target for -o; use --save SLOT=FILE"},
		{"--frag spin.comp.spv -o old.png", 1, "spin.comp.spv has no fragment entry point; it has main (compute)"},
		{"--frag uv.frag.spv --entry mian -o old.png", 1,
			`uv.frag.spv has no fragment entry point named "mian"; it has main (fragment)`},
		{"--frag flat.frag.spv -o old.png", 1,
			`flat.frag.spv: entry point "main" uses "picture" (set 0, binding 0), but nothing is bound there; ` +
				"bind a 2D texture with --tex 0:0=FILE, or pass --auto"},
		{"--frag cube.frag.spv --tex examples/cubemap/sky.png -o old.png", 1,
			`--tex examples/cubemap/sky.png: cube.frag.spv: "sky" (set 0, binding 0) ` +
				"is a samplerCube<f32> and takes a cube texture, but the texture is 1536x256 2D; " +
				"add ,cube after the name of a cross or panorama"},
		{"--frag flat.frag.spv --tex 0:1=blank:4x4 -o old.png", 1,
			`--tex blank:4x4: no shader declares "0:1"; the bindings are picture (0:0)`},
		{"--frag uv.frag.spv --tex blank:4x4 -o old.png", 1, "--tex blank:4x4: the shaders have no image slot left for it"},
		{"--frag uv.frag.spv --save color2=old.png", 1, "--save color2: the fragment shader has no output at location 2"},
		{"--frag uv.frag.spv --format r32ui -o old.png", 1,
			"--format R32_UINT cannot hold the fragment shader's f32 output; use one such as rgba32f"},
		{"--frag uv.frag.spv --size 4x4 --trace 4,0", 1, "pixel 4,0 is outside the target of 4x4"},
		{"--comp values.comp.spv --spec 8=1", 1, `values.comp.spv has no specialization constant "8"; it has gain (7)`},
		{step + "--set td=1", 1, `--set: no block has a member "td"; the members are dt, fallen, particles`},
		{step + "--set fallen=-1", 1, "--set: fallen: -1 is out of range for u32"},
		{step + "--buf 0:0=comma.json", 1, "comma.json: line 3: JSON allows no comma before a closing bracket"},
		{step + "--buf 0:0=typo.json", 1, `--buf typo.json: 0:0[0]: Particle has no member "positoin"; it has position, velocity`},
		{step + "--auto --buf 0:1=zero:3", 1,
			`examples/compute/step.comp.spv: "Counts" (set 0, binding 1) takes 4 bytes, but was given 3`},
		{"--comp spin.comp.spv --max-loops 2147483647 --timeout 10ms --save 0:0=old.png", 1, "timed out after 10ms"},
	}
	for _, tt := range tests {
		status, _, stderr := spvrun(t.Context(), tt.line)
		if first, _, _ := strings.Cut(stderr, "\n"); status != tt.status || first != "spvrun: "+tt.want {
			t.Errorf("%s\ngot  %d %s\nwant %d spvrun: %s", tt.line, status, first, tt.status, tt.want)
		}
	}
	for line, culprit := range map[string]string{
		"--frag short.spv -o old.png": "short.spv", "--frag absent.spv -o old.png": "absent.spv",
		"--frag uv.frag.spv -o old.png --save color1=absent/x.png": "absent",
		"--comp spin.comp.spv --max-loops 9 --save 0:0=old.png":    "--max-loops",
	} {
		if status, _, stderr := spvrun(t.Context(), line); status != 1 || !strings.Contains(stderr, culprit) {
			t.Errorf("%s: got %d %s, want a failure that names %s", line, status, stderr, culprit)
		}
	}
	if got := readText("old.png"); got != "old" {
		t.Errorf("a failed run changed its output file to %.20q", got)
	}
}

func TestInterruptLeavesTheOutput(t *testing.T) {
	scratch(t, "out.bin", "old")
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(20*time.Millisecond, cancel).Stop()
	status, _, stderr := spvrun(ctx, "--comp spin.comp.spv --max-loops 2147483647 --save 0:0=out.bin")
	if status != 1 || stderr != "spvrun: interrupted\n" || readText("out.bin") != "old" {
		t.Errorf("got status %d, %q, and a file of %q", status, stderr, readText("out.bin"))
	}
}

func TestFailedRunIsNotCalledClean(t *testing.T) {
	scratch(t)
	status, stdout, _ := spvrun(t.Context(), "--comp spin.comp.spv --max-loops 9 --check")
	if status != 1 || strings.Contains(stdout, "no findings") {
		t.Errorf("got status %d and %q", status, stdout)
	}
}

func TestPrinting(t *testing.T) {
	scratch(t, "push.json", `{"corners": [1, 2, 3, 4], "tint": [0.5, 0, 0, 1]}`, "far.bin",
		"\x00\x00\x80\x3f\x00\x00\x00\x40")
	for line, want := range map[string]string{
		"--frag uv.frag.spv --size 2x1": "pixel 0,0: color: vec4<f32> = (0.25, 0.5, 0, 1)\npixel 0,0: pixel: " +
			"vec2<i32> = (0, 0)\n" +
			"pixel 1,0: color: vec4<f32> = (0.75, 0.5, 0, 1)\npixel 1,0: pixel: vec2<i32> = (1, 0)\n",
		"--vert box.vert.spv --vertices 1 --push push.json --set depth=0.25":                                "vertex 0: Position: vec4<f32> = (1, 2, 0.25, 1)\nvertex 0: paint: vec4<f32> = (0.5, 0, 0, 1)\n",
		box + "--size 1x1 --set corners=-1,-1,1,1 --set tint=1,0,0,0.25 --clear 0,1,0,1 --blend alpha":      "pixel 0,0: color: vec4<f32> = (0.25, 0.75, 0, 1)\n",
		box + "--size 1x1 --set corners=-1,-1,1,1 --set tint=1,1,1,1 --cull back":                           "pixel 0,0: color: vec4<f32> = (0, 0, 0, 0)\n",
		box + "--size 1x1 --set corners=-1,-1,0,1 --set tint=1,1,1,1 --samples 4 --instances 3 --blend add": "pixel 0,0: color: vec4<f32> = (1.5, 1.5, 1.5, 1.5)\n",
		"--comp tickets.comp.spv --spec 0=2 --buf 0:0=zero:20":                                              "Queue.next: u32 = 4\nQueue.tickets: array<u32> = [0, 2, 1, 3]\n",
		"--comp printf.comp.spv --groups 2 --printf 3":                                                      "invocation (3, 0, 0): square 9\n",
		"--frag functions.frag.spv": "the shader ran; it has no outputs and writes no buffer\n",
	} {
		if got := succeed(t, line); got != want {
			t.Errorf("%s\ngot\n%swant\n%s", line, got, want)
		}
	}
	if got := succeed(t, step+"--buf 0:0=zero:320000 --set dt=0"); strings.Count(got, "\n") > 50 {
		t.Errorf("10,000 particles print as %d lines", strings.Count(got, "\n"))
	}
	succeed(t, "--comp resources.comp.spv --auto --address pointer=far.bin --tex canvas=blank:2x1 --save "+
		"canvas=canvas.ktx2")
	if got := picture("canvas.ktx2").At(1, 0)[3]; got != 2 {
		t.Errorf("read %v through a pointer, want 2", got)
	}
}

func TestAnOutputMayBeAnInput(t *testing.T) {
	scratch(t, "p.json", "\xef\xbb\xbf[{\"position\": [0, 0, 0],\r\n\"velocity\": [1, 0.5, 0]}]\r\n")
	for range 2 {
		succeed(t, step+"--buf particles=p.json --set dt=1 --save particles=p.json")
	}
	var saved struct {
		Particles []struct{ Position [3]float32 }
	}
	check(t, json.Unmarshal([]byte(readText("p.json")), &saved))
	if len(saved.Particles) != 1 || saved.Particles[0].Position != [3]float32{2, 1, 0} {
		t.Errorf("after two steps: %v", saved)
	}
}

func TestAPicturePassesThroughUnchanged(t *testing.T) {
	scratch(t)
	succeed(t, "--frag uv.frag.spv --size 100x37 -o in.png")
	for _, options := range []string{"", ",srgb"} {
		succeed(t, "--frag flat.frag.spv --size 100x37 -o out.png --tex in.png"+options)
		if !bytes.Equal(picture("in.png").Bytes(0), picture("out.png").Bytes(0)) {
			t.Errorf("in.png%s changed on its way through", options)
		}
	}
}

func TestTargets(t *testing.T) {
	scratch(t)
	succeed(t, "--frag uv.frag.spv --size 5x4 --format rgba16f -o color.ktx2 --save color1=pixel.ktx2")
	color, pixel := picture("color.ktx2"), picture("pixel.ktx2")
	if color.Format() != texture.RGBA16F || pixel.Format() != texture.RGBA32I || pixel.Bytes(0)[16*3] != 3 {
		t.Errorf("saved %v and %v", color, pixel)
	}
	succeed(t, box+"--size 2x1 --set corners=-1,-1,0,1 --set depth=0.25 --depth less --save depth=depth.ktx2")
	if depth := picture("depth.ktx2"); depth.At(0, 0)[0] != 0.25 || depth.At(1, 0)[0] != 1 {
		t.Errorf("the depths are %v and %v, want 0.25 and 1", depth.At(0, 0), depth.At(1, 0))
	}
	succeed(t, "--frag direction.frag.spv -o panorama.ktx2")
	if shape := picture("panorama.ktx2").Shape(); shape.Width != 1024 || shape.Height != 512 {
		t.Errorf("a panorama is %v", shape)
	}
	succeed(t, "--frag examples/nan/ball.frag.spv --size 8x8 -o plain.png")
	status, _, _ := spvrun(t.Context(), "--frag examples/nan/ball.frag.spv --size 8x8 --check -o marked.png")
	marked := picture("marked.png")
	if status != 1 || marked.At(0, 0) != [4]float32{1, 0, 1, 1} || marked.At(4, 4) != picture("plain.png").At(4, 4) {
		t.Errorf("status %d; the corner is %v and the middle %v", status, marked.At(0, 0), marked.At(4, 4))
	}
}

func TestFramesFollowTheClock(t *testing.T) {
	scratch(t)
	const toy = "--frag examples/shadertoy/waves.glsl.spv --size 32x32 "
	succeed(t, toy+"--time 1 --fps 2 --frames 2 -o wave.png")
	succeed(t, toy+"--time 1.5 -o later.png")
	if later := readText("later.png"); readText("wave-0001.png") != later || readText("wave-0000.png") == later {
		t.Error("frame 1, and it alone, should be the picture at 1.5 seconds")
	}
}

func TestBenchWritesTheFirstRun(t *testing.T) {
	scratch(t)
	var got struct {
		First   float64  `json:"first_frame_ms"`
		Frame   *float64 `json:"frame_ms"`
		Engine  string
		Stepped *int `json:"stepped_ops"`
	}
	check(t, json.Unmarshal([]byte(succeed(t, "--comp alias.comp.spv --engine interp --bench 3 --save sink=sink.bin")),
		&got))
	if got.Frame == nil || got.Engine != "interp" || got.Stepped == nil || readText("sink.bin")[0] != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"--help": "Examples:", "--version": "spvrun version", "completion bash": "__start_spvrun",
		"__complete --cull b": "back",
		"inspect --json ../../pipeline/testdata/values.comp.spv": `"rowMajor": true`,
	} {
		if got := succeed(t, line); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", line, want, got)
		}
	}
}

func TestDumpIRListsThePrograms(t *testing.T) {
	t.Cleanup(func() { interp.DumpTo(nil) })
	status, _, listing := spvrun(t.Context(), "--comp ../../examples/compute/step.comp.spv --auto --dump-ir")
	if status != 0 || !strings.Contains(listing, "program 1:\n") || !strings.Contains(listing, "\tstore") {
		t.Errorf("status %d, and on standard error:\n%s", status, listing)
	}
}
