#version 450
// Every third invocation appends its number to a list. Each also doubles its own word in place.
layout(local_size_x = 24) in;
layout(binding = 0) buffer List { uint count; uint list[]; };
layout(binding = 1) buffer Own { uint own[]; };
void main() {
    uint group = gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.y;
    uint i = group * 24 + gl_LocalInvocationIndex;
    own[i] *= 2;
    if (i % 3 == 0) list[atomicAdd(count, 1)] = i;
}
