#version 450
// Each invocation runs a long chain from one word to another.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint from, to; };
void main() {
    uint x = words[from + gl_GlobalInvocationID.x];
    for (uint step = 0; step < 500; step++) x = x * 3 + 1;
    words[to + gl_GlobalInvocationID.x] = x;
}
