package frontend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/texture"
)

// A Shadertoy's iChannel0 to iChannel3 are bindings 0 to 3 of set 0, and its other inputs are members of this block.
const (
	ShadertoyBlock   = "Shadertoy"
	ShadertoyBinding = 4
)

// TargetBlock is the block in which both dialects learn about their target. A pass fills it in as it draws.
// Its members are the size, and 1 if the target holds floats.
const (
	TargetBlock   = "SpvrunTarget"
	targetBinding = 5
)

// LooseBlockPrefix starts the name of the block that is made for a uniform that had none.
const LooseBlockPrefix = "SpvrunUniform"

// A ToyPass is the kind of a Shadertoy's pass, or of glslViewer's.
type ToyPass int

// The kinds of pass. Only the picture is turned so that y points up. The others are textures, whose row 0 is y = 0.
const (
	Undecided ToyPass = iota // the picture, if the source is in a dialect at all
	PicturePass
	BufferPass
	CubePass // its one input is the direction
)

// ToyOptions say how the dialects are compiled.
type ToyOptions struct {
	Pass ToyPass
	// Channels has the types of a Shadertoy's iChannel0 to iChannel3. One that is zero is what its lookups need.
	Channels [4]texture.Type
	// Common is code that comes before the source.
	Common *Text
	// IsViewerBuffer makes a source of glslViewer's draw a buffer.
	IsViewerBuffer bool
	// HasVertexStage says that more than the whole target is drawn.
	HasVertexStage bool
	// IsUnchecked says that nothing will look for reads of unwritten variables.
	IsUnchecked bool
}

// A Text is code, and the path that names it.
type Text struct {
	Path string
	Text []byte
}

const shadertoyInputs = `layout(set = 0, binding = %d) uniform %s {
	vec3 iResolution;
	float iTime;
	vec4 iMouse;
	vec4 iDate;
	float iTimeDelta;
	float iFrameRate;
	int iFrame;
	float iSampleRate;
	float iChannelTime[4];
	vec3 iChannelResolution[4];
};
layout(location = 0) out vec4 shadertoyColor;
vec4 spvrunFragColor;
`

const targetInputs = `layout(set = 0, binding = %d) uniform %s { vec2 spvrunSize; int spvrunHoldsFloats; };
`

// noLine keeps traces and findings from taking the next line of our code for a line of the author's.
const noLine = "#line 0\n"

const flippedCoordinates = noLine + `vec4 spvrunCoord = vec4(gl_FragCoord.x, %s.y - gl_FragCoord.y, gl_FragCoord.zw);
#define dFdy(p) (-dFdy(p))
#define dFdyFine(p) (-dFdyFine(p))
#define dFdyCoarse(p) (-dFdyCoarse(p))
`

// shadertoyMain takes the call of the author's function. The site shows its picture opaque.
const shadertoyMain = noLine + "void main() { vec4 spvrunColor = vec4(0.0); %s; " +
	"if (spvrunHoldsFloats == 0) spvrunColor[3] = 1.0; shadertoyColor = spvrunColor; }\n"

func (j *job) isFlipped() bool { return j.Toy.Pass <= PicturePass && !j.Toy.IsViewerBuffer }

// prelude declares what the host of a dialect provides.
func (j *job) prelude() string {
	text, height := "#version 450\n"+includeExtension, "spvrunSize"
	text += fmt.Sprintf(targetInputs, targetBinding, TargetBlock)
	if j.dialect == Shadertoy {
		for i, channel := range j.Toy.Channels {
			shape := cmp.Or(map[texture.Type]string{texture.TypeCube: "Cube", texture.Type3D: "3D"}[channel], "2D")
			text += fmt.Sprintf("layout(set = 0, binding = %[1]d) uniform sampler%[2]s iChannel%[1]d;\n", i, shape)
		}
		text += fmt.Sprintf(shadertoyInputs, ShadertoyBinding, ShadertoyBlock)
		height = "iResolution"
		if !j.source.Mentions("define", "HW_PERFORMANCE") || j.source.Mentions("ifndef", "HW_PERFORMANCE") {
			text += "#define HW_PERFORMANCE 1\n"
		}
	} else if j.source.Mentions("gl_FragColor") || j.source.Mentions("gl_FragData") {
		text += "layout(location = 0) out vec4 spvrunFragColor;\n"
	}
	if j.Toy.Pass == CubePass {
		text += "layout(location = 0) in vec3 spvrunDirection;\n"
	}
	if j.isFlipped() {
		return text + fmt.Sprintf(flippedCoordinates, height)
	}
	return text + noLine + "vec4 spvrunCoord = gl_FragCoord;\n"
}

// surroundings returns the text that goes before and after the author's.
func (j *job) surroundings() (before, after string) {
	before = j.prelude()
	call := "mainImage(spvrunColor, vec2(spvrunCoord))"
	if j.Toy.Pass == CubePass {
		call = "mainCubemap(spvrunColor, vec2(spvrunCoord), vec3(0.0), normalize(spvrunDirection))"
	}
	main := fmt.Sprintf(shadertoyMain, call)
	switch {
	case j.dialect != Shadertoy:
	case j.source.Mentions("define", "mainImage") && j.source.Mentions("void", "mainImage", "(") &&
		j.Toy.Pass != CubePass:
		// The macro lets one mainImage wrap another, and so must not touch our call.
		before += "void mainImage(out vec4 spvrunColor, in vec2 spvrunPixel);\n" + main
	default:
		after = main
	}
	if common := j.source.common; common != nil {
		before += fmt.Sprintf("#include \"%s\"\n", common.name)
	}
	return before + "#line 1\n", after
}

// compileWebGL compiles a dialect as Vulkan's GLSL. That has hundreds of built-in names more than WebGL's, and every
// compiler adds its own. So where the compiler objects to a name that the author declares, the name is changed.
func (j *job) compileWebGL(ctx context.Context) ([]byte, error) {
	const maxRounds = 32
	w := newWebGL(j)
	for round := 0; ; round++ {
		texts, err := w.texts()
		if err != nil {
			return nil, err
		}
		binary, err := j.compile(ctx, texts)
		failure, failed := errors.AsType[*toolError](err)
		if !failed {
			return binary, err
		}
		renamedMore := false
		for _, name := range w.namesIn(failure.log) {
			renamedMore = w.rename(name) || renamedMore
		}
		if !renamedMore && !w.retypeChannel(failure.log) || round == maxRounds {
			failure.log = strings.ReplaceAll(failure.log, renamedSuffix, "")
			return nil, err
		}
	}
}
