#version 450
// Captures each primitive's number as many times as that number modulo three.
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uint number;
void main() {
    for (int i = 0; i < gl_PrimitiveIDIn % 3; i++) {
        number = gl_PrimitiveIDIn;
        EmitVertex();
    }
}
