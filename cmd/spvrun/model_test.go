package main

import (
	"encoding/binary"
	"regexp"
	"strings"
	"testing"
)

// inputShader returns a vertex shader that passes on inputs, given as "name type", at locations 0, 1 and so on.
func inputShader(inputs ...string) string {
	var list, names, decorations, variables, copies string
	for i, input := range inputs {
		name, kind, _ := strings.Cut(input, " ")
		fill := strings.NewReplacer("#", string(rune('0'+i)), "NAME", name, "TYPE", kind).Replace
		list += fill(" %in# %out#")
		names += fill("OpName %in# \"NAME\"\nOpName %out# \"NAME\"\n")
		decorations += fill("OpDecorate %in# Location #\nOpDecorate %out# Location #\n")
		variables += fill("%i# = OpTypePointer Input %TYPE\n%o# = OpTypePointer Output %TYPE\n" +
			"%in# = OpVariable %i# Input\n%out# = OpVariable %o# Output\n")
		copies += fill("%v# = OpLoad %TYPE %in#\nOpStore %out# %v#\n")
	}
	return "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\"" + list + "\n" +
		names + decorations + `
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%vec2 = OpTypeVector %float 2
%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4
%uvec4 = OpTypeVector %uint 4
%mat2 = OpTypeMatrix %vec2 2
` + variables + "%main = OpFunction %void None %fn\n%start = OpLabel\n" + copies + "OpReturn\nOpFunctionEnd\n"
}

func rawBytes[T uint16 | float32](values ...T) string {
	return string(must(binary.Append(nil, binary.LittleEndian, values)))
}

func TestVertexData(t *testing.T) {
	scratch(t,
		"one.obj", "v 0 0 0 1 0.5 0.25\nv 2 0 0\nv 0 3 0\nvt 0.25 0.75\nvt 0.25 0.5\nvt 0.5 0.75\nvn 0 0 1\nf 1/1/1 "+
			"2/2/1 3/3/1\n",
		"named.spvasm", inputShader("aTexCoord vec2", "inColor vec3", "v_tangent vec4", "joints uvec4", "inPos vec4"),
		"odd.spvasm", inputShader("p vec3", "q vec2", "wobble float", "flow vec3"),
		"raw.spvasm", inputShader("place vec2", "turn mat2"),
		"packed.spvasm", strings.Replace(inputShader("low vec2", "high vec2"), "OpDecorate %in1 Location 1",
			"OpDecorate %in1 Location 0\nOpDecorate %in1 Component 2", 1),
		"four.bin", rawBytes[float32](1, 2, 3, 4),
		"places.json", "[[1, 2], [3, 4], [5, 6]]",
		"both.bin", rawBytes[float32](9, 1, 2, 9, 3, 4),
		"order.bin", rawBytes[uint16](1, 0),
		"turns.json", "[1, 2, 3, 4, 5, 6, 7, 8]",
	)
	const odd, raw = "--mesh one.obj --vert odd.spvasm ", "--vert raw.spvasm "
	tests := []struct {
		line   string
		status int
		want   []string
	}{
		{"--mesh one.obj --vert named.spvasm", 0, []string{
			"matched aTexCoord=texCoord, inColor=color, v_tangent=tangent (computed), joints=joints (none: all on joint 0), " +
				"inPos=position",
			"(0.25, 0.75)", "(1, 0.5, 0.25)", "(0, 1, 0, 1)", "(2, 0, 0, 1)"}},
		{odd, 1, []string{`reads "wobble"`, "--attr"}},
		{odd + "--attr wobble=7.5 --map flow=bitangent", 0,
			[]string{"p=position, q=texCoord, flow=bitangent", "7.5", "(-1, 0, 0)"}},
		{odd + "--auto --map 3=colour", 1, []string{`flow cannot mean "colour"; it can mean bitangent, color,`}},
		{odd + "--auto --map flwo=normal", 1, []string{`no input, texture or member called "flwo"`}},
		{odd + "--auto --attr flow=both.bin", 1, []string{"it has 2 elements, but the model has 3 vertices"}},
		{raw + "--attr place=places.json --attr turn=turns.json,instance", 0, []string{"(5, 6)", "((5, 6), (7, 8))"}},
		{raw + "--auto --attr 0=both.bin,offset=4,stride=12 --indices order.bin,format=r16ui", 0,
			[]string{"(3, 4)", "(1, 2)"}},
		{raw + "--auto --attr place=order.bin", 1, []string{"4 bytes are no whole number of elements of 8"}},
		{raw + "--auto --attr spot=1,2", 1, []string{"no such input; it has place, turn"}},
		{"--vert packed.spvasm --attr low=1,2 --attr high=3,4", 1, []string{"the input starts at component 2"}},
		{"--vert packed.spvasm --attr high=four.bin,format=rgba32f", 0,
			[]string{"low: vec2<f32> = (1, 2)", "high: vec2<f32> = (3, 4)"}},
		{"--frag uv.frag.spv --camera zoom=2", 2, []string{"--camera needs --mesh"}},
		{"--mesh one.obj --camera eye=1,2", 2, []string{"want X,Y,Z"}},
		{"inspect one.obj", 0, []string{"triangles    1", "[0 0 0] to [2 3 0]", "position normal texCoord color"}},
	}
	for _, tt := range tests {
		status, stdout, stderr := spvrun(t.Context(), tt.line)
		for _, want := range tt.want {
			if status != tt.status || !strings.Contains(stdout+stderr, want) {
				t.Errorf("%s: want status %d and %q, got %d:\n%s%s", tt.line, tt.status, want, status, stdout, stderr)
				break
			}
		}
	}
}

