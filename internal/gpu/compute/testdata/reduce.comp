#version 450
// Reductions into a large buffer, a fixed block, and an array of buffers.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Counts { uint counts[]; };
layout(binding = 1) buffer Least { uint least; };
layout(binding = 2) buffer Sums { uint sum; } parts[2];
void main() {
    uint hash = gl_GlobalInvocationID.x * 0x9e3779b9u + 7;
    atomicAdd(counts[hash >> 15], 1);
    atomicMin(least, hash);
    atomicAdd(parts[gl_WorkGroupID.x % 2].sum, hash);
}
