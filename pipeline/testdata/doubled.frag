#version 450
layout(set = 0, binding = 0, input_attachment_index = 0) uniform subpassInput before;
layout(location = 0) out vec4 color;
void main() { color = 2 * subpassLoad(before); }
