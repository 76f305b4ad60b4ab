package main

import (
	"bytes"
	"context"
	"image/gif"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/spvrun/spvrun/texture"
)

const cover = box + "--set corners=-1,-1,1,1 "

func TestDefaultsKeepValues(t *testing.T) {
	scratch(t)
	succeed(t, cover+"--size 1x1 --set tint=12.5,-2,0.125,1 -o out.exr")
	if got := picture("out.exr").At(0, 0); got != [4]float32{12.5, -2, 0.125, 1} {
		t.Errorf("OpenEXR holds %v", got)
	}
	wantPixels(t, cover+"--set tint=1,1,1,1 --set depth=0.5 --depth greater", white)
	wantPixels(t, cover+"--set tint=1,1,1,1 --set depth=0.5 --depth greater --clear depth=0.75", black)
}

func TestDrawOverSavedTargets(t *testing.T) {
	scratch(t)
	const targets = "--depth less -o c.ktx2 --save depth=d.ktx2 "
	succeed(t, box+targets+"--size 2x1 --format rgba16f --format depth=d16 --set corners=-1,-1,0,1 --set tint=2,0,0,1 "+
		"--set depth=0.25")
	succeed(t, cover+targets+"--load c.ktx2 --load depth=d.ktx2 --set tint=0,3,0,1 --set depth=1 --depth less-equal "+
		"--depth-bias -2")
	color, depth := picture("c.ktx2"), picture("d.ktx2")
	if color.At(0, 0) != [4]float32{2, 0, 0, 1} || color.At(1, 0) != [4]float32{0, 3, 0, 1} {
		t.Errorf("the colours are %v and %v", color.At(0, 0), color.At(1, 0))
	}
	if got := depth.Bytes(0); depth.Format() != texture.D16 || got[2] > 0xfe || got[2] < 0xfb || got[3] != 0xff {
		t.Errorf("the depths are %x in %v; want the second a few steps short of 1", got, depth.Format())
	}
	wantFailure(t, cover+"--load c.ktx2 --size 3x3", "it is 2x1 there, but --size has 3x3")
}

func TestDrawIntoACube(t *testing.T) {
	scratch(t)
	succeed(t, "--frag direction.frag.spv --load blank:2x2,rgba32f,cube,mips -o cube.ktx2")
	succeed(t, cover+"--set tint=7,7,7,7 --load cube.ktx2 --level 1 --layer -y -o cube.ktx2")
	cube := picture("cube.ktx2")
	faces, smallest := must(cube.Floats(0)), must(cube.Floats(1))
	// The top left texel of each face, from Vulkan's table "Cube map face selection".
	for face, want := range [][3]float32{
		{1, .5, .5}, {-1, .5, -.5}, {-.5, 1, -.5}, {-.5, -1, .5}, {-.5, .5, 1}, {.5, .5, -1},
	} {
		if got := [3]float32(faces[16*face:]); got != want {
			t.Errorf("face %d starts at %v, want %v", face, got, want)
		}
		if got := smallest[4*face]; (got == 7) != (face == 3) {
			t.Errorf("level 1 of face %d holds %v", face, got)
		}
	}
	wantFailure(t, cover+"--load cube.ktx2", "choose one with --layer")
	wantFailure(t, cover+"--load cube.ktx2 --layer 6", "the layers of color0 are 0 to 5")
	wantFailure(t, cover+"--load cube.ktx2 --level 2", "the levels of cube.ktx2 are 0 to 1")
}

func TestOutputsSpareOtherInputs(t *testing.T) {
	scratch(t, "dt.json", `{"dt": 1}`)
	writeColumn(t, "in.png", 1)
	shader := readText("alias.comp.spv")
	write(t, "kernel.bin", shader)
	wantFailure(t, "--comp kernel.bin --save sink=./kernel.bin", "will not write over")
	wantFailure(t, "--comp alias.comp.spv --save sink=uv.frag.spv", "will not write over")
	wantFailure(t, "--comp alias.comp.spv --save sink=in.png", "will not write a buffer over")
	wantFailure(t, step+"--auto --push dt.json --save Counts=dt.json", "which is an input")
	succeed(t, "--frag flat.frag.spv --tex in.png --size 1x1 -o in.png")
	if readText("kernel.bin") != shader {
		t.Error("the shader was replaced")
	}
}

