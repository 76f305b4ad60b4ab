#version 460
// One case for each value of CASE. Build with: glslang -V --target-env vulkan1.2 language.comp -o language.comp.spv
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 2) in;
layout(constant_id = 0) const int CASE = 0;
layout(constant_id = 1) const int N = 2;

layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 0) buffer Matrices { layout(row_major) mat2x3 byRows; mat2 byColumns[2]; };
layout(binding = 0, scalar) buffer Narrow { u8vec3 bytes; int8_t signedByte; i16vec3 shorts; float16_t half_; uint64_t wide[]; };
layout(binding = 1) buffer Parts { uint words[]; } parts[3];
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
layout(push_constant) uniform Push { Node head; };

struct Big { uint tag; uvec2 pairs[100]; };
shared uint sized[N * 2 + 1];
shared Big common_;

Big counted(uint from) {
    Big made;
    made.tag = from;
    for (uint i = 0; i < 100; i++) made.pairs[i] = uvec2(from + i, i);
    return made;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (CASE == 0) {
        data[id] = uint(byRows[id % 2][id / 2]);
    } else if (CASE == 1) {
        byColumns[1] = transpose(byColumns[0]);
        byRows[1] = vec3(byColumns[0][1], 0.0);
    } else if (CASE == 2) {
        bytes = bytes.zxy;
        shorts.y = int16_t(signedByte);
        half_ += half_;
        wide[0] += 1ul;
    } else if (CASE == 3) {
        const uint few[4] = uint[](10, 20, 30, 40);
        const uvec2 many[9] = uvec2[](uvec2(0, 1), uvec2(2, 3), uvec2(4, 5), uvec2(6, 7), uvec2(8, 9), uvec2(10, 11), uvec2(12, 13), uvec2(14, 15), uvec2(16, 17));
        data[id] = few[data[id]] + many[data[id]].y * 100;
    } else if (CASE == 4) {
        uint small[3], large[40], at = data[id];
        small[at] = 1;
        large[at] = 10;
        data[id] = small[2] + large[39] + 100 * (small[0] + large[0]);
    } else if (CASE == 5) {
        data[id + 12] = data.length();
    } else if (CASE == 6) {
        Big a = counted(id), b = a;
        a.pairs[99].x = 0;
        if (id == 1) common_ = b;
        barrier();
        Big c = id == 0 ? common_ : a;
        data[id] = c.tag * 1000 + c.pairs[99].x + b.pairs[id].y;
    } else if (CASE == 7) {
        sized[id] = id + 1;
        barrier();
        data[id] = sized[gl_WorkGroupSize.x - 1 - id] * 100 + sized.length();
    } else if (CASE == 8) {
        data[id] = parts[nonuniformEXT(id % 3)].words[0] * 10 + parts[nonuniformEXT(id % 3)].words.length();
    } else if (CASE == 9) {
        Node at = head;
        for (uint i = 0; i < id; i++) at = at.next;
        data[id] = at.value;
    }
}
