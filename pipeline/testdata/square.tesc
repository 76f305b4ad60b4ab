#version 450
// Makes a square of a patch's two opposite corners. Invocations learn each other's corner at the barrier.
layout(vertices = 2) out;
layout(push_constant) uniform Levels { vec4 outer; vec2 inner; };
layout(location = 0) out vec2 corner[];
layout(location = 1) patch out vec2 size;
void main() {
    corner[gl_InvocationID] = gl_in[gl_InvocationID].gl_Position.xy;
    barrier();
    if (gl_InvocationID == 0) {
        size = corner[1] - corner[0];
        gl_TessLevelOuter = float[](outer.x, outer.y, outer.z, outer.w);
        gl_TessLevelInner = float[](inner.x, inner.y);
    }
}