func TestTextIsNotTakenForBytes(t *testing.T) {
	scratch(t, "values.txt", "\ufeff {\"fallen\": 41}\r\n", "numbers.csv", "1,2\n", "broken", `{"fallen": 4,}`,
		"a,raw", "\x05\x00\x00\x00")
	const run = step + "--buf particles=zero:0 --set dt=0 --buf Counts="
	wantText(t, run+"values.txt", "fallen: u32 = 41")
	wantText(t, run+"a,raw", "fallen: u32 = 5")
	wantText(t, run+"numbers.csv,raw", "fallen: u32 = 171060273")
	wantFailure(t, run+"numbers.csv", "numbers.csv: it is text, but not JSON")
	wantFailure(t, run+"broken", "broken: line 1: JSON allows no comma")
}

func TestFileNamesStayAsTheyAre(t *testing.T) {
	scratch(t)
	check(t, os.Mkdir("100%done", 0o777))
	writeColumn(t, "a=b.png", 255)
	succeed(t, "--frag flat.frag.spv --tex a=b.png,mips --size 1x1 --frames 2 -o 100%done/50%-%02d.png")
	if got := picture("100%done/50%-01.png").At(0, 0); got != [4]float32{1, 0, 0, 1} {
		t.Errorf("got %v", got)
	}
}

func TestBuffersCarryOver(t *testing.T) {
	scratch(t)
	const run = step + `--set particles=[{"velocity":[1,0,0]}] --set dt=1 --skip 1 --frames 2`
	wantText(t, run, "position: vec3<f32> = (2, 0, 0)", "position: vec3<f32> = (3, 0, 0)")
}

func TestMovies(t *testing.T) {
	scratch(t)
	const toy = "--frag examples/shadertoy/waves.glsl.spv --size 8x4 --frames 3 --fps 25 -o "
	succeed(t, toy+"waves.gif")
	if got := must(gif.DecodeAll(strings.NewReader(readText("waves.gif")))); len(got.Image) != 3 || got.Delay[2] != 4 {
		t.Errorf("the GIF has the delays %v", got.Delay)
	}
	header, frames, _ := strings.Cut(succeed(t, toy+"-"), "\n")
	if !strings.HasPrefix(header, "YUV4MPEG2 W8 H4 F25:1 ") || len(frames) != 3*(len("FRAME\n")+3*8*4) {
		t.Errorf("the stream is %q and %d bytes", header, len(frames))
	}
}

// A lineWriter passes on what is written to it.
type lineWriter chan string

func (w lineWriter) Write(text []byte) (int, error) {
	w <- string(text)
	return len(text), nil
}

func TestWatchSurvivesAnError(t *testing.T) {
	scratch(t, "push.json", `{"corners": [-1, -1, 1, 1], "tint": [1, 0, 0, 1]}`, "rules", "")
	ctx, stop := context.WithCancel(t.Context())
	lines, status := make(lineWriter, 100), make(chan int)
	go func() {
		const flags = "--push push.json --accept-file rules --size 1x1 -o out.png --watch"
		status <- execute(ctx, strings.Fields(box+flags), new(bytes.Buffer), lines)
	}()
	await := func(text string) {
		t.Helper()
		for {
			select {
			case line := <-lines:
				if strings.Contains(line, text) {
					return
				}
			case <-time.After(time.Minute):
				t.Fatalf("%q was never printed", text)
			}
		}
	}
	await("watching")
	write(t, "rules", "nonsense")
	await("no kind")
	write(t, "rules", "")
	await("watching")
	write(t, "push.json", "{")
	await("ends too early")
	write(t, "push.json", `{"corners": [-1, -1, 1, 1], "tint": [0, 1, 1, 1] }`)
	await("watching")
	stop()
	if got := picture("out.png").At(0, 0); <-status != 0 || got != [4]float32{0, 1, 1, 1} {
		t.Errorf("the picture is %v", got)
	}
}

func TestTessellationFlags(t *testing.T) {
	scratch(t, "corners.bin", floatBytes(-1, -1, 1, 0))
	const draw = "--vert corner.vert.spv --tesc square.tesc.spv --tese square.tese.spv --frag solid.frag.spv " +
		"--attr position=corners.bin --set outer=3,3,3,3 --set inner=3,3"
	wantPixels(t, draw, white, black)
	wantText(t, draw+" --size 2x2 --trace tesc:0,1", "control invocation 1 of patch 0")
	wantPixels(t, draw+" --patch 3", black, black)
	wantFailure(t, "--vert corner.vert.spv --tesc square.tesc.spv", "--tesc and --tese need each other")
}
