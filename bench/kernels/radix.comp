#version 450
// Sorting: one pass of a radix sort on four bits. A workgroup counts, scans and scatters 2,048 keys.
layout(local_size_x = 128) in;
layout(set = 0, binding = 0) readonly buffer In { uint keys[]; };
layout(set = 0, binding = 1) writeonly buffer Out { uint sorted[]; };
const uint each = 16, digits = 16;
shared uint counts[digits * 128], totals[128];

uint digitOf(uint key) { return key >> 8 & digits - 1; }

void main() {
    uint me = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * 128 * each;
    uint mine[each];
    for (uint d = 0; d < digits; d++) counts[d * 128 + me] = 0;
    for (uint i = 0; i < each; i++) {
        mine[i] = keys[first % 262144 + me * each + i];
        counts[digitOf(mine[i]) * 128 + me]++;
    }
    barrier();
    uint sum = 0;
    for (uint i = 0; i < digits; i++) sum += counts[me * digits + i];
    totals[me] = sum;
    barrier();
    for (uint s = 1; s < 128; s *= 2) {
        uint before = me >= s ? totals[me - s] : 0;
        barrier();
        totals[me] += before;
        barrier();
    }
    uint place = totals[me] - sum;
    for (uint i = 0; i < digits; i++) {
        uint count = counts[me * digits + i];
        counts[me * digits + i] = place;
        place += count;
    }
    barrier();
    for (uint i = 0; i < each; i++) sorted[first + counts[digitOf(mine[i]) * 128 + me]++] = mine[i];
}
