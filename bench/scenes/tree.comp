#version 450
// The textbook sum: half as many invocations stay at work after each barrier.
layout(local_size_x = 128) in;
layout(set = 0, binding = 0) readonly buffer Source { float source[]; };
layout(set = 0, binding = 1) writeonly buffer Totals { float totals[]; };
shared float partial[128];
void main() {
    uint t = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x % 131072u;
    partial[t] = source[2u * i] * source[2u * i + 1u];
    barrier();
    for (uint s = 64u; s > 0u; s >>= 1) {
        if (t < s) partial[t] += partial[t + s];
        barrier();
    }
    if (t == 0u) totals[gl_WorkGroupID.x] = partial[0];
}
