#version 450
// A floor that runs to the horizon.
layout(location = 0) out vec2 uv;
void main() {
    vec2 p = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * vec2(80.0, 40.0) - vec2(40.0, 0.0);
    uv = p * 0.25;
    gl_Position = vec4(p.x, 2.0 - p.y, p.y - 0.5, p.y);
}
