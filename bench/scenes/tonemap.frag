#version 450
// The last pass of a frame: sharpen, grade through a 3D table, tone-map and vignette.
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler3D grade;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec3 at(ivec2 p) { return texelFetch(source, clamp(p, ivec2(0), textureSize(source, 0) - 1), 0).rgb; }
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy);
    vec3 c = at(p) * 2.0 - 0.25 * (at(p + ivec2(1, 0)) + at(p - ivec2(1, 0)) + at(p + ivec2(0, 1)) + at(p - ivec2(0, 1)));
    c = clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0.0, 1.0);
    c = mix(c, texture(grade, c).rgb, 0.3);
    color = vec4(c * (1.0 - 0.8 * dot(uv - 0.5, uv - 0.5)), 1.0);
}
