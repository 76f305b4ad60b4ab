#version 460
// Each invocation does to a buffer what its column of a script says. Build with:
//   glslang -V -g --target-env vulkan1.2 buffer.comp -o buffer.comp.spv
//   glslang -V -g --target-env vulkan1.2 -DBARRIERS buffer.comp -o buffer-barriers.comp.spv
//   glslang -V -g --target-env vulkan1.2 -DONLY_WRITES buffer.comp -o buffer-writes.comp.spv
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Script { uint script[]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };
layout(binding = 2) buffer Data { uvec4 data[]; };

const uint READ = 1, WRITE = 2, READ_ALL = 3, WRITE_ALL = 4, WAIT = 5, ADD = 6;

void main() {
    uvec4 sum = uvec4(0);
    for (uint at = gl_GlobalInvocationID.x; at < script.length(); at += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uint action = script[at] >> 24, word = script[at] & 0xffffff;
        if (action == WRITE) data[word / 4][word % 4] = 1;
        if (action == WRITE_ALL) data[word / 4] = uvec4(2);
#ifndef ONLY_WRITES
        if (action == READ) sum.x += data[word / 4][word % 4];
        if (action == READ_ALL) sum += data[word / 4];
        if (action == ADD) sum.y += atomicAdd(data[word / 4][word % 4], 1);
#endif
#ifdef BARRIERS
        if (action == WAIT) barrier();
#endif
    }
    results[gl_GlobalInvocationID.x] = sum;
}
