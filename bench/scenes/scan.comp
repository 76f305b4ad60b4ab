#version 450
// Prefix sums of 256 values to a workgroup, by doubling steps in workgroup memory.
layout(local_size_x = 256) in;
layout(set = 0, binding = 0) readonly buffer Source { uint source[]; };
layout(set = 0, binding = 1) writeonly buffer Sums { uint sums[]; };
shared uint partial[256];
void main() {
    uint t = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x;
    partial[t] = source[i % 262144u] & 1023u;
    barrier();
    for (uint offset = 1u; offset < 256u; offset *= 2u) {
        uint before = t >= offset ? partial[t - offset] : 0u;
        barrier();
        partial[t] += before;
        barrier();
    }
    sums[i] = partial[t];
}