func TestModelsAndTheUsersOwnValues(t *testing.T) {
	scratch(t, "lost.gltf", strings.Replace(readText("../../examples/model/dice.gltf"), "pips.png", "lost.png", 1))
	// The one pixel is in the middle of the ivory die's face, away from its pip, and straight under the light.
	const toon = "--mesh examples/model/dice.gltf --vert examples/model/toon.vert.spv --frag " +
		"examples/model/toon.frag.spv --size 1x1 " +
		"--camera eye=-2.2,0,9 --camera target=-2.2,0,0 --camera light=-2.2,0,9 --camera zoom=100 -o out.exr "
	for flags, want := range map[string][4]float32{
		"":                                   {1, 0.9, 0.7, 1},
		"--set baseColorFactor=0,1,0,0.5":    {0, 1, 0, 0.5},
		"--set lightPosition=0,0,-9":         {0.25, 0.9 / 4, 0.7 / 4, 1},
		"--tex baseColorMap=blank:1x1":       {},
		"--map baseColorFactor=emissive":     {0, 0, 0, 1},
		"--camera near=0.1 --camera far=7.9": {},
	} {
		succeed(t, toon+flags)
		if got := picture("out.exr").At(0, 0); got != want {
			t.Errorf("with %q the pixel is %v, want %v", flags, got, want)
		}
	}
	status, _, stderr := spvrun(t.Context(), "--mesh lost.gltf -o out.png")
	if status != 1 || !strings.Contains(stderr, "lost.png") || !strings.Contains(stderr, "--auto goes on") {
		t.Errorf("without its texture: status %d: %s", status, stderr)
	}
	succeed(t, "--mesh lost.gltf --auto -o out.png")
	status, _, stderr = spvrun(t.Context(), "--mesh examples/model/dice.gltf -o examples/model/pips.png")
	if status != 1 {
		t.Errorf("the picture can replace the model's texture: %s", stderr)
	}
	succeed(t, "--mesh examples/model/dice.gltf --size 128x128 -o out.png")
	succeed(t, "diff out.png examples/model/testdata/dice.png")
}

func TestABlendedModelShowsAllItsLayers(t *testing.T) {
	scratch(t,
		"layers.obj", "v -1 -1 0.25\nv 3 -1 0.25\nv -1 3 0.25\nf 1 2 3\nv -1 -1 0.75\nv 3 -1 0.75\nv -1 3 0.75\nf 4 5 6\n",
		"place.spvasm", `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %in %position
OpDecorate %in Location 0
OpDecorate %position BuiltIn Position
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%input = OpTypePointer Input %vec4
%output = OpTypePointer Output %vec4
%in = OpVariable %input Input
%position = OpVariable %output Output
%main = OpFunction %void None %fn
%start = OpLabel
%value = OpLoad %vec4 %in
OpStore %position %value
OpReturn
OpFunctionEnd
`)
	const line = "--mesh layers.obj --vert place.spvasm --frag examples/nan/ball.frag.spv --auto --size 1x1 --trace 0,0 "
	for flags, want := range map[string]int{"": 1, "--blend add": 2, "--blend add --depth less": 1} {
		var out strings.Builder
		execute(t.Context(), strings.Fields(line+flags), &out, &out)
		if got := strings.Count(out.String(), "attachment 0 = "); got != want {
			t.Errorf("with %q, %d layers are drawn, want %d:\n%s", flags, got, want, &out)
		}
	}
}

func TestAThirdSetOfTextureCoordinatesIsRefused(t *testing.T) {
	dice := readText("../../examples/model/dice.gltf")
	third := regexp.MustCompile(`"baseColorTexture":\s*\{`).ReplaceAllString(dice, `$0"texCoord": 2,`)
	scratch(t, "examples/model/third.gltf", third)
	const line = "--mesh examples/model/third.gltf --size 1x1 -o out.png"
	if status, _, stderr := spvrun(t.Context(), line); status != 1 || !strings.Contains(stderr, "texCoord 2 is not") {
		t.Errorf("status %d: %s", status, stderr)
	}
	succeed(t, line+" --auto")
}
