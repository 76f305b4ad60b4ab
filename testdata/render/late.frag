#version 460
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;
void main() {
    gl_FragDepth = color.r;
    gl_SampleMask[0] = int(color.b);
    result = color;
}
