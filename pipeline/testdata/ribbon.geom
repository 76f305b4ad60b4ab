#version 450
// A ribbon of three quads that starts left of the view and ends right of it. Only the middle one shows.
layout(points) in;
layout(triangle_strip, max_vertices = 9) out;
void main() {
    // Every other ribbon starts a vertex early, with a triangle of no area, and so has its parity the other way.
    int odd = gl_PrimitiveIDIn & 1;
    for (int i = -odd; i < 8; i++) {
        int corner = max(i, 0);
        gl_Layer = gl_PrimitiveIDIn % 3;
        gl_PrimitiveID = gl_PrimitiveIDIn;
        gl_Position = vec4((corner >> 1) * 4 - 6, (corner & 1) * 2 - 1, 0, 1);
        EmitVertex();
    }
}
