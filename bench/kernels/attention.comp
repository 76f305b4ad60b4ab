#version 450
// Inference: each invocation attends with one query to 256 keys, which pass through shared memory 16 at a time.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer In { vec4 data[]; };
layout(set = 0, binding = 1) writeonly buffer Out { vec4 result[]; };
const uint depth = 8, tile = 16, keyCount = 256;
shared vec4 keys[tile * depth], values[tile * depth];

void main() {
    uint me = gl_LocalInvocationID.x, head = gl_WorkGroupID.y;
    vec4 query[depth], sum[depth];
    for (uint d = 0; d < depth; d++) {
        query[d] = data[gl_GlobalInvocationID.x * depth + d];
        sum[d] = vec4(0);
    }
    float largest = -1e30, total = 0;
    for (uint first = 0; first < keyCount; first += tile) {
        for (uint i = me; i < tile * depth; i += 64) {
            keys[i] = data[(head * keyCount + first) * depth + i];
            values[i] = data[32768 + (head * keyCount + first) * depth + i];
        }
        barrier();
        for (uint k = 0; k < tile; k++) {
            float score = 0;
            for (uint d = 0; d < depth; d++) score += dot(query[d], keys[k * depth + d]);
            float next = max(largest, score), keep = exp(largest - next), weight = exp(score - next);
            for (uint d = 0; d < depth; d++) sum[d] = sum[d] * keep + values[k * depth + d] * weight;
            total = total * keep + weight;
            largest = next;
        }
        barrier();
    }
    for (uint d = 0; d < depth; d++) result[(head * 512 + gl_GlobalInvocationID.x) * depth + d] = sum[d] / total;
}
