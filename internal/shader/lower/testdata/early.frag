#version 460
// Build with: glslang -V early.frag -o early.frag.spv
layout(early_fragment_tests) in;
layout(location = 0) out vec4 color;

void main() {
    gl_FragDepth = 0.75;
    color = vec4(1.0);
}
