#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 2) in;
layout(buffer_reference) buffer Far { float far[]; };
layout(set = 0, binding = 0) readonly buffer Part { float x; } parts[];
layout(set = 0, binding = 1) uniform texture2D maps[2];
layout(set = 0, binding = 2) uniform sampler filters[2];
layout(set = 40, binding = 3) uniform samplerBuffer row;
layout(set = 1, binding = 0, rgba32f) uniform writeonly image2D canvas;
layout(push_constant) uniform Push { Far pointer; };
void main() {
    int i = int(gl_LocalInvocationID.x);
    float sampled = textureLod(nonuniformEXT(sampler2D(maps[i], filters[i])), vec2(0.5), 0).r;
    imageStore(canvas, ivec2(i, 0), vec4(parts[nonuniformEXT(i)].x, sampled, texelFetch(row, i).r, pointer.far[i]));
}
