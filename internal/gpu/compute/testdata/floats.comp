#version 450
#extension GL_EXT_shader_atomic_float : require
// Float additions into a few sums, so that their order shows. There are too many for one log.
layout(local_size_x = 32) in;
layout(binding = 0) buffer Sums { float sums[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    for (uint round = 0; round < 100; round++) {
        uint hash = i + round;
        for (uint step = 0; step < 30; step++) hash = (hash ^ hash >> 15) * 0x2c1b3c6du + 1;
        if (hash % 5 != 0) atomicAdd(sums[hash % 8], float(hash >> 12));
    }
}
