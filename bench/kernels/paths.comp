#version 450
// 2D rendering: a workgroup follows its tile's commands. A fill sums the area under some edges, and then blends.
layout(local_size_x = 4, local_size_y = 16) in;
layout(set = 0, binding = 0) readonly buffer Scene { uint words[]; };
layout(set = 0, binding = 1) writeonly buffer Out { vec4 image[]; };
const uint across = 4; // pixels of an invocation

vec2 pointAt(uint at) { return uintBitsToFloat(uvec2(words[at], words[at + 1])) * 12 + 8; }

void main() {
    vec2 corner = vec2(gl_LocalInvocationID.xy * uvec2(across, 1));
    vec4 color[across];
    float area[across];
    for (uint i = 0; i < across; i++) color[i] = vec4(0);
    uint command = (gl_WorkGroupID.y * 32 + gl_WorkGroupID.x) * 64;
    for (uint left = 8 + (words[command] >> 8 & 7); left > 0; left--, command += 3) {
        uint tag = words[command + 1] >> 8 & 3, edges = tag == 0 ? 0 : 2 + (words[command + 1] >> 12 & 3);
        for (uint i = 0; i < across; i++) area[i] = tag == 0 ? 0.25 : 0;
        for (uint at = words[command + 2] >> 6 & 0x1fffc; edges > 0; edges--, at += 4) {
            vec2 start = pointAt(at) - corner, end = pointAt(at + 2) - corner;
            vec2 window = clamp(vec2(start.y, end.y), 0, 1);
            if (window.x == window.y) continue;
            vec2 xs = mix(vec2(start.x), vec2(end.x), (window - start.y) / (end.y - start.y));
            for (uint i = 0; i < across; i++) area[i] += clamp(i + 1 - (xs.x + xs.y) / 2, 0, 1) * (window.x - window.y);
        }
        vec4 paint = unpackUnorm4x8(words[command + 3]);
        for (uint i = 0; i < across; i++) color[i] = mix(color[i], paint, min(abs(area[i]), 1) * paint.a);
    }
    for (uint i = 0; i < across; i++) image[gl_GlobalInvocationID.y * 512 + gl_GlobalInvocationID.x * across + i] = color[i];
}
