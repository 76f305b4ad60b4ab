#version 450
// Each invocation draws two tickets, so the order of atomics shows.
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Queue { uint next; uint tickets[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    tickets[2 * i] = atomicAdd(next, 1);
    tickets[2 * i + 1] = atomicAdd(next, 1);
}
