#version 450
// Each workgroup counts its invocations in workgroup memory, and polls for the total of those before it.
layout(local_size_x = 80) in;
layout(binding = 0) coherent volatile buffer Totals { uint totals[]; };
layout(binding = 1) writeonly buffer Ranks { uint ranks[]; };
shared uint count, before;
void main() {
    uint group = gl_WorkGroupID.x, rank = atomicAdd(count, 1);
    barrier();
    if (gl_LocalInvocationIndex == 40) {
        uint total = 0;
        while (group > 0 && total == 0) total = totals[group - 1];
        totals[group] = total + count;
        before = total;
    }
    barrier();
    ranks[gl_GlobalInvocationID.x] = before + rank;
}
