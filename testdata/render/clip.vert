#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 varying0;
void main() {
    gl_Position = position;
    gl_ClipDistance[0] = color.r;
    gl_CullDistance[0] = color.g;
    varying0 = vec4(1);
}
