#version 450
// Soft sprites, blended into an sRGB target.
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 color;
void main() {
    vec2 d = uv * 2.0 - 1.0;
    color = vec4(tint.rgb, tint.a * max(1.0 - dot(d, d), 0.0));
}
