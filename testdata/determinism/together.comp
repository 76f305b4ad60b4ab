#version 460
// What invocations do together: subgroup operations, barriers, and atomics that all aim at a few words.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 70) in;
layout(constant_id = 0) const int PART = 0;
layout(binding = 0) readonly buffer In { uvec4 inputs[]; };
layout(binding = 1) writeonly buffer Out { uvec4 outputs[]; };
layout(binding = 2) buffer Counters { uint words[16]; int signedWords[4]; float sums[4]; uint64_t wide[2]; };
layout(binding = 3, r32ui) uniform uimage2D image;
shared uint tally[8];

uint next;
void put(uvec4 x) { outputs[next++] = x; }
void put(vec4 x) { put(floatBitsToUint(x)); }

void subgroups(uvec4 a) {
  float x = uintBitsToFloat(a.x), y = float(a.y) / 3;
  if (a.w % 5 == 0) return;
  put(vec4(subgroupAdd(y), subgroupMul(x), subgroupMin(x), subgroupMax(x)));
  put(vec4(subgroupInclusiveAdd(y), subgroupExclusiveAdd(x), subgroupExclusiveMin(x), subgroupClusteredAdd(y, 4)));
  put(uvec4(subgroupAnd(a.x), subgroupInclusiveOr(a.y), subgroupExclusiveXor(a.z), subgroupBroadcastFirst(a.z)));
  put(uvec4(subgroupShuffle(a.x, a.y), subgroupShuffleXor(a.x, 3), subgroupShuffleUp(a.x, 2), subgroupShuffleDown(a.x, 5)));
  put(uvec4(subgroupQuadBroadcast(a.x, 2), subgroupQuadSwapDiagonal(a.x), subgroupBroadcast(a.x, 1), gl_SubgroupID));
  uvec4 ballot = subgroupBallot(x < y);
  put(ballot);
  put(uvec4(subgroupBallotExclusiveBitCount(ballot), subgroupBallotFindMSB(ballot), subgroupElect(), subgroupAll(x < y)));
}

void orderedAtomics(uvec4 a) {
  uint i = a.w & 1;
  put(uvec4(atomicAdd(words[i], a.x), atomicXor(words[i], a.y), atomicExchange(words[2 + i], a.z), atomicOr(words[4], a.x & a.y & a.z)));
  put(uvec4(atomicMin(words[2], a.x), atomicMax(signedWords[i], int(a.y)), atomicAnd(words[i], ~a.z), atomicCompSwap(words[5], a.x & 1, a.y & 1)));
  put(vec4(atomicAdd(sums[i], float(a.x) / 7), atomicAdd(sums[2], uintBitsToFloat(a.y)), atomicExchange(sums[3], float(a.z)), 0));
  put(uvec4(atomicAdd(wide[i], uint64_t(a.x) * a.y) >> 20, imageAtomicAdd(image, ivec2(a.xy & 1), a.z), 0, 0));
  if (gl_LocalInvocationIndex < 8) tally[gl_LocalInvocationIndex] = 0;
  barrier();
  uint ticket = atomicAdd(tally[a.x % 8], a.y);
  barrier();
  put(uvec4(ticket, tally[a.z % 8], 0, 0));
}

void unorderedAtomics(uvec4 a) {
  atomicAdd(words[a.x % 16], a.y);
  atomicMin(signedWords[a.z % 4], int(a.w));
}

// Each invocation takes its own way, with indices that are often out of range.
void divergence(uvec4 a) {
  uint local[11], x = a.x;
  for (uint i = 0; i < a.y % 13; i++) {
    switch (x % 5) {
    case 0: x += local[a.z % 16];
    case 1: local[x % 13] = x ^ i; break;
    case 2: x = x / 3 + inputs[x].y; continue;
    case 3: if (i > 7) return;
    }
    x = x * 2654435761u >> 3;
  }
  put(uvec4(x, local[1], local[a.w], inputs.length()));
}

void main() {
  next = 8 * gl_GlobalInvocationID.x;
  uvec4 a = inputs[gl_GlobalInvocationID.x];
  if (PART == 0) subgroups(a);
  else if (PART == 1) orderedAtomics(a);
  else if (PART == 2) unorderedAtomics(a);
  else divergence(a);
}
