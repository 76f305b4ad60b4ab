#version 460
layout(binding = 0) uniform samplerCubeArrayShadow cubes;
layout(location = 0) out vec4 result;
// Column x looks at layer x, and row y compares with y / 16.
void main() {
    int layer = int(gl_FragCoord.x), face = layer % 6;
    vec3 direction = vec3(0);
    direction[face / 2] = 1 - face % 2 * 2;
    result = vec4(texture(cubes, vec4(direction, layer / 6), floor(gl_FragCoord.y) / 16));
}
