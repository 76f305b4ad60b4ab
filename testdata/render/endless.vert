#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 varying0;
void main() {
    varying0 = color;
    while (varying0.r < 0) varying0.g += 1;
    gl_Position = position;
}
