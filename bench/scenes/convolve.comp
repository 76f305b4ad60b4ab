#version 450
// A 5 x 5 filter between storage images, through a tile in workgroup memory. One pixel of each tile is kept for checking.
layout(local_size_x = 16, local_size_y = 16) in;
layout(set = 0, binding = 0, rgba8) readonly uniform image2D source;
layout(set = 0, binding = 1, rgba8) writeonly uniform image2D result;
layout(set = 0, binding = 2) writeonly buffer Probes { vec4 probes[]; };
const float weights[5] = float[](0.0625, 0.25, 0.375, 0.25, 0.0625);
shared vec4 tile[20][20];
void main() {
    ivec2 size = imageSize(source), corner = ivec2(gl_WorkGroupID.xy) * 16 - 2, l = ivec2(gl_LocalInvocationID.xy);
    for (uint i = gl_LocalInvocationIndex; i < 400u; i += 256u)
        tile[i / 20u][i % 20u] = imageLoad(source, clamp(corner + ivec2(i % 20u, i / 20u), ivec2(0), size - 1));
    barrier();
    vec4 sum = vec4(0);
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 5; x++) sum += tile[l.y + y][l.x + x] * weights[x] * weights[y];
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(p, size))) imageStore(result, p, sum);
    if (gl_LocalInvocationIndex == 17u) probes[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = sum;
}
