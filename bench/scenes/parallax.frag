#version 450
// Parallax occlusion: steps through a height map with explicit gradients until the ray is under it.
layout(set = 0, binding = 0) uniform sampler2D heights;
layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec2 p = uv * vec2(1.6, 0.9), dx = dFdx(p), dy = dFdy(p), stride = (uv - 0.5) * 0.01;
    float depth = 0.0, above = 1.0, gap = textureGrad(heights, p, dx, dy).r;
    while (gap > 0.0 && depth < 1.0) {
        p += stride;
        depth += 1.0 / 12.0;
        above = gap;
        gap = textureGrad(heights, p, dx, dy).r - depth;
    }
    p -= stride * gap / (gap - above);
    color = vec4(textureGrad(albedo, p, dx, dy).rgb, 1.0);
}
