#version 450
// A prefix sum in one pass: each workgroup scans its own values, and looks back for the total of those before it.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) coherent buffer Totals { uint totals[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
shared uint partial[256];
shared uint before;
const uint published = 0x80000000u;

void main() {
    uint lane = gl_LocalInvocationID.x, group = gl_WorkGroupID.x;
    uint sum = uint(16 * abs(values[gl_GlobalInvocationID.x % 262144]));
    for (uint step = 1; step < 256; step *= 2) {
        partial[lane] = sum;
        barrier();
        if (lane >= step) sum += partial[lane - step];
        barrier();
    }
    if (lane == 255) {
        uint total = published;
        if (group > 0) do total = atomicOr(totals[group - 1], 0); while (total < published);
        atomicExchange(totals[group], total + sum);
        before = total - published;
    }
    barrier();
    sums[gl_GlobalInvocationID.x] = before + sum;
}
