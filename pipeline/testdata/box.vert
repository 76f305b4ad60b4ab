#version 450
// Draws a rectangle, as a strip of four vertices.
layout(push_constant) uniform Box { vec4 corners; vec4 tint; float depth; };
layout(location = 0) out vec4 paint;
void main() {
    paint = tint;
    gl_Position = vec4(corners[(gl_VertexIndex & 1) * 2], corners[(gl_VertexIndex & 2) + 1], depth, 1);
}
