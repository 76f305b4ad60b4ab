#version 450
// Sparse: a banded matrix in compressed rows times a vector. An invocation takes a row, of 8 to 23 entries.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer Values { float values[]; };
layout(set = 0, binding = 1) readonly buffer Noise { uint noise[]; }; // stands for the row starts and the columns
layout(set = 0, binding = 2) readonly buffer Vector { float x[]; };
layout(set = 0, binding = 3) writeonly buffer Out { float y[]; };

uint rowStart(uint row) { return 16 * row + (noise[row] >> 8 & 7); }

void main() {
    uint row = gl_GlobalInvocationID.x % 16000;
    float sum = 0;
    for (uint i = rowStart(row), end = rowStart(row + 1); i < end; i++) sum += values[i] * x[row + (noise[i] >> 8 & 1023)];
    y[gl_GlobalInvocationID.x] = sum;
}
