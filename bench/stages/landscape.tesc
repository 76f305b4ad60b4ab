#version 450
// Cuts each edge by its distance from the eye, so that neighbours agree.
layout(vertices = 4) out;
layout(location = 0) in vec2 corner[];
layout(location = 0) out vec2 place[];
float level(vec2 a, vec2 b) { return 7.0 / (0.2 + distance(0.5 * (a + b), vec2(0.5, 0.0))); }
void main() {
    place[gl_InvocationID] = corner[gl_InvocationID];
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter[0] = level(corner[0], corner[2]);
        gl_TessLevelOuter[1] = level(corner[0], corner[1]);
        gl_TessLevelOuter[2] = level(corner[1], corner[3]);
        gl_TessLevelOuter[3] = level(corner[2], corner[3]);
        gl_TessLevelInner[0] = gl_TessLevelInner[1] = level(corner[0], corner[3]);
    }
}
