#version 460
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 floats;
layout(location = 1) out uvec4 unsignedInts;
layout(location = 3) out ivec4 signedInts;
void main() {
    floats = color;
    unsignedInts = uvec4(color * 200);
    signedInts = -ivec4(color * 100);
}
