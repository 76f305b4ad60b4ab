#version 450
// Bitonic sort of 512 keys to a workgroup, in workgroup memory.
layout(local_size_x = 256) in;
layout(set = 0, binding = 0) readonly buffer Source { uint source[]; };
layout(set = 0, binding = 1) writeonly buffer Sorted { uint sorted[]; };
shared uint keys[512];
void main() {
    uint t = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * 512u;
    keys[t] = source[base + t];
    keys[t + 256u] = source[base + t + 256u];
    barrier();
    for (uint k = 2u; k <= 512u; k <<= 1) {
        for (uint j = k >> 1; j > 0u; j >>= 1) {
            uint low = 2u * t - (t & (j - 1u)), high = low + j;
            uint a = keys[low], b = keys[high];
            if ((a > b) == ((low & k) == 0u)) {
                keys[low] = b;
                keys[high] = a;
            }
            barrier();
        }
    }
    sorted[base + t] = keys[t];
    sorted[base + t + 256u] = keys[t + 256u];
}
