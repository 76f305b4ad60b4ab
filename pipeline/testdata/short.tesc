#version 450
// As square.tesc, once its patch is made larger than the array that holds it.
layout(vertices = 1) out;
layout(location = 0) out vec2 corner[];
layout(location = 1) patch out vec2 size;
void main() {
    corner[gl_InvocationID] = gl_in[gl_InvocationID].gl_Position.xy;
    size = vec2(2);
    gl_TessLevelOuter = float[](1, 1, 1, 1);
    gl_TessLevelInner = float[](1, 1);
}
