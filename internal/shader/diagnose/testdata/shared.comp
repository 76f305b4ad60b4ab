#version 460
// Each CASE has a bug if BUG is set. Build with: glslang -V -g --target-env vulkan1.2 shared.comp -o shared.comp.spv
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 40) in;
layout(constant_id = 0) const int CASE = 0;
layout(constant_id = 1) const bool BUG = false;
layout(binding = 0) coherent buffer Data { uint flags[4]; float data[]; };
layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
layout(binding = 0) buffer Vectors { vec4 vectors[]; };
layout(binding = 1, r32ui) uniform uimage2D counts;
layout(binding = 2) readonly buffer Overlapping { float same[]; }; // the bytes of data
layout(binding = 3) uniform usampler2D sampledCounts;
layout(binding = 4) uniform usampler2D list[];
shared float tile[40];
shared uint total;

float peek(uint at) { return tile[at % 40]; }
void wait() { barrier(); }

void main() {
    uint id = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x, group = gl_WorkGroupID.x, extra = BUG ? 1 : 0;
    float x = float(id), y = 0.0;
    ivec2 texel = ivec2(BUG && id == 50 ? 7 : id, 0);
    switch (CASE) {
    case 0: imageStore(counts, texel, uvec4(id)); return;
    case 1: imageAtomicAdd(counts, ivec2(0), 1);
        if (id == 50) y = float(imageLoad(counts, ivec2(1 - extra, 0)).x); break;
    case 2: bytes[BUG && id == 50 ? 4 : id] = uint8_t(id); return;
    case 3: if (id < 2) vectors[id + 1] = vec4(x);
        if (id == 50) data[8 - extra] = x; return;
    case 4: y = same[BUG && id == 50 ? 7 : id]; break;
    case 5: if (id == 0) { data[0] = 1.0; memoryBarrierBuffer(); atomicAdd(flags[0], 1); }
        if (id == 50 && atomicOr(flags[extra], 0) < 2) data[50] = data[0];
        return;
    case 6: // a chain of three workgroups, with barriers between its links
        if (id == 1) data[1] = 1.0;
        if (group > 0 && local == 2) total = atomicOr(flags[group - 1], 0);
        memoryBarrierBuffer(); barrier();
        if (local == 3 && !(BUG && group == 1)) atomicAdd(flags[group], 1);
        if (id == 84) data[84] = data[1];
        return;
    case 7: atomicAdd(flags[0], 1);
        if (id == 119 && BUG) data[0] = float(flags[0]); return;
    case 8: tile[local] = x;
        for (uint i = 0; i < 2; i++) { wait(); y += peek(local + 1); if (!BUG) wait();
            if (local == 0) tile[0] = y; }
        break;
    case 9: tile[local] = x; barrier(); tile[local] = -x; subgroupBarrier();
        y = tile[BUG && local == 0 ? 32 : local ^ 1]; break;
    case 10: if (local == 0 && !BUG) total = 0;
        barrier(); atomicAdd(total, 1); barrier();
        y = float(total); break;
    case 11: if (local > 0) tile[local] = x;
        barrier();
        y = tile[local]; y = local > 0 || BUG ? y : 0.0; break;
    case 12: y = subgroupAdd(sqrt(id == 5 && BUG ? -4.0 : x)); y = subgroupElect() ? y : 0.0; break;
    case 13: y = subgroupExclusiveAdd(sqrt(local == 31 - extra ? -4.0 : x)); break;
    case 14: y = subgroupShuffleUp(x, 1); y = gl_SubgroupInvocationID >= 1 - extra ? y : 0.0; break;
    case 15: y = subgroupBroadcast(log(float(local % 32)), BUG ? 0 : 1); break;
    case 16: y = subgroupMin(1.0 / x); y = BUG ? subgroupMax(1.0 / x) : y; break;
    case 17: if (subgroupAny(data[id == 9 && BUG ? 999 : 150] > 0.0)) y = 1.0; break;
    case 18: y = subgroupMul(BUG && group == 0 ? 1e10 : 1.0); break;
    case 19: if (BUG && id < 2) data[0x30000000 + 100 * id] = x; break;
    case 20: imageStore(counts, ivec2(id, 0), uvec4(id));
        y = float(textureLod(sampledCounts, (vec2(texel) + 0.5) / vec2(120, 1), 0.0).x); break;
    case 21: y = float(textureSize(list[nonuniformEXT(id == 50 ? 1 + extra : 0)], 0).x); break;
    case 22: y = float(textureSize(sampledCounts, id == 50 ? int(extra) : 0).x); break;
    }
    data[id] = y;
}
