#version 450
// Culling: spheres that pass 24 planes append themselves to a list, so an atomic's result is used.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 1) buffer List { uint count; uint list[]; };
layout(binding = 2) writeonly buffer Kept { uint kept[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec2 centre = floor(64 * spheres[i % 65536].xy);
    bool inside = true;
    for (uint plane = 0; plane < 24; plane++) inside = inside && dot(centre, floor(8 * spheres[plane].xy)) > -400;
    if (inside) list[atomicAdd(count, 1) % 1048576] = i;
    kept[i] = uint(inside);
}
