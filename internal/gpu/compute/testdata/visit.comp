#version 450
// The first workgroup to reach a node claims it by plain loads and stores, and appends its own number to a list.
layout(local_size_x = 1) in;
layout(binding = 0) buffer List { uint count; uint list[]; };
layout(binding = 1) buffer Visited { uint visited[]; };
layout(binding = 2) readonly buffer Nodes { uint nodes[]; };
void main() {
    uint node = nodes[gl_WorkGroupID.x];
    if (visited[node] != 0) return;
    visited[node] = 1;
    list[atomicAdd(count, 1)] = gl_WorkGroupID.x;
}
