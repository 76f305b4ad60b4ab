#version 460
// Each invocation does what its column of a script says. Build with: glslang -V -g --target-env vulkan1.2 script.comp -o script.comp.spv
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Script { uint script[]; };
layout(binding = 1) writeonly buffer Results { vec4 results[]; };
shared vec4 tile[8];

const uint READ = 1, WRITE = 2, READ_ALL = 3, WRITE_ALL = 4, WAIT = 5;

void main() {
    uint local = gl_LocalInvocationIndex;
    vec4 sum = vec4(0);
    for (uint i = local; i < 8; i += gl_WorkGroupSize.x) tile[i] = sum;
    barrier();
    for (uint at = local; at < script.length(); at += gl_WorkGroupSize.x) {
        uint action = script[at] >> 8, word = script[at] & 31;
        if (action == READ) sum.x += tile[word / 4][word % 4];
        if (action == WRITE) tile[word / 4][word % 4] = 1.0;
        if (action == READ_ALL) sum += tile[word / 4];
        if (action == WRITE_ALL) tile[word / 4] = vec4(2);
        if (action == WAIT) barrier();
    }
    results[gl_GlobalInvocationID.x] = sum;
}
