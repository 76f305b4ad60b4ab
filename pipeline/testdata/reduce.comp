#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Sum { int sum; };
layout(binding = 1) buffer Least { int least; };
layout(binding = 2) buffer Most { int most; };
layout(binding = 3) buffer Common { uint bits; };
void main() {
    int i = int(gl_GlobalInvocationID.x);
    atomicAdd(sum, i);
    atomicMin(least, i + 5);
    atomicMax(most, -3 - i);
    atomicAnd(bits, uint(i) | 0x50000000u);
}
