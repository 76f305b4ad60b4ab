#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 1) const int64_t big = 0;
layout(constant_id = 2) const int16_t small = int16_t(0);
layout(constant_id = 3) const float scale = 1.0;

layout(buffer_reference) buffer Leaf { int value; };
layout(buffer_reference) buffer Branch { Leaf leaf; };
layout(push_constant) uniform Push { Branch root; };
layout(binding = 0) coherent buffer Front { int front[]; };
layout(binding = 1) coherent buffer Back { int back[]; };
layout(binding = 2) uniform isamplerBuffer texels;
layout(binding = 3) uniform Short { ivec4 words[4]; };

void main() {
    front[2] = int(big >> 32) + small;
    memoryBarrierBuffer();
    back[1] = int(float(back[0]) * scale);
    back[2] = texelFetch(texels, 1).z + words[0].x + words[3].x;
    root.leaf.value += 1;
}
