#version 450
// Inference: a matrix of four-bit weights times a vector. Each 32 weights share a half-float scale.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 32) in;
struct Block { float16_t scale; uint8_t pairs[16]; };
layout(set = 0, binding = 0) readonly buffer Matrix { Block blocks[]; };
layout(set = 0, binding = 1) readonly buffer Vector { vec4 x[]; };
layout(set = 0, binding = 2) writeonly buffer Out { float y[]; };
const uint blocksInRow = 64;
shared float partial[32];

void main() {
    uint me = gl_LocalInvocationID.x, quarter = me % 4, row = gl_WorkGroupID.x % 896;
    float sum = 0;
    for (uint k = me / 4; k < blocksInRow; k += 8) {
        uint at = row * blocksInRow + k;
        uvec4 pairs;
        for (uint i = 0; i < 4; i++) pairs[i] = uint(blocks[at].pairs[4 * quarter + i]);
        float both = dot(vec4(pairs & 15) - 8, x[8 * k + quarter]) + dot(vec4(pairs >> 4) - 8, x[8 * k + 4 + quarter]);
        sum += both * float(blocks[at].scale);
    }
    partial[me] = sum;
    barrier();
    for (uint s = 16; s > 0; s >>= 1) {
        if (me < s) partial[me] += partial[me + s];
        barrier();
    }
    if (me == 0) y[gl_WorkGroupID.x] = partial[0] / 256;
}
