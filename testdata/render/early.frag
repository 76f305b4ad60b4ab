#version 460
layout(early_fragment_tests) in;
layout(binding = 0) buffer Counter { uint count; };
void main() {
    gl_FragDepth = 0.125;
    atomicAdd(count, 1);
}
