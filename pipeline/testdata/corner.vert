#version 450
// Passes on a position, and paints it with the number of its vertex plus one.
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 paint;
void main() {
    paint = vec4(gl_VertexIndex + 1);
    gl_Position = vec4(position, 0, 1);
    gl_PointSize = 1;
}
