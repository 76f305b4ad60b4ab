#version 460
// Goes with stages.frag. Build with: glslang -V -g --target-env vulkan1.2 stages.vert -o stages.vert.spv
layout(constant_id = 0) const int CASE = 0;
layout(constant_id = 1) const bool BUG = false;
layout(binding = 0) buffer Data { float data[]; };
layout(location = 0) out vec4 shade;
layout(location = 1) flat out float layer;
layout(location = 9) out float unread;

void main() { // Each instance covers the target.
    int corner = gl_VertexIndex;
    vec4 place = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
    float unset;
    unread = unset;
    layer = gl_InstanceIndex;
    shade.x = 1.0;
    if (CASE != 0 || !BUG || corner != 2) shade.y = 0.5;
    if (CASE == 1) data[3 * gl_InstanceIndex + (BUG && corner == 2 ? 0 : corner)] = 1.0;
    if (CASE == 2 && corner == 0) data[gl_InstanceIndex] = 1.0;
    if (CASE != 3 || !BUG) gl_Position.z = place.z;
    gl_Position.xyw = place.xyw;
}
