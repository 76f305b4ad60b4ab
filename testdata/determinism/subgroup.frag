#version 450
// Shows which pixels share a subgroup.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) out vec4 color;
void main() {
    color = vec4(subgroupAdd(gl_FragCoord.xy) / 64.0, float(gl_SubgroupInvocationID), 0.5);
}
