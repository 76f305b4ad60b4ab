#version 450
// The corners of 32 x 32 patches. A row is an instance: given all in one, lavapipe leaves most of the picture out.
layout(location = 0) out vec2 corner;
void main() {
    ivec2 cell = ivec2(gl_VertexIndex >> 2, gl_InstanceIndex);
    corner = vec2(cell + ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1)) / 32.0;
}
