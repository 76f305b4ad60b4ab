#version 460
// One case for each value of CASE. Build with: glslang -V --target-env vulkan1.2 quad.frag -o quad.frag.spv
#extension GL_EXT_demote_to_helper_invocation : require
layout(constant_id = 0) const int CASE = 0;
layout(binding = 0) buffer Data { uint count, last; };
layout(location = 0) out vec4 color;

void main() {
    vec2 p = gl_FragCoord.xy;
    float product = p.x * p.y, own[20];
    if (CASE == 1 || CASE == 2 && p.x > 1.0) demote;
    if (CASE == 3 && p.x > 1.0) discard;
    atomicAdd(count, 1);
    last = uint(p.x);
    own[int(p.x)] = 3.0 * p.x;
    color = vec4(dFdx(own[int(p.x)]), dFdx(float(helperInvocationEXT())), 0.0, 1.0);
    if (CASE == 4) color = vec4(dFdxFine(product), dFdxCoarse(product), dFdyFine(product), fwidthCoarse(-product));
}
