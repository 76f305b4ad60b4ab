#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 varying0;
layout(location = 1) out vec4 varying1;
layout(location = 2) out vec4 varying2;
layout(location = 3) out vec4 varying3;
layout(location = 4) flat out ivec4 ids;
void main() {
    gl_Position = position;
    gl_PointSize = color.a;
    varying0 = varying1 = varying2 = varying3 = color;
    ids = ivec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex, gl_BaseInstance);
}
