#version 460
layout(binding = 0, input_attachment_index = 0) uniform subpassInput before;
layout(location = 0) out vec4 result;
void main() { result = 2 * subpassLoad(before); }
