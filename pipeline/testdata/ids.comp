#version 450
// Records the built-ins of each invocation, and counts its runs.
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(binding = 0) buffer Records { uvec4 records[]; };
void main() {
    uvec3 g = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
    uint i = 2 * ((g.z * size.y + g.y) * size.x + g.x);
    records[i] += uvec4(gl_LocalInvocationID, gl_LocalInvocationIndex);
    records[i + 1] += uvec4(gl_WorkGroupID, 1);
}
