#version 450
// Counts of points in a grid of 128 MiB, which is far too large for each thread to have a copy.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Counts { uint counts[]; };

void main() {
    uint hash = gl_GlobalInvocationID.x;
    for (int round = 0; round < 4; round++) hash = (hash ^ hash >> 15) * 0x2c1b3c6du + 1;
    atomicAdd(counts[hash >> 7], 1);
}
