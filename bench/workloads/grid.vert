#version 450
// Vertex i is point i of a grid that fills the target, so the indices alone describe a mesh.
layout(push_constant) uniform Grid { int columns, rows; };
layout(location = 0) out vec2 uv;
void main() {
    uv = vec2(gl_VertexIndex % (columns + 1), gl_VertexIndex / (columns + 1)) / vec2(columns, rows);
    gl_Position = vec4(2 * uv - 1, 0.5 + 0.25 * sin(20 * uv.x) * cos(14 * uv.y), 1);
}
