package frontend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
#define texture1D texture1D_
#define texture3D texture3D_
`

// newerFunctions are built in here but not in WebGL, so a Shadertoy may have its own.
const newerFunctions = `barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB fma frexp ldexp
imulExtended umulExtended uaddCarry usubBorrow packSnorm4x8 packUnorm4x8 unpackSnorm4x8 unpackUnorm4x8
dFdxCoarse dFdyCoarse fwidthCoarse dFdxFine dFdyFine fwidthFine textureGather textureQueryLevels textureQueryLod`

// IsShadertoy reports whether GLSL text names a function mainImage, and none called main.
func IsShadertoy(text []byte) bool { return mentions(text, "mainImage") && !mentions(text, "main") }

func wrapShadertoy(text []byte, channels [4]string) []byte {
	wrapped := []byte("#version 450\n")
	for i, channel := range channels {
		wrapped = fmt.Appendf(wrapped, "layout(set = 0, binding = %[1]d) uniform %[2]s iChannel%[1]d;\n", i, cmp.Or(channel, "sampler2D"))
	}
	wrapped = fmt.Appendf(wrapped, shadertoyPrelude, ShadertoyBinding, ShadertoyBlock)
	newer := strings.Fields(newerFunctions)
	for _, name := range declaredFunctions(text) {
		if slices.Contains(newer, name) {
			wrapped = fmt.Appendf(wrapped, "#define %[1]s %[1]s_\n", name)
		}
	}
	return fmt.Appendf(wrapped, "#line 1\n%s\n", text)
}
