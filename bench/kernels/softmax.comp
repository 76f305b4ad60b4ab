#version 450
// Inference: the softmax of rows of 1,024 numbers. A workgroup takes a row, and reduces it twice in shared memory.
layout(local_size_x = 128) in;
layout(set = 0, binding = 0) readonly buffer In { float logits[]; };
layout(set = 0, binding = 1) writeonly buffer Out { float weights[]; };
const uint columns = 1024;
shared float partial[128];

void main() {
    uint me = gl_LocalInvocationID.x;
    uint from = gl_WorkGroupID.x % 256 * columns, to = gl_WorkGroupID.x * columns;
    float largest = -1e30;
    for (uint c = me; c < columns; c += 128) largest = max(largest, 4 * logits[from + c]);
    partial[me] = largest;
    barrier();
    for (uint s = 64; s > 0; s >>= 1) {
        if (me < s) partial[me] = max(partial[me], partial[me + s]);
        barrier();
    }
    largest = partial[0];
    barrier();
    float total = 0;
    for (uint c = me; c < columns; c += 128) total += exp(4 * logits[from + c] - largest);
    partial[me] = total;
    barrier();
    for (uint s = 64; s > 0; s >>= 1) {
        if (me < s) partial[me] += partial[me + s];
        barrier();
    }
    float scale = 100 / partial[0];
    for (uint c = me; c < columns; c += 128) weights[to + c] = exp(4 * logits[from + c] - largest) * scale;
}
