package compiler

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// A Shadertoy's iChannel0 to iChannel3 are bindings 0 to 3 of set 0, and its other inputs are members of this block.
const (
	ShadertoyBlock   = "Shadertoy"
	ShadertoyBinding = 4
)

// The prelude makes y point up, and frees the words that are keywords here but not in WebGL.
const shadertoyPrelude = `layout(set = 0, binding = %d) uniform %s {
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
vec4 shadertoyCoord;
void mainImage(out vec4 fragColor, in vec2 fragCoord);
void main() {
	shadertoyCoord = vec4(gl_FragCoord.x, iResolution.y - gl_FragCoord.y, gl_FragCoord.zw);
	vec4 fragColor;
	mainImage(fragColor, shadertoyCoord.xy);
	shadertoyColor = vec4(fragColor.rgb, 1.0);
}
#define gl_FragCoord shadertoyCoord
#define dFdy(p) (-dFdy(p))
#define HW_PERFORMANCE 1
#define buffer buffer_
#define precise precise_
#define sampler sampler_
#define shared shared_
#define texture2D texture
#define textureCube texture
#line 1
`

// IsShadertoy reports whether GLSL text names a function mainImage, and none called main.
func IsShadertoy(text []byte) bool {
	if !bytes.Contains(text, []byte("mainImage")) {
		return false
	}
	found := false
	for word := range strings.FieldsFuncSeq(withoutComments(string(text)), isSeparator) {
		if word == "main" {
			return false
		}
		found = found || word == "mainImage"
	}
	return found
}

func isSeparator(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func withoutComments(text string) string {
	var code strings.Builder
	for text != "" {
		var before string
		before, text, _ = strings.Cut(text, "/")
		code.WriteString(before + " ")
		if rest, ok := strings.CutPrefix(text, "/"); ok {
			_, text, _ = strings.Cut(rest, "\n")
		} else if rest, ok := strings.CutPrefix(text, "*"); ok {
			_, text, _ = strings.Cut(rest, "*/")
		}
	}
	return code.String()
}

func wrapShadertoy(text []byte, channels [4]string) []byte {
	wrapped := []byte("#version 450\n")
	for i, channel := range channels {
		wrapped = fmt.Appendf(wrapped, "layout(set = 0, binding = %[1]d) uniform %[2]s iChannel%[1]d;\n", i, cmp.Or(channel, "sampler2D"))
	}
	wrapped = fmt.Appendf(wrapped, shadertoyPrelude, ShadertoyBinding, ShadertoyBlock)
	return append(append(wrapped, text...), '\n')
}
