#version 460
layout(binding = 0) buffer Log { uint count; uint entries[]; };
layout(location = 0) out vec4 result;
void main() {
    result = dFdx(gl_FragCoord);
    entries[atomicAdd(count, 1)] = gl_PrimitiveID << 20 | int(gl_FragCoord.y) << 10 | int(gl_FragCoord.x);
}
