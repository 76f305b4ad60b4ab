#version 450
// Reverses each workgroup's part of a list through workgroup memory, once more than the workgroup's number mod 3.
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer List { uint items[]; };
shared uint held[gl_WorkGroupSize.x];
void main() {
    uint i = gl_LocalInvocationIndex, item = items[gl_GlobalInvocationID.x] + held[i];
    for (uint turn = 0; turn <= gl_WorkGroupID.x % 3; turn++) {
        held[i] = item;
        barrier();
        item = held[gl_WorkGroupSize.x - 1 - i];
        barrier();
    }
    items[gl_GlobalInvocationID.x] = item;
}
