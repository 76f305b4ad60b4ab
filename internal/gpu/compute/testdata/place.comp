#version 450
// Each invocation adds to a word of its own a number that spells its global ID.
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uvec3 base; uint first; };
void main() {
    uvec3 group = gl_WorkGroupID - base, id = gl_GlobalInvocationID;
    uint number = group.x + gl_NumWorkGroups.x * (group.y + gl_NumWorkGroups.y * group.z);
    uint lanes = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
    words[first + number * lanes + gl_LocalInvocationIndex] += 1 + id.x + (id.y << 10) + (id.z << 20);
}
