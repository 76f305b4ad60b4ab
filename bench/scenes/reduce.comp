#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Sums within subgroups, then across them. The result does not depend on the subgroup size.
layout(local_size_x = 256) in;
layout(set = 0, binding = 0) readonly buffer Source { uint source[]; };
layout(set = 0, binding = 1) writeonly buffer Totals { uint totals[]; };
shared uint partial[64];
void main() {
    uint sum = 0u;
    for (uint k = 0u; k < 4u; k++) sum += source[(gl_WorkGroupID.x * 1024u + k * 256u + gl_LocalInvocationID.x) % 262144u] >> 12;
    sum = subgroupAdd(sum);
    if (subgroupElect()) partial[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationID.x == 0u) {
        uint total = 0u;
        for (uint i = 0u; i < gl_NumSubgroups; i++) total += partial[i];
        totals[gl_WorkGroupID.x] = total;
    }
}
