#version 460
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;
void main() {
    if (color.g < 0) discard;
    result = color;
}
