#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Eight bands of the target read eight textures, which are spread over the array.
layout(binding = 0) uniform sampler2D pictures[];
layout(push_constant) uniform Array { int count; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(pictures[nonuniformEXT(int(8 * uv.y) * count / 8)], uv); }
