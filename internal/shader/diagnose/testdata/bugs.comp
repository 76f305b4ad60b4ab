#version 460
// Each CASE has a bug if BUG is set. Build with: glslang -V -g --target-env vulkan1.2 bugs.comp -o bugs.comp.spv
#extension GL_EXT_debug_printf : require
layout(local_size_x = 4) in;
layout(constant_id = 0) const int CASE = 0;
layout(constant_id = 1) const bool BUG = false;
layout(binding = 0) coherent buffer Data { uint flag; float data[]; };
layout(binding = 1, r32f) uniform image2D picture;
shared float tile[4];

float halved(float whole) {
    float part = whole * 0.5;
    return part;
}

void main() {
    uint id = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x, extra = BUG ? 1 : 0;
    float x = float(id), y = 0.0, unset, list[20];
    switch (CASE) {
    case 0: y = sqrt(x - 2.0); y = BUG || x >= 2.0 ? y : 0.0; break;
    case 1: y = 1.0 / x; y = BUG ? y : min(y, 9.0); break;
    case 2: y = x * (1.0 / x); y = BUG || !isnan(y) ? y : 1.0; break;
    case 3: y = pow(vec2(x + 1.0, x - 0.5), vec2(2.0))[extra]; break;
    case 4: y = normalize(vec2(x, 1 - extra)).x; break;
    case 5: y = clamp(0.5, x, BUG ? 6.0 : 7.0); break;
    case 6: y = float(1u << (id + 24 + extra)); break;
    case 7: y = float(8u / (id + 1 - extra)); break;
    case 8: if (id >= extra) unset = x; if (unset > 1.0) y = 1.0; break;
    case 9: list[id] = x; y = list[id + extra]; break;
    case 10: list[id + 12 + extra] = x; break;
    case 11: data[id + extra * 8] = x; return;
    case 12: y = imageLoad(picture, ivec2(id + extra, 0)).x; break;
    case 13: imageStore(picture, ivec2(id, extra), vec4(x)); break;
    case 14: if (local >= extra) barrier(); break;
    case 15: tile[local] = x;
        if (!BUG) barrier();
        y = tile[3 - local]; break;
    case 16: data[BUG ? local : id] = x; return;
    case 17: if (local >= extra) tile[local] = x; barrier(); y = tile[0]; break;
    case 18: if (id == 0) { data[0] = 1.0; memoryBarrierBuffer(); if (!BUG) atomicAdd(flag, 1); }
        if (id == 4 && (BUG || atomicOr(flag, 0) == 1)) data[4] = data[0];
        return;
    case 19: y = halved(x);
        debugPrintfEXT("%u: %5.2f of %v2i, %x%%", id, y, ivec2(-1, id), id * 16);
        if (id == 1) debugPrintfEXT("again");
        break;
    case 20: if (id == 0) y = data[99]; if (id == 7) data[14] = x; break;
    }
    data[id] = y;
}
