#version 450
// Covers one layer in each invocation, with ten times the primitive's number plus the layer's.
layout(points, invocations = 3) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) out vec4 paint;
void main() {
    for (int corner = 0; corner < 4; corner++) {
        gl_Layer = gl_InvocationID;
        paint = vec4(10 * gl_PrimitiveIDIn + gl_InvocationID);
        gl_Position = vec4((corner & 1) * 2 - 1, (corner & 2) - 1, 0, 1);
        EmitVertex();
    }
}
