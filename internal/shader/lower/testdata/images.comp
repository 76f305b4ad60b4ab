#version 460
// One case for each value of CASE. Build with: glslang -V --target-env vulkan1.2 images.comp -o images.comp.spv
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(constant_id = 0) const int CASE = 0;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1, r32ui) uniform uimage2D counters;
layout(binding = 2) uniform samplerCubeArray cubes;
layout(binding = 3) uniform sampler2DMSArray multi;
layout(binding = 4) uniform texture2D flats[2];
layout(binding = 5) uniform sampler nearest;
layout(binding = 6, r32ui) uniform uimageBuffer row;

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (CASE == 0) {
        data[id] = imageAtomicAdd(counters, ivec2(id / 2 + id / 3 * 5, 1), id + 1);
        barrier();
        data[id + 4] = imageLoad(counters, ivec2(id, 1)).x;
    } else if (CASE == 1) {
        data[id] = uvec4(textureSize(cubes, 1), textureQueryLevels(cubes))[id];
        data[id + 4] = uvec4(textureSize(multi), textureSamples(multi))[id];
    } else if (CASE == 2) {
        data[id] = uint(textureLod(sampler2D(flats[nonuniformEXT(id % 2)], nearest), vec2(0.5), 0.0).x);
    } else if (CASE == 3) {
        imageStore(row, int(id), imageLoad(row, int(id)) * 2);
        data[id] = imageAtomicMax(row, int(id), 5) + 100 * imageSize(row);
    }
}
