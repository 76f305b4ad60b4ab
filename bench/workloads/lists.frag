#version 450
// Order-independent transparency: each lit fragment goes on its pixel's list.
layout(early_fragment_tests) in;
struct Node { uint color; float depth; uint next; };
layout(binding = 0) buffer Nodes { uint used; Node nodes[]; };
layout(binding = 1, r32ui) uniform uimage2D heads;
layout(location = 0) in vec2 uv;
void main() {
    vec3 normal = normalize(vec3(sin(20 * uv.x), cos(14 * uv.y), 2)), lit = vec3(0);
    for (int i = 0; i < 8; i++) {
        vec3 toLight = vec3(cos(i), sin(i), 1) - vec3(2 * uv - 1, gl_FragCoord.z);
        vec3 halfway = normalize(normalize(toLight) + vec3(0, 0, 1));
        float strength = max(dot(normal, normalize(toLight)), 0) + pow(max(dot(normal, halfway), 0), 24);
        lit += vec3(0.3, 0.2, 0.1 * i) * strength / dot(toLight, toLight);
    }
    uint node = atomicAdd(used, 1) + 1;
    nodes[node] = Node(packUnorm4x8(vec4(lit, 0.5)), gl_FragCoord.z, imageAtomicExchange(heads, ivec2(gl_FragCoord.xy), node));
}
