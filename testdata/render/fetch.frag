#version 460
layout(binding = 0) uniform sampler2DMS colors;
layout(binding = 1) uniform sampler2DMS depths;
layout(location = 0) out vec4 result;
// The target has a column for each sample.
void main() {
    int samples = textureSamples(colors), x = int(gl_FragCoord.x);
    ivec2 pixel = ivec2(x / samples, gl_FragCoord.y);
    result = vec4(texelFetch(colors, pixel, x % samples).rgb, texelFetch(depths, pixel, x % samples).r);
}
