#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Records { uvec4 records[]; };
void main() {
    records[gl_GlobalInvocationID.x] = uvec4(gl_SubgroupID, gl_SubgroupInvocationID, gl_NumSubgroups, subgroupAdd(1));
}
