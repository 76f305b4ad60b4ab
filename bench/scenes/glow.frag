#version 450
// Sparks added into a half-float target. Their steps of 1/64 sum exactly, so the drivers agree.
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 color;
void main() {
    float core = distance(uv, vec2(0.5)) < 0.25 ? 2.0 : 1.0;
    color = floor(tint * 16.0) / 64.0 * core;
}
